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

// What an operation takes in the study's own link, with its callees. NAN without a profile.
typedef struct {
  uint64_t calls;
  Estimate seconds; // with the interval that the samples allow
  bool is_rough;    // so few samples fell into it that only its upper limit is worth stating
} Cost;
Cost CostOf(const Step *step, size_t operation);
Cost CostOfOneCall(const Step *step, Question question);
const char *StateCost(Cost cost); // "3.20 ms", "under 90.0 µs"

static inline bool IsCheaper(Cost cost, Cost other) {
  return cost.seconds.high < other.seconds.low;
}

// A mean count: "0.04", "3.1", "1,250".
const char *FormatMean(double mean);

Table *NewGridTable(const Study *study);
Table *NewGrowthTable(const Study *study);
Table *NewDisagreementTable(const Study *study);
Table *NewLeaderTable(const Totals *totals); // the costliest functions, and the sum of the rest
Table *NewWorkTable(const GPtrArray *steps); // of one call of each question
Table *NewRivalTable(const Step *first, const Step *second); // their times, by operation

#endif
