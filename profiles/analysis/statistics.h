// The statistics of run times.
//
// Run times are skewed: the machine can delay a run without limit, but never hurry it. So nothing
// here assumes a bell curve. The centre is the median, and its interval comes from ranks alone.
#ifndef PROFILES_ANALYSIS_STATISTICS_H
#define PROFILES_ANALYSIS_STATISTICS_H

#include <stddef.h>

#define CONFIDENCE 0.95
#define DEVIATIONS_FOR_CONFIDENCE 1.96 // on either side of a bell curve

// All of five values lie on one side of the true median one time in 16, which is too often.
enum { FEWEST_FOR_INTERVAL = 6 };

typedef struct {
  double median;    // NAN of no values
  double low, high; // hold the true median with at least CONFIDENCE; NAN of too few values
} Estimate;

Estimate EstimateMedian(const double *values, size_t count);

// A share that was seen in `samples` samples, with its interval (Wilson's) at CONFIDENCE.
Estimate EstimateShare(double share, double samples);

typedef enum { DIFFERENCE_UNTESTED, DIFFERENCE_UNDETECTED, DIFFERENCE_DETECTED } Difference;

#endif
