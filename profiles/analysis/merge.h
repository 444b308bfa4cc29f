// Adds up sampled profiles that were recorded one run at a time.
#ifndef PROFILES_ANALYSIS_MERGE_H
#define PROFILES_ANALYSIS_MERGE_H

#include "profiles/analysis/profile.h"

// The sum of no runs.
Profile *NewSumOfRuns(void);

void AddToSum(Profile *sum, const Profile *run);

// Multiplies the total, and the times of all functions, calls and lines.
void ScaleTimes(Profile *profile, double factor);

#endif
