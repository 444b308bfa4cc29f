// Grades one file, or a class's folder of them.
#ifndef BENCHMARKS_COURSE_GRADER_H
#define BENCHMARKS_COURSE_GRADER_H

#include "benchmarks/course/baseline.h"
#include "benchmarks/course/grade.h"

typedef struct {
  const Lab *lab;
  const char *seed; // or NULL
  bool has_own_seeds;
  double seconds;
  const char *debug_program; // see Submission
  Baseline baseline;
} Grader;

// A file that cannot be read gets a grade that says so. NULL only if the grader itself cannot work.
Grade *GradeFile(Grader *grader, const char *path, GError **error);

// Writes CSV to standard output, a row as soon as it is known. Each file in the folder is one
// student's submission, and so is each folder in it.
bool GradeFolder(Grader *grader, const char *folder, GError **error);

#endif
