// A grade for a terminal, for Gradescope and for a spreadsheet. What a submission says stays text.
#ifndef BENCHMARKS_COURSE_PRESENT_H
#define BENCHMARKS_COURSE_PRESENT_H

#include "benchmarks/course/grade.h"

enum { MOST_REASON_COLUMNS = 400 };

void AppendGradeText(GString *out, const Grade *grade);

// Gradescope's results.json.
void AppendGradeJson(GString *out, const Grade *grade);

#define GRADE_CSV_HEADER "student,file,lab,seed,score,result,instructions,failed_check,reason\n"
void AppendGradeCsv(GString *out, const char *student, const char *path, const Grade *grade);

#endif
