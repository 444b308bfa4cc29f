// The kit's one rule for "is it faster?" on runs that were made in pairs.
//
// A machine's speed drifts, so two times say little unless they were taken side by side. Each round
// runs both programs and gives one ratio. The gain is the median of those ratios. Were the two
// equally fast, a ratio would fall above or below 1 as a coin falls, so there is a difference when
// more rounds agree than a coin could explain.
#ifndef PROFILES_ANALYSIS_PAIRED_H
#define PROFILES_ANALYSIS_PAIRED_H

#include <stdbool.h>

#include "profiles/analysis/statistics.h"

// How many times as fast one program is as another.
typedef struct {
  double ratio;     // NAN of no rounds
  double low, high; // hold the true ratio with at least CONFIDENCE; NAN of too few rounds
  size_t rounds;
  Difference difference; // detected if the interval is clear of 1
} Gain;

// `before[i]` and `after[i]` are the times of round i, and above 0.
Gain JudgePairs(const double *before, const double *after, size_t rounds);

// The same, where each went first equally often; `is_swapped[i]` says that `after` did in round i.
// What going second is worth is measured and taken out, once there are enough rounds.
Gain JudgeRounds(const double *before, const double *after, const bool *is_swapped, size_t rounds);

// A gain of this interval, which is NAN where there is none.
Gain GainBetween(double ratio, double low, double high, size_t rounds);

// Whether the interval is so tight that more rounds would add little. This goes by its width.
// Stopping as soon as an interval is clear of 1 is not safe: sooner or later one is, by luck.
bool IsSettled(Gain gain);

// A gate allows a slow-down of some per cent. Only the whole interval can pass or fail it.
typedef enum { GATE_WITHIN, GATE_UNDECIDED, GATE_OVER } GateResult;
GateResult JudgeGate(double low, double high, double percent);

// Whether enough has been measured. `percent` is a gate's, or NAN.
bool MayStop(Gain gain, double percent);

// Every look at an interval is a chance for luck, so looks grow rarer as the rounds add up.
bool IsTimeToLook(size_t rounds);

static inline bool IsFaster(Gain gain) {
  return gain.difference == DIFFERENCE_DETECTED && gain.ratio > 1;
}

#endif
