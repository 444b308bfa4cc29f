// Adds up sampled profiles that were recorded one run at a time.
#ifndef PROFILES_ANALYSIS_MERGE_H
#define PROFILES_ANALYSIS_MERGE_H

#include "profiles/analysis/profile.h"

// The sum of no runs.
Profile *NewSumOfRuns(void);

void AddToSum(Profile *sum, const Profile *run);

// Turns the sum into the profile of one run that took so much CPU time.
void ScaleToRun(Profile *sum, double cpu_seconds);

#endif
