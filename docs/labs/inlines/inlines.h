// Which inlined functions cover this address?
//
// A compiler copies small functions into their callers, and then mixes their instructions. Its
// debug information gives each copy a range of addresses. So ranges lie inside each other, and
// overlap.
#ifndef DOCS_LABS_INLINES_INLINES_H
#define DOCS_LABS_INLINES_INLINES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t start; // the first address
  uint32_t end;   // just behind the last; start < end
  uint32_t depth; // 0 for a function that is not inlined, 1 for one inlined into that, and so on
  uint32_t id;    // no two ranges have the same
} Range;

typedef struct Ranges Ranges;

// The ranges come in any order, and are copied.
Ranges *NewRanges(const Range *list, size_t count);

// Fills `found`, which has room for all ranges, with those that cover the address: the deepest
// first, and at one depth by rising id. Returns their number.
size_t FindCovering(Ranges *ranges, uint32_t address, Range *found);

void FreeRanges(Ranges *ranges);

#endif
