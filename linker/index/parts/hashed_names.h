// Names in a uthash table.
//
//   define, resolve   O(1) expected
#ifndef LINKER_INDEX_PARTS_HASHED_NAMES_H
#define LINKER_INDEX_PARTS_HASHED_NAMES_H

#include "linker/index/parts/counted_uthash.h"

typedef struct {
  NameId id;
  UT_hash_handle hh; // points at the name, which is not copied
} NameEntry;

struct NameTable {
  NameEntry *entries;
};

NameTable *NewNameTable(void) {
  return NEW(NameTable);
}

void DefineName(NameTable *table, const char *name, size_t length, NameId id) {
  NameEntry *entry = NEW(NameEntry);
  entry->id = id;
  HASH_ADD_KEYPTR(hh, table->entries, name, (unsigned)length, entry);
}

ATPOS_NAMED NameId ResolveLocation(NameTable *table, const char *name, size_t length) {
  unsigned hash;
  HASH_VALUE(name, (unsigned)length, hash);
  NameEntry *entry;
  COUNTED_FIND(table->entries, name, (unsigned)length, hash, entry);
  return entry ? entry->id : NO_ID;
}

#endif
