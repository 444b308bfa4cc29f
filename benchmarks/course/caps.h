// Runs a lab's command under caps on time, memory and output, and puts its failure into words.
//
// This guards against mistakes, not against malice: the code can do whatever the grader's user can.
#ifndef BENCHMARKS_COURSE_CAPS_H
#define BENCHMARKS_COURSE_CAPS_H

#include "benchmarks/course/measures.h"

// The time that a command may take with the lab's own code.
enum { TRUSTED_SECONDS = 600 };

typedef struct {
  const char *command; // for the shell
  const char *folder;
  double seconds;
  bool is_build;          // a compiler may need more room than what it builds
  const Measure *measure; // or NULL
  const char *outside;    // see PickCount
} Task;

typedef struct {
  char *failure; // NULL if it exited with 0; or else words that follow "It", as "crashes (Aborted)"
  Outcome outcome;
  double count;
  GString *result; // what is compared: the caller's to set
} Run;

// NULL if the machine is at fault.
Run *RunCapped(Task task, GError **error);
void FreeRun(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, FreeRun)

#endif
