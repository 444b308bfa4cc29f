// Archives: objects in one file, with an index that says which of them defines which symbol.
#ifndef LINKER_INPUT_ARCHIVE_H
#define LINKER_INPUT_ARCHIVE_H

#include "linker/input/archive_tables.h"

typedef struct {
  MappedFile contents; // with a path such as "libc.a(puts.o)"; zeroed for the archive's own tables
  MappedFile own_file; // of a thin archive's member; zeroed for any other
  uint64_t next;       // the offset behind it
} Member;

bool IsArchive(MappedFile file);
bool IsThinArchive(MappedFile file);

// Members lie from FIRST_MEMBER to the end of the file.
Member OpenMember(MappedFile archive, uint64_t offset);

#endif
