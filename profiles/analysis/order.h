// Comparisons for sorting figures: descending, with the unknown last.
#ifndef PROFILES_ANALYSIS_ORDER_H
#define PROFILES_ANALYSIS_ORDER_H

#include <math.h>
#include <stdint.h>

static inline int LargerTimeFirst(double left, double right) {
  if (isnan(left) || isnan(right))
    return (isnan(left) != 0) - (isnan(right) != 0);
  return (left < right) - (left > right);
}

// Adding one wraps UNKNOWN_COUNT round to below every count.
static inline int LargerCountFirst(uint64_t left, uint64_t right) {
  return (left + 1 < right + 1) - (left + 1 > right + 1);
}

#endif
