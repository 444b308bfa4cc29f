// Writes and marks a seed's mystery: a back end that is right, and slow for a few reasons among
// many that it could have.
#ifndef BENCHMARKS_COURSE_MYSTERY_H
#define BENCHMARKS_COURSE_MYSTERY_H

#include "benchmarks/course/grade.h"

// A mystery names its seed in its first line, and in the seal at its end.
#define MYSTERY_SEED "(?:mystery of|seal)[\\s/*]+'([^'\\n]{1,200})'"

#define NO_DIAGNOSIS "Name their functions in a comment that starts with 'Diagnosis:'."

GString *WriteMystery(const Lab *lab, const char *seed, GError **error);

// A patch that repairs it and adds the diagnosis, with the kind of each fault.
GString *WriteMysteryKey(const Lab *lab, const char *seed, GError **error);

// Sets the step's `most` and `from`. False with no error if it has withheld the grade.
bool SetMysteryBar(Step *step, const char *source, Grade *grade, GError **error);

// Adds the step's check.
bool MarkDiagnosis(const Step *step, const char *source, Grade *grade, GError **error);

// `start` was rounded up, so the unedited file lies a little above `from`.
static inline void SetBarInMillions(Step *step, double start, double bar) {
  step->from = 1e6 * (start - 2);
  step->most = 1e6 * bar;
}

#endif
