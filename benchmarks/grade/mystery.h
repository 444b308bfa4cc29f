// Writes a seed's mystery: a back end that is right, and slow for a few reasons among many that it
// could have.
//
// All mysteries come from one model and a list of its suspects, which the handout lacks. A suspect
// is a slow way that the code takes if some figure of the input passes a limit. The writer links
// the seed's own workload to learn each figure, and sets each limit to just one side of it. So a
// fault and a decoy have the same text but for one in a number, and only a run tells them apart.
#ifndef BENCHMARKS_GRADE_MYSTERY_H
#define BENCHMARKS_GRADE_MYSTERY_H

#include "benchmarks/grade/baseline.h"
#include "benchmarks/grade/seal.h"

// One changed statement removes a fault. The budget is too small to try every suspect.
enum { MYSTERY_FAULTS = 5, MYSTERY_BUDGET = 8 };

bool CanWriteMysteries(void);

GString *WriteMystery(Baseline *baseline, const char *seed, GError **error);

// A patch that repairs it, with the kind of each fault.
GString *WriteMysteryKey(Baseline *baseline, const char *seed, GError **error);

// The seal that the mystery of the baseline's seed would get here.
bool SealMystery(Baseline *baseline, Seal *seal, GError **error);

#endif
