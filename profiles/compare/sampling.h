// The sampled runs of a contest. They show where the time goes, and whether a command sleeps.
#ifndef PROFILES_COMPARE_SAMPLING_H
#define PROFILES_COMPARE_SAMPLING_H

#include "profiles/compare/contest.h"

// Until each has enough samples, or about this much time has gone. Each is run at least once.
void SampleEntrants(Contest *contest, double seconds);

// Makes each profile that of a typical timed run, and notes a busy machine.
void FinishProfiles(Contest *contest);

// Why CPU times on one shared core would not be the commands' times, as a clause; or NULL.
const char *FindObstacleToTogether(const Contest *contest);

#endif
