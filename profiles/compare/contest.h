// Runs shell commands against each other, all in the same rounds.
//
// They are timed first, with no profiler, and those times alone give the verdicts. Then they are
// sampled, for where the time goes. Counting instructions does both at once.
#ifndef PROFILES_COMPARE_CONTEST_H
#define PROFILES_COMPARE_CONTEST_H

#include "profiles/report/formats.h"
#include "profiles/run/runner.h"

#define USUAL_BUDGET_SECONDS 20

// What is known of one command.
typedef struct {
  Profile *profile; // of a typical run; without functions if the command cannot be sampled
  Run warm_up;
  GArray *runs;   // Run, by round
  GArray *counts; // double: the instructions of each round

  // Sums over the sampled runs.
  double sampled_seconds, asleep_seconds;
  bool cannot_be_sampled;
} Entrant;

typedef struct {
  // The caller sets these, and the runner's recorder and allowed statuses.
  const Task *tasks;
  size_t count;
  Method method;         // becomes METHOD_TURNS where running together would mislead
  double budget_seconds; // 0 is the usual budget
  double fail_over;      // a gate's percentage, or NAN
  Runner runner;

  Entrant *entrants;
  char *note; // on the whole contest, or NULL
} Contest;

// Fails if a command does, with its status and its error text.
bool RunContest(Contest *contest, GError **error);

Gain JudgeEntrants(const Contest *contest, size_t before, size_t after);

// Of a typical run, in what the method goes by.
double CostOfEntrant(const Contest *contest, size_t index);

#endif
