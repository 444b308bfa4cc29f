// The ranges lie in an array, sorted by their starts. A binary search finds the last that starts at
// or before an address, and the few that can still reach it lie just in front of that one.
#include "docs/labs/inlines/inlines.h"

#include <error.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct Ranges {
  size_t count;
  uint32_t longest;
  Range sorted[];
};

// ---- Building ----------------------------------------------------------------------------------

static int CompareStarts(const void *left_range, const void *right_range) {
  const Range *left = left_range;
  const Range *right = right_range;
  return (left->start > right->start) - (left->start < right->start);
}

Ranges *NewRanges(const Range *list, size_t count) {
  Ranges *ranges = calloc(1, sizeof *ranges + count * sizeof *list);
  if (ranges == NULL)
    error(EXIT_FAILURE, 0, "out of memory");
  ranges->count = count;
  memcpy(ranges->sorted, list, count * sizeof *list);
  qsort(ranges->sorted, count, sizeof *list, CompareStarts);
  for (size_t at = 0; at < count; at++)
    if (list[at].end - list[at].start > ranges->longest)
      ranges->longest = list[at].end - list[at].start;
  return ranges;
}

void FreeRanges(Ranges *ranges) {
  free(ranges);
}

// ---- Asking ------------------------------------------------------------------------------------

static bool ComesFirst(const Range *left, const Range *right) {
  return left->depth != right->depth ? left->depth > right->depth : left->id < right->id;
}

// An answer is short, so it is kept in order by insertion. Returns its new length.
static size_t AddToAnswer(Range *found, size_t count, const Range *range) {
  size_t at = count;
  for (; at > 0 && ComesFirst(range, &found[at - 1]); at--)
    found[at] = found[at - 1];
  found[at] = *range;
  return count + 1;
}

// How many ranges start at or before the address.
static size_t CountStarted(const Ranges *ranges, uint32_t address) {
  size_t low = 0;
  for (size_t high = ranges->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (ranges->sorted[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

size_t FindCovering(Ranges *ranges, uint32_t address, Range *found) {
  size_t count = 0;
  for (size_t at = CountStarted(ranges, address); at > 0; at--) {
    const Range *range = &ranges->sorted[at - 1];
    if (address - range->start >= ranges->longest)
      break;
    if (address < range->end)
      count = AddToAnswer(found, count, range);
  }
  return count;
}
