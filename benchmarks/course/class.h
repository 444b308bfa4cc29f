// Grades a class on all cores.
#ifndef BENCHMARKS_COURSE_CLASS_H
#define BENCHMARKS_COURSE_CLASS_H

#include "benchmarks/course/gradebook.h"
#include "benchmarks/course/grader.h"

// Prints a CSV of the grades or, unless `book` is NULL, that with the scores in it. Prints nothing
// if the grader cannot work. Whoever gets no score is named on stderr, and that too is an error.
bool GradeClass(Grader *grader, const GArray *students, bool has_own_seeds, Gradebook *book,
                GError **error);

#endif
