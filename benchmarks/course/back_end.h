// Grades a back end.
#ifndef BENCHMARKS_COURSE_BACK_END_H
#define BENCHMARKS_COURSE_BACK_END_H

#include "benchmarks/course/baseline.h"
#include "benchmarks/course/grade.h"
#include "benchmarks/course/seal.h"

typedef struct {
  const char *path;
  const GString *source;
  double seconds;            // for all of its runs together
  const char *debug_program; // to build from the calls that break the contract; or NULL
} Submission;

// An error is the grader's own.
bool GradeBackEnd(Baseline *baseline, const Submission *submission, Grade *grade, GError **error);

// What the steps of one grading share.
struct Grading {
  Baseline *baseline;
  const Submission *submission;
  const Lab *lab;
  Entrant entrant;
  Seal seal;           // of a mystery
  double instructions; // for the leaderboard, once they are known to be fairly earned
  GError *error;       // the grader's own

  const Step *step; // the current one, which the next two are about
  GString *message;
  double progress; // towards a bar that was missed, from 0 to 1
};

// Returns the task if the submission links it as naive does, and otherwise leaves a message.
const Task *LinkTask(Grading *grading, uint32_t number, Event event, double *count);

#endif
