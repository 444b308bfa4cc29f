// Whether a program became faster or slower, or its two times merely differ as any two do.
#ifndef PROFILES_ANALYSIS_VERDICT_H
#define PROFILES_ANALYSIS_VERDICT_H

#include "profiles/analysis/paired.h"
#include "profiles/analysis/profile.h"

typedef enum {
  VERDICT_INCOMPARABLE, // the two times measure different things
  VERDICT_FEW_RUNS,     // too few to show their noise
  VERDICT_TOO_NOISY,    // the noise could hide a large change
  VERDICT_NO_DIFFERENCE,
  VERDICT_DIFFERENCE,
} VerdictKind;

typedef struct {
  VerdictKind kind;
  const char *obstacle; // why they are incomparable, as a clause; else NULL
  const char *unit;
  double before_seconds, after_seconds; // of a typical run; NAN unless both are in that unit
  double gain;                          // how many times faster it became; NAN if incomparable
  double low, high;                     // the true gain lies between these; NAN of too few runs
  bool is_by_clock;                     // and not by the time that the profiles hold
} Verdict;

// On two recordings that were made at different times. This sees only large changes; runs that can
// be made in pairs go by paired.h.
Verdict JudgeRecordings(const Profile *before, const Profile *after);

// What paired runs found, where a typical run of each side took so long.
Verdict VerdictOfGain(Gain gain, double before, double after, const char *unit);

// Whether the runs can tell if there is a difference.
bool IsDecided(const Verdict *verdict);

// Whether an interval that holds 1 is so wide that "no difference" would mislead.
bool IsVague(const Verdict *verdict);

// Whether both profiles have times, in the same unit.
bool AreTimesComparable(const Profile *before, const Profile *after);

// At least 1.
unsigned CountRuns(const Profile *profile);

#endif
