// Adds up sampled profiles that were recorded one run at a time, and scales any profile. Nothing
// else should change a profile's times, or its parts would no longer add up.
#ifndef PROFILES_ANALYSIS_MERGE_H
#define PROFILES_ANALYSIS_MERGE_H

#include "profiles/analysis/profile.h"

// The sum of no runs.
Profile *NewSumOfRuns(void);

void AddToSum(Profile *sum, const Profile *run);

// Multiplies every time: the command's, and those of its runs, functions, calls and lines.
void ScaleTimes(Profile *profile, double factor);

#endif
