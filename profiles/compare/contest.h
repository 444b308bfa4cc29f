// Runs two shell commands against each other.
//
// They are timed first, with no profiler, and those times alone give the verdict. Then they are
// sampled, for where the time goes. Counting instructions does both in one run of each.
#ifndef PROFILES_COMPARE_CONTEST_H
#define PROFILES_COMPARE_CONTEST_H

#include "profiles/compare/run.h"

#define USUAL_BUDGET_SECONDS 20

// Fails if a command does, with its status and its error text.
bool RunContest(Contest *contest, GError **error);

#endif
