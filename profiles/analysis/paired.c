// Ratios are taken as logarithms, so that swapping the two programs gives exactly the inverse.
#include "profiles/analysis/paired.h"

#include <math.h>

#include "profiles/support/arrays.h"

// An interval is tight if it is this small a part of the change that it shows...
#define TIGHT_PART_OF_CHANGE 0.25

// ...or, after enough rounds that luck cannot have made it so, if it spans this little.
#define TIGHT_WIDTH 0.004
enum { FEWEST_FOR_TIGHT_WIDTH = 12 };

Gain JudgePairs(const double *before, const double *after, size_t rounds) {
  g_autofree double *changes = NEW_ZEROED(double, rounds);
  for (size_t round = 0; round < rounds; round++)
    changes[round] = log(before[round] / after[round]);
  Estimate change = EstimateMedian(changes, rounds);
  Gain gain = {exp(change.median), exp(change.low), exp(change.high), rounds, DIFFERENCE_UNTESTED};
  if (rounds >= FEWEST_FOR_INTERVAL)
    gain.difference = gain.low > 1 || gain.high < 1 ? DIFFERENCE_DETECTED : DIFFERENCE_UNDETECTED;
  return gain;
}

bool IsSettled(Gain gain) {
  double width = log(gain.high / gain.low);
  return width <= TIGHT_PART_OF_CHANGE * fabs(log(gain.ratio)) ||
         (width <= TIGHT_WIDTH && gain.rounds >= FEWEST_FOR_TIGHT_WIDTH);
}
