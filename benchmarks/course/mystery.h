// Writes a seed's mystery: a back end that is right, and slow for a few reasons among many that it
// could have.
#ifndef BENCHMARKS_COURSE_MYSTERY_H
#define BENCHMARKS_COURSE_MYSTERY_H

#include "benchmarks/course/baseline.h"
#include "benchmarks/course/seal.h"

#define NO_MYSTERIES                                                                               \
  "the handout cannot write a mystery or its key: your instructor gives you your mystery"

bool CanWriteMysteries(void);

GString *WriteMystery(Baseline *baseline, const char *seed, GError **error);

// A patch that repairs it, with the kind of each fault.
GString *WriteMysteryKey(Baseline *baseline, const char *seed, GError **error);

// The seal that the mystery of the baseline's seed would get here.
bool SealMystery(Baseline *baseline, Seal *seal, GError **error);

#endif
