// `atpos study --check`: does this machine reproduce the recorded profiles and the kit's claims?
#ifndef BENCHMARKS_STUDY_CHECK_H
#define BENCHMARKS_STUDY_CHECK_H

#include "benchmarks/measure/goals.h"
#include "benchmarks/study/study.h"

// The trace profiles in `folder`, from a step's name to its Totals. A step that has none there is
// left out, but one at least must have.
GHashTable *LoadRecorded(const char *folder, const Study *study, GError **error);

// An array of Goal. Call counts and outputs are checked at any scale; the other claims are about
// scale 1.
GArray *CheckStudy(const Study *study, GHashTable *recorded);

#endif
