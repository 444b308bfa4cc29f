// Debug sections that the assembler has compressed.
#ifndef LINKER_INPUT_COMPRESSED_H
#define LINKER_INPUT_COMPRESSED_H

#include "linker/input/object.h"

ATPOS_HELPER bool IsCompressed(const InputSection *section) {
  return (section->flags & SHF_COMPRESSED) || StartsWith(section->name, ".zdebug");
}

// Gives the section its plain name, bytes and size, and returns its alignment. The bytes may belong
// to `elf`, in which the section has this number.
uint64_t Decompress(Elf *elf, size_t number, InputSection *section);

#endif
