// Amdahl's law: making a share p of a run s times faster gains 1 / (1 - p + p / s).
#ifndef PROFILES_ANALYSIS_AMDAHL_H
#define PROFILES_ANALYSIS_AMDAHL_H

#include "profiles/analysis/totals.h"

typedef struct {
  const char *function; // NAME for every function of that name, or FILE:NAME for one
  double factor;        // INFINITY for the ceiling
  double seconds;       // set by PredictGain: the self time that this applies to
} SpeedUp;

typedef struct {
  double share;         // of the run that the named functions take
  double seconds_after; // the whole run, with the factors applied
  double gain;          // with the factors applied; INFINITY if nothing is left
  double ceiling;       // if the named functions took no time at all
} Prediction;

// Factors apply to self time. Fails if the profile has no time, or a function is named twice or is
// not in it; that error lists the nearest names.
bool PredictGain(const Totals *totals, SpeedUp *speed_ups, size_t count, Prediction *prediction,
                 GError **error);

#endif
