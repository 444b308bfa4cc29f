// Names in an open-addressing table of 8-byte slots.
//
// A chained table pays a cache miss for each entry that it walks past. Here the neighbours share a
// cache line, and the stored hash rejects them without a look at their names.
//
// Invariant: the slot count is a power of two, and at most half of the slots are in use.
//
//   define, resolve   O(1) expected
#ifndef LINKER_INDEX_PARTS_PROBED_NAMES_H
#define LINKER_INDEX_PARTS_PROBED_NAMES_H

#include <atpos/index.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { FIRST_SLOT_COUNT = 1 << 12 };

typedef struct {
  uint32_t hash;
  NameId id_plus_one; // so that zeroed memory is an empty table
} NameSlot;

typedef struct {
  const char *bytes;
  size_t length;
} Name;

struct NameTable {
  NameSlot *slots;
  Name *names; // by id
  uint32_t slot_count;
};

ATPOS_HELPER void PlaceInSlot(NameTable *table, NameSlot slot) {
  uint32_t at = slot.hash & (table->slot_count - 1);
  while (table->slots[at].id_plus_one)
    at = (at + 1) & (table->slot_count - 1);
  table->slots[at] = slot;
}

static void GrowNameTable(NameTable *table, uint32_t slot_count) {
  NameTable old = *table;
  *table = (NameTable){.slots = NEW_ARRAY(NameSlot, slot_count),
                       .names = NEW_ARRAY(Name, slot_count / 2),
                       .slot_count = slot_count};
  for (uint32_t at = 0; at < old.slot_count; at++)
    if (old.slots[at].id_plus_one)
      PlaceInSlot(table, old.slots[at]);
  if (old.names)
    memcpy(table->names, old.names, old.slot_count / 2 * sizeof(Name));
  free(old.slots);
  free(old.names);
}

NameTable *NewNameTable(void) {
  NameTable *table = NEW(NameTable);
  GrowNameTable(table, FIRST_SLOT_COUNT);
  return table;
}

void DefineName(NameTable *table, const char *name, size_t length, NameId id) {
  if (id == table->slot_count / 2)
    GrowNameTable(table, table->slot_count * 4);
  table->names[id] = (Name){name, length};
  PlaceInSlot(table, (NameSlot){(uint32_t)XXH3_64bits(name, length), id + 1});
}

ATPOS_NAMED NameId ResolveLocation(NameTable *table, const char *name, size_t length) {
  uint32_t hash = (uint32_t)XXH3_64bits(name, length);
  uint32_t last = table->slot_count - 1;
  for (uint32_t at = hash & last; table->slots[at].id_plus_one; at = (at + 1) & last) {
    NameId id = table->slots[at].id_plus_one - 1;
    if (table->slots[at].hash == hash && table->names[id].length == length &&
        memcmp(table->names[id].bytes, name, length) == 0)
      return id;
    ATPOS_COUNT_COLLISIONS(1);
  }
  return NO_ID;
}

#endif
