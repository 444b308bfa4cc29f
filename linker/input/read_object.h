// From an ELF file to an Object.
#ifndef LINKER_INPUT_READ_OBJECT_H
#define LINKER_INPUT_READ_OBJECT_H

#include "linker/input/object.h"

// Checks every header, and takes over `elf`. Table entries are checked when they are used.
Object *ReadObject(Elf *elf, const char *name, bool wants_debug_sections);

#endif
