// Several runs of a command count into one region, and so into one profile.
#ifndef PROFILES_RECORD_RUNS_H
#define PROFILES_RECORD_RUNS_H

#include "profiles/analysis/profile.h"

// Turns a profile of the sum of `runs`, which holds RunTotals, into one of their mean.
void AverageRuns(Profile *profile, const GArray *runs);

#endif
