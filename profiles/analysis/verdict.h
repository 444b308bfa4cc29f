// Whether a program became faster or slower, or its two recordings merely differ as any two do.
#ifndef PROFILES_ANALYSIS_VERDICT_H
#define PROFILES_ANALYSIS_VERDICT_H

#include "profiles/analysis/profile.h"

typedef enum {
  VERDICT_INCOMPARABLE, // the two times measure different things
  VERDICT_SINGLE_RUN,   // a side has one run, which does not show its noise
  VERDICT_TOO_NOISY,    // the noise could hide a large change
  VERDICT_NO_DIFFERENCE,
  VERDICT_DIFFERENCE,
} VerdictKind;

typedef struct {
  VerdictKind kind;
  const char *obstacle; // why they are incomparable, as a clause; else NULL
  const char *unit;
  double before_seconds, after_seconds; // of the mean run; NAN unless both are in that unit
  double gain;      // how many times faster the mean run became; NAN if incomparable
  double low, high; // the true gain lies between these; NAN unless both sides have several runs
} Verdict;

Verdict JudgeChange(const Profile *before, const Profile *after);

// Whether the recordings can tell if there is a difference.
bool IsDecided(const Verdict *verdict);

// At least 1.
unsigned CountRuns(const Profile *profile);

#endif
