// Sorts ids by 32-bit keys without comparing them: one stable counting sort for each digit of the
// keys, the lowest digit first. O(n).
#ifndef LINKER_INDEX_PARTS_RADIX_SORT_H
#define LINKER_INDEX_PARTS_RADIX_SORT_H

#include <atpos/index.h>

// A key has three digits. The counts of one digit's values fit into the first-level cache.
enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

ATPOS_HELPER uint32_t DigitOf(uint32_t key, uint32_t digit) {
  return (key >> (digit * DIGIT_BITS)) % DIGIT_VALUES;
}

ATPOS_HELPER void SortByDigit(uint32_t *to, const uint32_t *from, const uint32_t *keys,
                              uint32_t count, uint32_t digit) {
  uint32_t next[DIGIT_VALUES + 1] = {0}; // where the next id with each value goes
  for (uint32_t id = 0; id < count; id++)
    next[DigitOf(keys[id], digit) + 1]++;
  for (uint32_t value = 1; value < DIGIT_VALUES; value++)
    next[value] += next[value - 1];
  for (uint32_t at = 0; at < count; at++)
    to[next[DigitOf(keys[from[at]], digit)]++] = from[at];
}

// Fills `ids` with 0 to count - 1, in the order of keys[id] and then of id. `scratch` is as long.
ATPOS_HELPER void SortIds(uint32_t *ids, const uint32_t *keys, uint32_t count, uint32_t *scratch) {
  for (uint32_t id = 0; id < count; id++)
    scratch[id] = id;
  SortByDigit(ids, scratch, keys, count, 0);
  SortByDigit(scratch, ids, keys, count, 1);
  SortByDigit(ids, scratch, keys, count, 2);
}

#endif
