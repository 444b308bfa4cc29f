// What the measurements mean: gains, and where gprof is wrong.
#include <math.h>
#include <string.h>

#include "benchmarks/study/study.h"
#include "profiles/analysis/order.h"
#include "profiles/import/load.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"

EMBED_FILE(profile_of_2008, "profiles/recorded/2008.txt");

// A gap far below the widest would only draw the eye from it.
enum { MOST_DISAGREEMENTS = 5 };
#define LEAST_PART_OF_WIDEST_GAP (1.0 / 3)

const Operation operations[OPERATION_COUNT] = {
    [QUESTION_LOOKUP] = {"lookup", {"FindRelocAtPos", "FindSymbolAtPos"}},
    [QUESTION_POSITION] = {"position", {"GetRelocPosition", "GetTargetPosition"}},
    [QUESTION_CUT] = {"cut", {"CutRange"}},
    [OPERATION_INSERTION] = {"insertion", {"InsertReloc", "InsertSymbol"}},
    [OPERATION_JOIN] = {"join", {"JoinSections"}},
    [OPERATION_SEGMENT] = {"segment search", {"FindSegmentAtPos"}},
    [OPERATION_NAME] = {"name", {"ResolveLocation", "DefineName"}},
};

static int CompareSelfTime(const void *left, const void *right) {
  const Row *first = *(const Row *const *)left;
  const Row *second = *(const Row *const *)right;
  return first->is_hot != second->is_hot
             ? second->is_hot - first->is_hot
             : LargerTimeFirst(first->self_seconds, second->self_seconds);
}

GPtrArray *RankFunctions(const Totals *totals) {
  GPtrArray *ranking = g_ptr_array_new();
  if (totals == NULL)
    return ranking;
  FOR_EACH (Row, row, totals->functions)
    if (row->self_seconds > 0)
      g_ptr_array_add(ranking, row);
  g_ptr_array_sort(ranking, CompareSelfTime);
  return ranking;
}

static double InclusiveSeconds(const Totals *totals, const char *function) {
  if (totals == NULL)
    return NAN;
  const Row *row = FindFunction(totals, function);
  return row != NULL ? row->total_seconds : 0;
}

double InclusiveShare(const Totals *totals, const char *function) {
  return totals != NULL ? ShareOf(totals->profile, InclusiveSeconds(totals, function)) : NAN;
}

double LookupSeconds(const Totals *totals) {
  return InclusiveSeconds(totals, LOOKUPS[0]) + InclusiveSeconds(totals, LOOKUPS[1]);
}

double LookupShare(const Totals *totals) {
  return InclusiveShare(totals, LOOKUPS[0]) + InclusiveShare(totals, LOOKUPS[1]);
}

Gain CompareLinkers(const Study *study, const Linker *before, const Linker *after) {
  return CompareTimings(FindTiming(study->trial, before->name),
                        FindTiming(study->trial, after->name));
}

const Step *BestStep(const Study *study) {
  const Step *best = NULL;
  FOR_EACH (Step, step, study->steps) {
    bool qualifies = step == Baseline(study) || step->speed_up.difference == DIFFERENCE_UNTESTED ||
                     IsFaster(step->speed_up);
    if (IsMeasured(step) && qualifies &&
        (best == NULL || (best == Baseline(study) && IsFaster(step->speed_up)) ||
         step->timing->time.median < best->timing->time.median))
      best = step;
  }
  return best;
}

static void CompareStep(const Study *study, Step *step) {
  const Step *previous = FindStep(study, step->builds_on);
  // A step that timed out is as good as left out.
  for (; previous != NULL && !IsMeasured(previous);
       previous = FindStep(study, previous->builds_on)) {
    AddFixedFunctions(step, previous->fixed_functions);
    step->is_offshoot |= previous->is_offshoot;
  }
  step->previous = previous;
  step->gain = WasRunTogether(step)
                   ? step->together
                   : CompareTimings(previous != NULL ? previous->timing : NULL, step->timing);
  step->speed_up = previous == Baseline(study)
                       ? step->gain
                       : CompareTimings(Baseline(study)->timing, step->timing);
  step->prediction = PredictStep(step);
}

static double Gap(const Disagreement *disagreement) {
  return fabs(disagreement->gprof_share - disagreement->trace_share);
}

static int CompareGaps(const void *left, const void *right) {
  return LargerTimeFirst(Gap(left), Gap(right));
}

// Only functions that both profilers saw are compared: each build has some that the other lacks.
static GArray *FindDisagreements(const Study *study) {
  GArray *found = NEW_GARRAY(Disagreement);
  const Totals *trace = Baseline(study)->trace;
  const Totals *gprof = study->gprof;
  if (trace == NULL || gprof == NULL)
    return found;
  FOR_EACH (Row, row, trace->functions) {
    if (FindFunction(trace, row->name) != row || FindFunction(gprof, row->name) == NULL)
      continue;
    Disagreement disagreement = {.function = row->name,
                                 .gprof_share = InclusiveShare(gprof, row->name),
                                 .trace_share = InclusiveShare(trace, row->name),
                                 .sample_share =
                                     InclusiveShare(Baseline(study)->totals, row->name)};
    if (Gap(&disagreement) >= SMALLEST_DISAGREEMENT)
      g_array_append_val(found, disagreement);
  }
  g_array_sort(found, CompareGaps);
  const Disagreement *widest = (const Disagreement *)found->data;
  guint kept = MIN(found->len, MOST_DISAGREEMENTS);
  while (kept > 0 && Gap(&widest[kept - 1]) < LEAST_PART_OF_WIDEST_GAP * Gap(widest))
    kept--;
  return g_array_set_size(found, kept);
}

void DrawConclusions(Study *study) {
  FOR_EACH (Step, step, study->steps)
    CompareStep(study, step);
  FOR_EACH (Step, step, study->thread_steps)
    CompareStep(study, step);
  study->disagreements = FindDisagreements(study);
  study->original = SumProfile(ParseProfile(profile_of_2008, strlen(profile_of_2008), NULL, NULL));
}
