// A copy of a lab's folder with one file put in, in which the lab's commands run.
//
// An error here is the machine's or the lab's, and gives no grade. What the file does wrong is a
// Run's `failure`.
#ifndef BENCHMARKS_COURSE_ENTRANT_H
#define BENCHMARKS_COURSE_ENTRANT_H

#include "benchmarks/course/caps.h"
#include "benchmarks/course/lab.h"

typedef struct {
  const Lab *lab;
  char *folder;    // in the scratch folder
  bool is_trusted; // the lab's own code, whose failure is an error and whose time does not run out
  double seconds;  // that are left, for all of its commands together
  unsigned line;   // of the section whose command is running
  Run *build;
  GHashTable *runs; // by their commands, so that two checks can share one
} Entrant;

// What a command's placeholders stand for, beside {kit}. Any may be NULL.
typedef struct {
  const char *seed, *n, *file, *program;
} Values;

char *ExpandCommand(const char *command, Values values);

// `entrant` needs its first members but `folder`. Either way, pass it to ClearEntrant.
bool BuildEntrant(Entrant *entrant, const GString *source, GError **error);

// The same with the lab's own `baseline`, or else its starter.
bool BuildBaseline(const Lab *lab, Entrant *entrant, GError **error);

// Prepares and runs a step's command, and counts it if the step has a measure.
const Run *RunStep(Entrant *entrant, const Step *step, Values values, GError **error);

void ClearEntrant(Entrant *entrant);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entrant, ClearEntrant)

#endif
