// Archives: objects in one file, with an index that says which of them defines which symbol.
#ifndef LINKER_INPUT_ARCHIVE_H
#define LINKER_INPUT_ARCHIVE_H

#include "linker/input/file.h"
#include "linker/support/memory.h"
#include <libelf.h>

typedef struct {
  MappedFile file;
  Elf *elf; // NULL for a thin archive
} Archive;

typedef struct {
  const char *name; // "libc.a(puts.o)"; NULL for the archive's own tables
  Elf *elf;         // NULL if libelf refuses it
  uint64_t next;    // the offset behind it
  MappedFile file;  // of a thin archive's member; zeroed for any other
} Member;

enum { FIRST_MEMBER = 8 };

bool IsArchive(MappedFile file);
Archive OpenArchive(MappedFile file);

// Members lie from FIRST_MEMBER to the end of the file.
Member OpenMember(const Archive *archive, uint64_t offset);

#endif
