// The two tables at the front of an archive, ordinary or thin.
#ifndef LINKER_INPUT_ARCHIVE_TABLES_H
#define LINKER_INPUT_ARCHIVE_TABLES_H

#include "linker/input/file.h"
#include "linker/support/memory.h"
#include <ar.h>

enum { FIRST_MEMBER = SARMAG };

typedef struct {
  const uint8_t *contents; // NULL if there is no such table
  uint64_t size;
  uint64_t next; // the offset behind it
} ArchiveTable;

noreturn void FailDamagedArchive(MappedFile file, const char *cause);

const struct ar_hdr *MemberHeaderAt(MappedFile file, uint64_t offset);

// A decimal field of a header.
uint64_t ParseHeaderField(const char *field, size_t length);

// With no contents if the member at `offset` is not a table.
ArchiveTable ArchiveTableAt(MappedFile file, uint64_t offset);

// The table of names that are too long for a header.
ArchiveTable FindLongNames(MappedFile file);

typedef struct {
  const char *name;
  uint64_t member; // the offset of the member's header
} ArchiveSymbol;

typedef VECTOR(ArchiveSymbol) ArchiveIndex;

// In the archive's order, which keeps the symbols of one member together.
ArchiveIndex ReadArchiveIndex(MappedFile file);

#endif
