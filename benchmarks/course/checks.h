// Takes a file through the checks of a lab.ini.
#ifndef BENCHMARKS_COURSE_CHECKS_H
#define BENCHMARKS_COURSE_CHECKS_H

#include "benchmarks/course/entrant.h"
#include "benchmarks/course/grade.h"

typedef struct {
  const char *path;
  const GString *source;
  double seconds;            // for all of its commands together
  const char *debug_program; // for a check's `debug`; or NULL
} Submission;

// Adds the checks to `grade`, which has its seed. `baseline` is the lab's oracle, built, and it
// keeps its runs for the next submission. An error is never the student's.
bool TryChecks(Entrant *baseline, const Submission *submission, Grade *grade, GError **error);

#endif
