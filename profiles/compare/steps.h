// A finished contest as comparisons: each command against the one before it, and against the first.
#ifndef PROFILES_COMPARE_STEPS_H
#define PROFILES_COMPARE_STEPS_H

#include "profiles/compare/contest.h"

// `names` has one for each command. The ladder borrows from the contest.
Ladder MakeLadder(const Contest *contest, const char *const *names);

#endif
