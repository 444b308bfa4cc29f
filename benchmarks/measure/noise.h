// How far timings can be trusted, and what may be claimed from them.
//
// A busy machine shows in two ways. A link that has to wait for a core takes more wall time than
// CPU time. And one that shares a cache or is throttled takes a different time in every run.
#ifndef BENCHMARKS_MEASURE_NOISE_H
#define BENCHMARKS_MEASURE_NOISE_H

#include "benchmarks/measure/trial.h"

// Sentences (char *) on the noise in these finished trials; none on a quiet machine.
GPtrArray *DetectNoise(const GPtrArray *trials);

// How many times as fast one linker is as another. Figures are NAN unless both were measured.
typedef struct {
  double ratio;       // of the medians
  double least, most; // what the true ratio may be, given the noise
  double claimed;     // the ratio or, with `is_bound`, the point of that range nearest to 1
  bool is_bound; // the machine is noisy, or the medians differ more than the runs of one round do
  Difference difference; // detected if the range is clear of 1; else untested if there is `rough`
  const Timing *rough;   // the one with fewer runs, if they are too few for an interval; or NULL
} Gain;

// `before` may be NULL, which gives an unknown gain.
Gain JudgeGain(const Timing *before, const Timing *after, bool is_noisy);

static inline bool IsFaster(Gain gain) {
  return gain.difference == DIFFERENCE_DETECTED && gain.ratio > 1;
}

#endif
