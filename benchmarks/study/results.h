// The study's results for a terminal and for scripts. `check` is NULL without --check.
#ifndef BENCHMARKS_STUDY_RESULTS_H
#define BENCHMARKS_STUDY_RESULTS_H

#include "benchmarks/study/check.h"
#include "profiles/report/table.h"

Table *NewStepTable(const Study *study); // the page has it too
bool PrintStudy(const Study *study, const Check *check, GError **error);
GString *WriteSummary(const Study *study, const Check *check);

#endif
