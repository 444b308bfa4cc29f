// What the kernel and the C library are told about the program.
#ifndef LINKER_OUTPUT_PROGRAM_HEADERS_H
#define LINKER_OUTPUT_PROGRAM_HEADERS_H

#include "linker/link.h"

// For the room that they need at the start of the file, before any section has an address.
uint32_t MostProgramHeaders(const Link *link);

// Once the sections have their addresses.
void AddProgramHeaders(Link *link);

// A flash image has no headers, so no one would protect anything.
ATPOS_HELPER bool HasRelro(const Link *link) {
  return link->options.relro && !link->options.binary;
}

#endif
