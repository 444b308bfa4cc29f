// The forms in which a study is shown. They share their sentences and tables, so they cannot
// disagree, and every one of those is computed from the run.
#ifndef BENCHMARKS_STUDY_PRESENT_H
#define BENCHMARKS_STUDY_PRESENT_H

#include "benchmarks/study/study.h"
#include "profiles/report/table.h"

// sentences.c: on the whole study. The strings last as long as the program, and one that has
// nothing to say is empty.
const char *StateTitle(const Study *study);
const char *StateJob(const Study *study);
const char *StateSlowPart(const Study *study);
const char *StateChanges(const Study *study);
const char *StateGain(const Study *study);
const char *StateOwnSchedules(const Study *study);
const char *StateGrid(const Study *study);
const char *StateCosts(const Study *study);
const char *StateLikeness(const Study *study);
const char *StateDisagreement(const Study *study);
const char *StateGrowth(const Study *study);

// step_sentences.c: on one step.
const char *StateProfile(const Step *step);
const char *StatePrediction(const Step *step);
const char *StateResult(const Study *study, const Step *step);

// tables.c
Table *NewResultTable(const Study *study);
Table *NewPredictionTable(const Study *study);
Table *NewGridTable(const Study *study);
Table *NewCostTable(const Study *study);
Table *NewDisagreementTable(const Study *study);
Table *NewLeaderTable(const Totals *totals); // the costliest functions, and the sum of the rest
Table *NewFixedTable(const Step *step);      // its functions, in the previous step's profile

// For a projector, for a phone, and for a file of its own.
typedef enum { SHAPE_WIDE, SHAPE_NARROW, SHAPE_STANDALONE } Shape;

// plots.c. A plot is an <svg> element, or NULL.
char *DrawOverview(const Study *study, Shape shape, GError **error);
char *DrawGrowth(const Study *study, Shape shape, GError **error);

GString *WritePage(const Study *study, GError **error);

#endif
