// Runs two shell commands against each other.
//
// They are timed first, with no profiler, and those times alone give the verdict. Then they are
// sampled, for where the time goes. Counting instructions does both in one run of each.
#ifndef PROFILES_COMPARE_CONTEST_H
#define PROFILES_COMPARE_CONTEST_H

#include "profiles/report/formats.h"

#define USUAL_BUDGET_SECONDS 20

enum { BEFORE, AFTER, SIDES };

typedef struct {
  const char *command;
  Profile *profile; // of a typical run; without functions if the command cannot be sampled
} Side;

typedef struct {
  // The caller sets the two commands, the pairing's method, and these three.
  const char *prepare;   // or NULL
  double budget_seconds; // 0 is the usual budget, and no limit on a single run
  bool needs_verdict;    // whether the fewest rounds that give one are run, whatever the budget

  Side sides[SIDES];
  Pairing pairing;
  Verdict verdict;
} Contest;

// Fails if a command does, with its status and its error text.
bool RunContest(Contest *contest, GError **error);

#endif
