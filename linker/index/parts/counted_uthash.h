// uthash, with its allocations and collisions reported to the profiler.
#ifndef LINKER_INDEX_PARTS_COUNTED_UTHASH_H
#define LINKER_INDEX_PARTS_COUNTED_UTHASH_H

#include <atpos/index.h>

#define uthash_malloc(size)                                                                        \
  (ATPOS_COUNT_ALLOCATION("UT_hash_bucket[]", 1, (size)), AllocateZeroed(1, (size)))
#include <uthash.h>

// A collision is an entry that a search walked past. Counting key comparisons would miss nearly all
// of them, because uthash compares hash values first. `found` is NULL after a miss.
ATPOS_HELPER void CountCollisions(const UT_hash_table *table, unsigned hash, const void *found) {
#ifdef ATPOS_PROBES
  uint64_t walked = 0;
  const UT_hash_handle *entry = table->buckets[hash & (table->num_buckets - 1)].hh_head;
  for (; entry && ELMT_FROM_HH(table, entry) != found; entry = entry->hh_next)
    walked++;
  if (walked)
    ATPOS_COUNT_COLLISIONS(walked);
#else
  (void)table;
  (void)hash;
  (void)found;
#endif
}

// HASH_FIND_BYHASHVALUE for entries whose handle is named hh.
#define COUNTED_FIND(head, key, length, hash, found)                                               \
  do {                                                                                             \
    HASH_FIND_BYHASHVALUE(hh, head, key, length, hash, found);                                     \
    if (head)                                                                                      \
      CountCollisions((head)->hh.tbl, hash, found);                                                \
  } while (0)

#endif
