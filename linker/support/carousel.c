#include "linker/support/carousel.h"

#define LAP (UINT64_C(1) << 32)

UNTRACED void AddToCarousel(Carousel *carousel, uint32_t number) {
  uint64_t key = carousel->scan / LAP * LAP + number;
  if (key < carousel->scan)
    key += LAP;
  PUSH(carousel->heap, key);
  uint64_t *heap = carousel->heap.items;
  uint32_t at = carousel->heap.count - 1;
  for (; at > 0 && heap[(at - 1) / 2] > key; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = key;
}

UNTRACED uint32_t TakeFromCarousel(Carousel *carousel) {
  if (carousel->heap.count == 0) {
    carousel->scan = 0;
    return NO_ID;
  }
  uint64_t *heap = carousel->heap.items;
  uint64_t taken = heap[0];
  uint32_t count = --carousel->heap.count;
  uint32_t at = 0;
  for (uint32_t child = 1; child < count; at = child, child = 2 * child + 1) {
    child += child + 1 < count && heap[child + 1] < heap[child];
    if (heap[count] <= heap[child])
      break;
    heap[at] = heap[child];
  }
  heap[at] = heap[count];
  carousel->scan = taken + 1;
  return (uint32_t)(taken % LAP);
}
