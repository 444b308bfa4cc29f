// Amdahl's law: making a share p of a run's work s times faster gains 1 / (1 - p + p / s).
//
// Time that a thread spends waiting for another is not work: it shrinks when the other's work does.
// Waiting for anything else, such as a disk or a timer, stays.
#ifndef PROFILES_ANALYSIS_AMDAHL_H
#define PROFILES_ANALYSIS_AMDAHL_H

#include "profiles/analysis/totals.h"

// A time this many times another is too far from it to be the same span, measured twice.
#define OVERLAP 1.2

typedef struct {
  const char *function; // as for MatchFunctions
  double factor;        // INFINITY for the ceiling
  double seconds;       // set by PredictGain: the work that the factor applies to
} SpeedUp;

typedef struct {
  double work_seconds;  // the whole run without its threads' waits for each other
  double share;         // of that work, which the named functions take
  double seconds_after; // the work, with the factors applied
  double gain;          // with the factors applied; INFINITY if nothing is left
  double ceiling;       // if the named functions took no time at all
} Prediction;

// Factors apply to a function's self time and its calls into the C and C++ libraries or,
// `with_callees`, to all that it calls. No time counts
// twice: where one named function calls another, the inner one's factor applies.
// Fails if the profile has no time, or a function is named twice or is not in it.
bool PredictGain(const Totals *totals, SpeedUp *speed_ups, size_t count, bool with_callees,
                 Prediction *prediction, GError **error);

#endif
