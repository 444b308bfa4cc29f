// A program whose time is in proportion to its argument:  known_work compute|memory STEPS
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_BITS = 21 }; // 16 MiB of words

static uint64_t table[1 << TABLE_BITS];

int main(int count, char **arguments) {
  if (count != 3)
    return 2;
  int reads_memory = strcmp(arguments[1], "memory") == 0;
  if (reads_memory)
    memset(table, count, sizeof table);

  // Each step needs the one before, so a read that misses the cache is waited for in full.
  uint64_t state = 1;
  for (uint64_t steps = strtoull(arguments[2], NULL, 10); steps > 0; steps--) {
    state = state * 6364136223846793005U + steps;
    state ^= reads_memory ? table[state >> (64 - TABLE_BITS)] : state >> 29;
  }
  return printf("%d\n", state != 0) < 0;
}
