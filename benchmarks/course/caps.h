// Runs a student's code under caps on time, memory and output, and puts its failure into words.
//
// This guards against mistakes, not against malice: the code can do whatever the grader's user can.
#ifndef BENCHMARKS_COURSE_CAPS_H
#define BENCHMARKS_COURSE_CAPS_H

#include "profiles/support/process.h"

typedef struct {
  double seconds; // for all the runs of one submission together
  double seconds_used;
} Allowance;

// `job` needs only its arguments and directory. False unless it exits with 0; the error then goes
// on from a subject, as in "crashes (Aborted).", and quotes the start of stderr. `outcome` may be
// NULL; otherwise pass it to ClearOutcome.
bool RunCapped(Job job, Allowance *allowance, Outcome *outcome, GError **error);

// The first lines of a program's output, each behind a newline. The caller frees it.
char *QuoteLines(const char *text);

#endif
