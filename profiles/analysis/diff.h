// Two profiles, from any source, function by function.
#ifndef PROFILES_ANALYSIS_DIFF_H
#define PROFILES_ANALYSIS_DIFF_H

#include "profiles/analysis/totals.h"

typedef struct {
  const char *name;
  const char *symbol;
  const char *module;
  const Row *before; // NULL if the function appeared
  const Row *after;  // NULL if it vanished
  double seconds;    // how much its self time grew; NAN if the times are not comparable
} Change;

// An array of Change, the largest first. Functions are matched by name, since a function may move
// to another file and gprof names no files; the module only decides among namesakes.
GArray *DiffProfiles(const Totals *before, const Totals *after);

// Whether both profiles have times, in the same unit.
bool AreTimesComparable(const Profile *before, const Profile *after);

// Whether the time on either side is mostly hook cost.
bool IsRoughChange(const Change *change);

// "appeared", "vanished" or "kept".
const char *ChangeStatus(const Change *change);

#endif
