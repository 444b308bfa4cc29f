// Medians, shares and their intervals.
#include "profiles/analysis/statistics.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

// CONFIDENCE allows 5%. The rest is kept for callers who look after every round and stop early.
#define MOST_MISSES 0.02

static int CompareNumbers(const void *left, const void *right) {
  double a = *(const double *)left;
  double b = *(const double *)right;
  return (a > b) - (a < b);
}

// The chance of exactly so many heads in so many tosses of a fair coin.
static double ChanceOfHeads(double heads, double tosses) {
  return exp(lgamma(tosses + 1) - lgamma(heads + 1) - lgamma(tosses - heads + 1) - tosses * M_LN2);
}

// Each value falls below the true median as a coin falls on heads. So the interval from the k-th
// smallest to the k-th largest misses it when fewer than k fall on one side. This is the largest k
// for which that is rare enough, or else 1.
static size_t IntervalRank(size_t count) {
  size_t rank = 1;
  double miss = 2 * (ChanceOfHeads(0, (double)count) + ChanceOfHeads(1, (double)count));
  while (miss <= MOST_MISSES) {
    rank++;
    miss += 2 * ChanceOfHeads((double)rank, (double)count);
  }
  return rank;
}

Estimate EstimateMedian(const double *values, size_t count) {
  Estimate estimate = {NAN, NAN, NAN};
  if (count == 0)
    return estimate;
  g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
  qsort(sorted, count, sizeof *sorted, CompareNumbers);
  estimate.median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
  if (count >= FEWEST_FOR_INTERVAL) {
    size_t rank = IntervalRank(count);
    estimate.low = sorted[rank - 1];
    estimate.high = sorted[count - rank];
  }
  return estimate;
}

Estimate EstimateShare(double share, double samples) {
  double extra = DEVIATIONS_FOR_CONFIDENCE * DEVIATIONS_FOR_CONFIDENCE / samples;
  double centre = (share + extra / 2) / (1 + extra);
  double margin = sqrt(extra * share * (1 - share) + extra * extra / 4) / (1 + extra);
  return (Estimate){share, MIN(share, centre - margin), MAX(share, centre + margin)};
}
