// The forms in which a study is shown. They share their sentences and tables, so they cannot
// disagree, and every one of those is computed from the run.
#ifndef BENCHMARKS_STUDY_PRESENT_H
#define BENCHMARKS_STUDY_PRESENT_H

#include "benchmarks/study/study.h"
#include "profiles/report/table.h"

// For a projector or a terminal, for a phone, and for a file of its own.
typedef enum { SHAPE_WIDE, SHAPE_NARROW, SHAPE_STANDALONE } Shape;

// sentences.c. The strings last as long as the program.
const char *StateSpeed(const Study *study); // a headline, with no full stop
const char *StateLookups(const Study *study);
const char *StateResult(const Study *study); // both of those
const char *StateSameBytes(const Study *study);
const char *StateLikeness(const Study *study);
const char *StatePrediction(const Step *step);
const char *StateBottleneck(const Step *step);
const char *StateDisagreement(const Study *study);
const char *StateGrowth(const Study *study);
// The leading names, as many as fit in `width` and at least one, and a count of the rest.
const char *NameFixedFunctions(const Step *step, size_t width);
GPtrArray *ListWarnings(const Study *study); // const char *: the profiles' own, by file

// tables.c
Table *NewResultTable(const Study *study, Shape shape);
Table *NewPredictionTable(const Study *study);
Table *NewDisagreementTable(const Study *study);
Table *NewLeaderTable(const Totals *totals, size_t rows);

// plots.c. A plot is an <svg> element, or NULL.
Palette *ChooseColours(const Study *study);
char *DrawOverview(const Study *study, Shape shape, GError **error);
char *DrawGrowth(const Study *study, Shape shape, GError **error);

// The whole forms. `goals` is NULL without --check.
bool PrintStudy(const Study *study, const GArray *goals, GError **error);
GString *WriteSummary(const Study *study, const GArray *goals);
GString *WritePage(const Study *study, GError **error);

#endif
