// `atpos study --check`: does this machine confirm a recorded study?
//
// Only what holds on every processor can fail. How long a link takes, and how the two lookups split
// that, depends on the caches, so times stand beside the recorded ones as information.
#ifndef BENCHMARKS_STUDY_CHECK_H
#define BENCHMARKS_STUDY_CHECK_H

#include "benchmarks/study/study.h"
#include "benchmarks/trials/goals.h"
#include "profiles/support/json.h"

// A recorded trace, and the same link traced here.
typedef struct {
  const Step *step;
  const Totals *recorded;
  const Totals *repeated; // NULL if it timed out
  char *checksum;         // of what it wrote
} Repeat;

typedef struct {
  GArray *repeats;   // Repeat: one for each step that has a recorded trace, and one at least
  json_t *summary;   // the recorded summary.json, or NULL if there is none
  bool has_stand_in; // whether cursor repeated the trace of naive
  GArray *goals;     // Goal
  GString *verdicts; // each claim in plain words, and whether its goals were met
} Check;

// Where the user has not chosen, a check is no larger than the study that it checks: it takes those
// of the `installed` back ends that were recorded, and at most the recorded scale.
GArray *ListRecorded(const char *folder, GArray *installed);
double LimitScale(const Check *check, double scale);

Check *LoadRecorded(const char *folder, const Study *study, GError **error);

// The study may be smaller than the recorded one, and so much quicker. Then each step makes the
// recorded link too, once.
bool RepeatTraces(Check *check, const Study *study, GError **error);

// Fills in the goals and the verdicts.
void JudgeClaims(Check *check, const Study *study);

void AppendCheck(GString *out, const Study *study, const Check *check, bool colour);

#endif
