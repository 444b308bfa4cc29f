// The last pass: the program's bytes.
#ifndef LINKER_OUTPUT_WRITE_H
#define LINKER_OUTPUT_WRITE_H

#include "linker/link.h"

// Writes an ELF file or, with --oformat binary, a flash image.
void WriteOutput(Link *link);

#endif
