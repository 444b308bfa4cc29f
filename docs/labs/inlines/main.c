// A profiler's last step. It makes up a program of N ranges, and names the addresses of N samples.
//
//   inlines SEED N
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

#include "benchmarks/course/seed.h"
#include "docs/labs/inlines/inlines.h"

enum { BYTES_A_RANGE = 16, DEEPEST = 12, SMALL_PROGRAM = 100 };

// Addresses on both sides of 2 GiB.
static const uint32_t base = (1U << 31) - 1000;

// As in real code, most ranges are short, and a few span much of the program. Each deeper level has
// about twice as many, of half the length.
static Range InventRange(Dice *dice, uint32_t id, uint32_t bytes) {
  uint32_t depth = 31 - (uint32_t)__builtin_clz(id + 1);
  uint32_t length = Roll(dice, 1, (bytes >> depth) + BYTES_A_RANGE);
  uint32_t start = base + Roll(dice, 0, bytes);
  if (bytes > SMALL_PROGRAM * BYTES_A_RANGE)
    return (Range){start, start + length, depth < DEEPEST ? depth : DEEPEST, id};
  // In a small program they lie inside each other, or start at either end of the address space.
  if (id % 4 == 1)
    return (Range){UINT32_MAX - id, UINT32_MAX, id, id};
  return (Range){id % 4 == 2 ? id : base + id, base + bytes - id, id, id};
}

int main(int argc, char **argv) {
  if (argc != 3)
    error(2, 0, "give a seed and a number of ranges");
  uint32_t count = (uint32_t)strtoul(argv[2], NULL, 10);
  uint32_t bytes = count * BYTES_A_RANGE;
  Dice dice = DiceOf(argv[1]);
  Range *list = calloc(count + 1, sizeof *list);
  for (uint32_t id = 0; id < count; id++) {
    uint32_t at = Roll(&dice, 0, id);
    list[id] = list[at];
    list[at] = id == 0 ? (Range){base, base + bytes, 0, 0} : InventRange(&dice, id, bytes);
  }

  Ranges *ranges = NewRanges(list, count);
  uint64_t frames = 0;
  uint32_t checksum = 0;
  for (uint32_t sample = 0; sample <= count; sample++) {
    size_t depth = FindCovering(ranges, base + Roll(&dice, 0, bytes + bytes / 16), list);
    frames += depth;
    for (size_t at = 0; at < depth; at++)
      checksum = checksum * 31 + list[at].id + list[at].start + list[at].end + list[at].depth;
  }
  printf("%u ranges, %lu frames, checksum %08x\n", count, frames, checksum);
  FreeRanges(ranges);
  free(list);
}
