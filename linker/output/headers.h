// The parts of an ELF file that describe the rest.
#ifndef LINKER_OUTPUT_HEADERS_H
#define LINKER_OUTPUT_HEADERS_H

#include "linker/link.h"

typedef struct {
  uint8_t *bytes;
  size_t size;
  uint64_t file_offset;
} Block;

typedef struct {
  Block file_header; // with the program headers behind it
  Block section_headers;
} Headers;

// Adds the table of section names and the section headers to the end of the file.
Headers BuildHeaders(Link *link);

#endif
