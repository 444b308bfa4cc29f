// The model answer to the lab 'inlines': an interval tree, with no pointers.
//
// The ranges lie in an array, sorted by their starts. The middle of any part of it is that part's
// root, and the halves are its subtrees, so the tree is balanced. Each root also knows the furthest
// end in its part. A search leaves out a part that ends too early, and one that starts too late.
//
//   build   O(n log n)
//   find    O(log n) for each range that is found, and the sorting of those
#include "docs/labs/inlines/inlines.h"

#include <error.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct Ranges {
  size_t count;
  uint32_t *furthest; // by root
  Range sorted[];
};

// ---- Building ----------------------------------------------------------------------------------

static int CompareStarts(const void *left_range, const void *right_range) {
  const Range *left = left_range;
  const Range *right = right_range;
  return (left->start > right->start) - (left->start < right->start);
}

// Returns the furthest end of the ranges [low, high).
static uint32_t NoteEnds(Ranges *ranges, size_t low, size_t high) {
  if (low == high)
    return 0;
  size_t root = low + (high - low) / 2;
  uint32_t left = NoteEnds(ranges, low, root);
  uint32_t right = NoteEnds(ranges, root + 1, high);
  uint32_t below = left > right ? left : right;
  ranges->furthest[root] = below > ranges->sorted[root].end ? below : ranges->sorted[root].end;
  return ranges->furthest[root];
}

Ranges *NewRanges(const Range *list, size_t count) {
  Ranges *ranges = calloc(1, sizeof *ranges + count * sizeof *list);
  if (ranges == NULL || (ranges->furthest = calloc(count + 1, sizeof(uint32_t))) == NULL)
    error(EXIT_FAILURE, 0, "out of memory");
  ranges->count = count;
  memcpy(ranges->sorted, list, count * sizeof *list);
  qsort(ranges->sorted, count, sizeof *list, CompareStarts);
  NoteEnds(ranges, 0, count);
  return ranges;
}

void FreeRanges(Ranges *ranges) {
  free(ranges->furthest);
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

// Adds those of the ranges [low, high) that cover the address. Returns the answer's new length.
static size_t Search(const Ranges *ranges, size_t low, size_t high, uint32_t address, Range *found,
                     size_t count) {
  while (low < high) {
    size_t root = low + (high - low) / 2;
    const Range *range = &ranges->sorted[root];
    if (ranges->furthest[root] <= address)
      break;
    if (range->start <= address) {
      if (address < range->end)
        count = AddToAnswer(found, count, range);
      count = Search(ranges, root + 1, high, address, found, count);
    }
    high = root;
  }
  return count;
}

size_t FindCovering(Ranges *ranges, uint32_t address, Range *found) {
  return Search(ranges, 0, ranges->count, address, found, 0);
}
