// The tables of the study's page, and which steps it sets side by side.
#ifndef BENCHMARKS_STUDY_TABLES_H
#define BENCHMARKS_STUDY_TABLES_H

#include "benchmarks/study/study.h"
#include "profiles/report/table.h"

// At most three of Step *: the baseline, hash and tree, with the last back ends in place of those
// that the study lacks.
GPtrArray *ListFeatured(const Study *study);

// What the story calls a step's index.
typedef struct {
  const char *label;  // "Hash table"
  const char *phrase; // "a hash table"
} IndexName;
IndexName IndexOf(const Step *step);

// The mean time of one call, in the study's own link; NAN if too few samples fell into it.
double TimeQuestion(const Step *step, Question question);

// A mean count: "0.04", "3.1", "1,250".
const char *FormatMean(double mean);

Table *NewGridTable(const Study *study);
Table *NewGrowthTable(const Study *study);
Table *NewDisagreementTable(const Study *study);
Table *NewLeaderTable(const Totals *totals); // the costliest functions, and the sum of the rest
Table *NewWorkTable(const GPtrArray *steps); // of one call of each question
Table *NewRivalTable(const Step *first, const Step *second); // their times, by operation

#endif
