// How one cost grows with the size of the input, from measurements at a few sizes.
//
// The curve is cost = base + scale * size^k. Every k is tried, in small steps, and least squares
// give it its best base and scale. The k that misses the points least is the exponent, and those
// that miss them little more are its interval. The base is left out unless the points need it.
#ifndef PROFILES_GROWTH_FIT_H
#define PROFILES_GROWTH_FIT_H

#include <stdbool.h>
#include <stddef.h>

// A count, which is exact, has neither `sample_cost` nor `noise`.
typedef struct {
  double size;
  double cost;
  double sample_cost; // what one sample adds to `cost`, or 0 if it does not come from samples
  double noise;       // the standard error of `cost` from all other causes, as a fraction of it
} GrowthPoint;

// A best guess, and the range that holds the truth about 95 times in 100.
typedef struct {
  double value;
  double low, high;
} Guess;

typedef struct {
  Guess exponent;     // NAN without two sizes and some cost; `high` may be INFINITY
  double size;        // the largest that was measured
  double base, scale; // the two parts of the cost there
  double base_power;  // 0 for a start-up cost, and 1 for linear work beside a quadratic
  bool is_explosive;  // it grows faster than any power, and the exponent is only its last slope
  bool is_leap;       // only its last slope is steep, as when code starts to run at some size
} GrowthFit;

// The sizes ascend, and the largest four decide. A cost of 0 counts only if it comes from samples.
GrowthFit FitGrowth(const GrowthPoint *points, size_t count);

// The cost at any size, if the part that grows has this exponent.
double CostAt(const GrowthFit *fit, double size, double exponent);

#endif
