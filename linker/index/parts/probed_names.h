// Names in one array of 8-byte slots, with open addressing.
//
// A name's hash picks a slot. If that is taken, the name goes into the next free one, and a search
// walks from the hash's slot until it finds the name or a free slot:
//
//     slot    0     1     2     3     4     5
//     name    .     exit  puts  main  .     .        puts and main both hash to 2
//
// A chained table pays a cache miss for each entry that it walks past. Here the neighbours share a
// cache line, and the stored hash rejects them without a look at their names.
//
// Names can be chosen so that they all want the same slots, and each would then walk past all the
// others. A walk that chance cannot explain makes the table start again, with a random seed for its
// hash function. The ids, and so the output, do not depend on where a name lies.
//
// Invariant: the slot count is a power of two, and at most half of the slots are in use.
//
//   define, resolve   O(1) expected, whatever the names are
#ifndef LINKER_INDEX_PARTS_PROBED_NAMES_H
#define LINKER_INDEX_PARTS_PROBED_NAMES_H

#include <atpos/index.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

// Most names are so short that calling the library would cost as much as hashing them.
#define XXH_INLINE_ALL
#include <xxhash.h>

// In a table that is half full, fewer than one walk in 10^12 is this long by chance.
enum { FIRST_SLOT_COUNT = 1 << 12, SUSPICIOUS_WALK = 160 };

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
  uint64_t seed;
};

ATPOS_HELPER uint32_t HashName(const NameTable *table, Name name) {
  return (uint32_t)XXH3_64bits_withSeed(name.bytes, name.length, table->seed);
}

// Returns how many slots it walked past.
ATPOS_HELPER uint32_t PlaceInSlot(NameTable *table, NameSlot slot) {
  uint32_t last = table->slot_count - 1;
  uint32_t walk = 0;
  while (table->slots[(slot.hash + walk) & last].id_plus_one)
    walk++;
  table->slots[(slot.hash + walk) & last] = slot;
  return walk;
}

static void ChangeSeed(NameTable *table, uint32_t name_count) {
  if (getentropy(&table->seed, sizeof table->seed) != 0)
    table->seed++;
  memset(table->slots, 0, table->slot_count * sizeof(NameSlot));
  for (NameId id = 0; id < name_count; id++)
    PlaceInSlot(table, (NameSlot){HashName(table, table->names[id]), id + 1});
}

static void GrowNameTable(NameTable *table, uint32_t slot_count) {
  NameTable old = *table;
  *table = (NameTable){.slots = NEW_ARRAY(NameSlot, slot_count),
                       .names = NEW_ARRAY(Name, slot_count / 2),
                       .slot_count = slot_count,
                       .seed = old.seed};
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
  if (PlaceInSlot(table, (NameSlot){HashName(table, table->names[id]), id + 1}) >= SUSPICIOUS_WALK)
    ChangeSeed(table, id + 1);
}

ATPOS_NAMED NameId ResolveLocation(NameTable *table, const char *name, size_t length) {
  uint32_t hash = HashName(table, (Name){name, length});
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
