// The build id: a note that names the program by a hash of its bytes.
#ifndef LINKER_ARRANGE_BUILD_ID_H
#define LINKER_ARRANGE_BUILD_ID_H

#include "linker/link.h"

typedef struct {
  uint8_t bytes[16];
} Digest;

// The note, with zeros in its last sizeof(Digest) bytes, where the hash will go.
InputSection BlankBuildId(const Link *link);

Digest HashBytes(const void *bytes, size_t size);

#endif
