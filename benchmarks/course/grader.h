// Grades one student's work, for any kind of lab.
#ifndef BENCHMARKS_COURSE_GRADER_H
#define BENCHMARKS_COURSE_GRADER_H

#include "benchmarks/course/entrant.h"
#include "benchmarks/course/grade.h"
#include "benchmarks/course/students.h"

typedef struct {
  const Lab *lab;
  const char *seed; // or NULL
  double seconds;
  const char *debug_program; // see Submission
  Entrant baseline;          // built when it is first needed
} Grader;

// NULL only if the grader itself cannot work.
Grade *GradeStudent(Grader *grader, const Student *student, GError **error);

#endif
