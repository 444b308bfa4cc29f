// One run of each of two commands: in turn, at once, or counted.
#ifndef PROFILES_COMPARE_RUN_H
#define PROFILES_COMPARE_RUN_H

#include "profiles/report/formats.h"
#include "profiles/support/process.h"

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

enum { MOST_FAILURE_BYTES = 4096 };

// It holds no pointers, so that another process can fill it in.
typedef struct {
  double wall_seconds, cpu_seconds;
  uint64_t peak_bytes;
  char checksum[65];                // of its standard output; empty if there was none
  char failure[MOST_FAILURE_BYTES]; // empty if it succeeded
} Run;

// The job that runs a side's command, after --prepare has run. It lasts until the next call.
const Job *PrepareJob(const Contest *contest, size_t side, GError **error);

// Each gives runs[BEFORE] and runs[AFTER], and starts with either side, as a coin falls.
bool RunInTurn(const Contest *contest, Run runs[SIDES], GError **error);
bool RunAtOnce(const Contest *contest, Run runs[SIDES], GError **error);

// Also sets each side's profile.
bool RunCounting(Contest *contest, Run runs[SIDES], GError **error);

#endif
