// Labs 4 to 7: grades a back end.
#ifndef BENCHMARKS_GRADE_BACK_END_H
#define BENCHMARKS_GRADE_BACK_END_H

#include "benchmarks/grade/baseline.h"
#include "benchmarks/grade/grade.h"

// `seconds` caps all the runs of the submission together. An error is the grader's own.
bool GradeBackEnd(Baseline *baseline, const char *name, const GString *source, double seconds,
                  Grade *grade, GError **error);

#endif
