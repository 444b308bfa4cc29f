// Hands out numbers in the order in which a scan that goes round and round would meet them, without
// the cost of the scan. If 2, 5 and 9 wait and 5 was taken last, then 9 comes next, and then 2.
//
// It is a binary heap, ordered by the lap in which the scan will reach a number, then by the
// number.
//
//   add, take   O(log n)
#ifndef LINKER_SUPPORT_CAROUSEL_H
#define LINKER_SUPPORT_CAROUSEL_H

#include "linker/support/memory.h"

// Zeroed, it is empty, and its scan stands at the start.
typedef struct {
  VECTOR(uint64_t) heap; // the lap in the high half, the number in the low half
  uint64_t scan;         // the first that the scan has not passed, in the same form
} Carousel;

// A number that is added twice is taken twice.
void AddToCarousel(Carousel *carousel, uint32_t number);

// Returns NO_ID if none is left, and then puts the scan back to the start.
uint32_t TakeFromCarousel(Carousel *carousel);

#endif
