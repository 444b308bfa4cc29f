// Two profiles, from any source, function by function.
#ifndef PROFILES_ANALYSIS_DIFF_H
#define PROFILES_ANALYSIS_DIFF_H

#include "profiles/analysis/totals.h"
#include "profiles/analysis/verdict.h"

typedef struct {
  const char *name;
  const char *symbol;
  const char *module;
  const Row *before; // NULL if that profile lacks the function
  const Row *after;
  double seconds;        // how much its self time grew; NAN if the times are not comparable
  double share;          // how much its share of the run grew
  Difference difference; // untested until TestChanges, and where the samples cannot tell
} Change;

// An array of Change, the largest first. Functions are matched by name, since a function may move
// to another file and gprof names no files; the module only decides among namesakes.
GArray *DiffProfiles(const Totals *before, const Totals *after);

// Sets each change's `difference`: whether the function's own time moved by more than noise.
// `verdict` is on the whole runs, and tells how far the machine alone can move a time.
void TestChanges(GArray *changes, const Profile *before, const Profile *after,
                 const Verdict *verdict);

// Whether the time on either side is mostly hook cost.
bool IsRoughChange(const Change *change);

// "appeared", "vanished" or "kept": of the profile, which may lack a function that ran.
const char *ChangeStatus(const Change *change);

#endif
