// What the measurements mean: speed-ups, Amdahl's ceilings, and where gprof is wrong.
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

// A function counts as fixed if it gains this much, which noise does not explain.
enum { FIXED_SPEED_UP = 4 };
#define LEAST_FIXED_SHARE 0.002

const char *const lookups[2] = {"FindRelocAtPos", "FindSymbolAtPos"};

static int CompareSelfTime(const void *left, const void *right) {
  return LargerTimeFirst((*(const Row *const *)left)->self_seconds,
                         (*(const Row *const *)right)->self_seconds);
}

static GPtrArray *RankFunctions(const Totals *totals) {
  GPtrArray *ranking = g_ptr_array_new();
  FOR_EACH (Row, row, totals->functions)
    if (!isnan(row->self_seconds))
      g_ptr_array_add(ranking, row);
  g_ptr_array_sort(ranking, CompareSelfTime);
  return ranking;
}

double InclusiveSeconds(const Totals *totals, const char *function) {
  if (totals == NULL)
    return NAN;
  const Row *row = FindFunction(totals, function);
  return row != NULL ? row->total_seconds : 0;
}

double InclusiveShare(const Totals *totals, const char *function) {
  return totals != NULL ? ShareOf(totals->profile, InclusiveSeconds(totals, function)) : NAN;
}

double LookupSeconds(const Totals *totals) {
  return InclusiveSeconds(totals, lookups[0]) + InclusiveSeconds(totals, lookups[1]);
}

static void ReadProfile(Step *step) {
  const Totals *totals = step->trace.totals;
  step->lookup_seconds = step->lookup_share = NAN;
  if (totals == NULL)
    return;

  step->lookup_seconds = LookupSeconds(totals);
  step->lookup_share = ShareOf(totals->profile, step->lookup_seconds);

  step->ranking = RankFunctions(totals);
  FOR_EACH (Row, row, totals->functions)
    step->hot_count += row->is_hot;
}

double SelfSeconds(const Totals *totals, const char *function) {
  const Row *row = FindFunction(totals, function);
  return row != NULL ? row->self_seconds : 0;
}

// A back end's author knows what it fixes. The study has to find that out from the new profile, but
// takes the shares, and so the prediction, from the previous one alone.
static void FindFixedFunctions(Step *step) {
  const Step *previous = step->previous;
  step->fixed_share = 0;
  for (guint i = 0; i < previous->ranking->len; i++) {
    Row *before = previous->ranking->pdata[i];
    double share = ShareOf(previous->trace.totals->profile, before->self_seconds);
    if (share >= LEAST_FIXED_SHARE &&
        SelfSeconds(step->trace.totals, before->name) * FIXED_SPEED_UP <= before->self_seconds) {
      g_ptr_array_add(step->fixed, before);
      step->fixed_share += share;
    }
  }
}

static void CompareSteps(Step *step, const Step *previous) {
  step->fixed_share = step->ceiling = step->gain = NAN;
  step->fixed = g_ptr_array_new();
  step->previous = previous;
  if (previous == NULL)
    return;
  if (step->trace.totals != NULL) {
    FindFixedFunctions(step);
    step->ceiling = 1 / MAX(0, 1 - step->fixed_share);
  }
  step->gain = previous->timing->time.median / step->timing->time.median;
  step->difference = CompareTimings(previous->timing, step->timing);
}

static double Gap(const Disagreement *disagreement) {
  return fabs(disagreement->gprof_share - disagreement->trace_share);
}

static int CompareGaps(const void *left, const void *right) {
  return LargerTimeFirst(Gap(left), Gap(right));
}

// Only functions that both profilers saw are compared: each build has some that the other lacks.
static GArray *FindDisagreements(const Study *study) {
  GArray *found = NEW_ARRAY(Disagreement);
  const Totals *trace = StepAt(study, 0)->trace.totals;
  const Totals *gprof = study->gprof.totals;
  if (trace == NULL || gprof == NULL)
    return found;
  FOR_EACH (Row, row, trace->functions) {
    if (FindFunction(trace, row->name) != row || FindFunction(gprof, row->name) == NULL)
      continue;
    Disagreement disagreement = {.function = row->name,
                                 .gprof_share = InclusiveShare(gprof, row->name),
                                 .trace_share = InclusiveShare(trace, row->name),
                                 .sample_share = InclusiveShare(study->sample.totals, row->name)};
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
  const Step *previous = NULL;
  FOR_EACH (Step, step, study->steps) {
    step->speed_up = StepAt(study, 0)->timing->time.median / step->timing->time.median;
    ReadProfile(step);
    CompareSteps(step, previous);
    if (step->trace.totals != NULL)
      previous = step;
  }
  study->disagreements = FindDisagreements(study);
  study->original = SumProfile(ParseProfile(profile_of_2008, strlen(profile_of_2008), NULL, NULL));
}
