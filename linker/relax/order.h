// The order in which a schedule visits its work. The rule makes it irrelevant to the output, and
// --shuffle-visits lets anyone check that.
#ifndef LINKER_RELAX_ORDER_H
#define LINKER_RELAX_ORDER_H

#include <atpos/probe.h>
#include <stdint.h>

// Steps through 0 to count - 1 by a stride that has no factor in common with the count.
typedef struct {
  uint32_t next;
  uint32_t stride;
  uint32_t count;
} Order;

ATPOS_HELPER Order Forwards(uint32_t count) {
  return (Order){0, 1, count};
}

ATPOS_HELPER Order Backwards(uint32_t count) {
  return (Order){count - 1, count - 1, count};
}

ATPOS_HELPER uint32_t GreatestCommonDivisor(uint32_t left, uint32_t right) {
  return right ? GreatestCommonDivisor(right, left % right) : left;
}

ATPOS_HELPER Order Shuffled(uint32_t count, uint64_t seed) {
  if (count == 0)
    return Forwards(0);
  uint64_t mixed = seed * UINT64_C(0x9E3779B97F4A7C15); // 2^64 over the golden ratio
  Order order = {(uint32_t)mixed % count, (uint32_t)(mixed >> 32) % count, count};
  while (GreatestCommonDivisor(order.stride, count) != 1)
    order.stride++;
  return order;
}

ATPOS_HELPER uint32_t TakeNext(Order *order) {
  uint32_t taken = order->next;
  order->next += order->stride;
  if (order->next >= order->count)
    order->next -= order->count;
  return taken;
}

#endif
