// Ratios are taken as logarithms, so that swapping the two programs gives exactly the inverse.
#include "profiles/analysis/paired.h"

#include <math.h>

#include "profiles/support/arrays.h"

// An interval is tight if it is this small a part of the change that it shows...
#define TIGHT_PART_OF_CHANGE 0.25

// ...or, after enough rounds that luck cannot have made it so, if it spans this little.
#define TIGHT_WIDTH 0.004
enum { FEWEST_FOR_TIGHT_WIDTH = 12 };

// With fewer rounds, an effect of order could not be told from noise. It then widens the interval.
enum { FEWEST_FOR_ORDER = 16 };

Gain GainBetween(double ratio, double low, double high, size_t rounds) {
  Difference difference = low > 1 || high < 1 ? DIFFERENCE_DETECTED : DIFFERENCE_UNDETECTED;
  return (Gain){ratio, low, high, rounds, isnan(low) ? DIFFERENCE_UNTESTED : difference};
}

static double MedianOfOrder(const double *changes, const bool *is_swapped, size_t rounds,
                            bool order) {
  g_autofree double *chosen = NEW_ZEROED(double, rounds);
  size_t count = 0;
  for (size_t round = 0; round < rounds; round++)
    if (is_swapped[round] == order)
      chosen[count++] = changes[round];
  return EstimateMedian(chosen, count).median;
}

// If going second helps, the ratios fall into two groups, and the truth lies halfway between.
static void RemoveOrder(double *changes, const bool *is_swapped, size_t rounds) {
  double gap = MedianOfOrder(changes, is_swapped, rounds, false) -
               MedianOfOrder(changes, is_swapped, rounds, true);
  for (size_t round = 0; round < rounds && !isnan(gap); round++)
    changes[round] += is_swapped[round] ? gap / 2 : -gap / 2;
}

Gain JudgeRounds(const double *before, const double *after, const bool *is_swapped, size_t rounds) {
  g_autofree double *changes = NEW_ZEROED(double, rounds);
  for (size_t round = 0; round < rounds; round++)
    changes[round] = log(before[round] / after[round]);
  if (is_swapped != NULL && rounds >= FEWEST_FOR_ORDER)
    RemoveOrder(changes, is_swapped, rounds);
  Estimate change = EstimateMedian(changes, rounds);
  return GainBetween(exp(change.median), exp(change.low), exp(change.high), rounds);
}

Gain JudgePairs(const double *before, const double *after, size_t rounds) {
  return JudgeRounds(before, after, NULL, rounds);
}

bool IsSettled(Gain gain) {
  double width = log(gain.high / gain.low);
  return width <= TIGHT_PART_OF_CHANGE * fabs(log(gain.ratio)) ||
         (width <= TIGHT_WIDTH && gain.rounds >= FEWEST_FOR_TIGHT_WIDTH);
}

GateResult JudgeGate(double low, double high, double percent) {
  double least_gain = 1 / (1 + percent / 100);
  if (low >= least_gain)
    return GATE_WITHIN;
  return high < least_gain ? GATE_OVER : GATE_UNDECIDED;
}

bool MayStop(Gain gain, double percent) {
  return isnan(percent) ? IsSettled(gain)
                        : JudgeGate(gain.low, gain.high, percent) != GATE_UNDECIDED;
}

// After 6, 8, 12, 16, 24, 32 rounds and so on. All are even, so the orders are in balance.
bool IsTimeToLook(size_t rounds) {
  size_t power = rounds % 3 == 0 ? rounds / 3 : rounds;
  return rounds >= FEWEST_FOR_INTERVAL && (power & (power - 1)) == 0;
}
