// The claims that docs/case-study.md rests on, as goals.
#include "benchmarks/study/check.h"

#include <math.h>

#include "profiles/analysis/diff.h"
#include "profiles/import/load.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

static const char *const calibrated_functions[] = {
    "FindRelocAtPos", "FindSymbolAtPos", "FindSegmentAtPos",
    "CutRange",       "ResolveLocation", "AdjustLocationForRangeCut",
    "MergeSections",  "M68kFixReloc",    "IsBinaryDataRange",
    "InsertReloc",    "InsertSymbol",
};
static const Range calls_beside_2008 = {0.85, 1.15};
static const Range share_of_a_lookup = {0.30, 0.60};

static const struct {
  const char *function;
  double rank; // at worst
} leaders[] = {
    {"FindRelocAtPos", 2}, {"FindSymbolAtPos", 2}, {"CutRange", 6}, {"ResolveLocation", 6}};

// gprof blames merging, and real stacks blame the sweeps.
#define ESTIMATED_SHARE_OF_MERGING 0.5
#define MEASURED_SHARE_OF_MERGING 0.15
#define MEASURED_SHARE_OF_SWEEPS 0.7

GHashTable *LoadRecorded(const char *folder, const Study *study, GError **error) {
  g_autoptr(GHashTable) recorded = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (Step, step, study->steps) {
    g_autofree char *path = g_strdup_printf("%s/%s.json", folder, step->name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
      continue;
    Profile *profile = LoadProfile(path, NULL, error);
    if (profile == NULL)
      return NULL;
    g_hash_table_insert(recorded, g_strdup(step->name), SumProfile(profile));
  }
  if (g_hash_table_size(recorded) > 0)
    return g_steal_pointer(&recorded);
  SetError(error, "%s: holds no profile of a back end, such as %s.json", folder,
           Baseline(study)->name);
  return NULL;
}

static uint64_t CallsOf(const Row *row) {
  return row != NULL ? row->calls : 0;
}

static void CheckCalls(GArray *goals, const Step *step, const Totals *recorded) {
  double differing = NAN;
  const char *example = NULL;
  if (step->trace.totals != NULL) {
    differing = 0;
    g_autoptr(GArray) changes = DiffProfiles(recorded, step->trace.totals);
    FOR_EACH (Change, change, changes) {
      if (CallsOf(change->before) != CallsOf(change->after) && differing++ == 0)
        example = change->name;
    }
  }
  g_autofree char *hint = example != NULL ? g_strdup_printf(" (%s)", example) : g_strdup("");
  AddGoal(goals, differing, AT_MOST(0), "%s: call counts unlike the recorded%s", step->name, hint);
}

static double CountCalls(const Totals *totals, const char *function) {
  return totals != NULL ? (double)CallsOf(FindFunction(totals, function)) : NAN;
}

static double RankOf(const Step *step, const char *function) {
  const Totals *trace = step->trace.totals;
  g_autoptr(GPtrArray) ranking = RankFunctions(trace);
  guint index;
  if (trace == NULL || !g_ptr_array_find(ranking, FindFunction(trace, function), &index))
    return NAN;
  return index + 1;
}

static void CheckLikeness(GArray *goals, const Study *study, const Step *naive) {
  for (size_t i = 0; i < G_N_ELEMENTS(calibrated_functions); i++) {
    const char *function = calibrated_functions[i];
    AddGoal(goals,
            CountCalls(naive->trace.totals, function) / CountCalls(study->original, function),
            calls_beside_2008, "naive: calls of %s, over 2008's", function);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(lookups); i++)
    AddGoal(goals, InclusiveShare(naive->totals, lookups[i]), share_of_a_lookup,
            "naive: share of %s", lookups[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(leaders); i++)
    AddGoal(goals, RankOf(naive, leaders[i].function), AT_MOST(leaders[i].rank),
            "naive: rank of %s", leaders[i].function);
}

static void CheckCallers(GArray *goals, const Study *study, const Step *naive) {
  AddGoal(goals, InclusiveShare(study->gprof.totals, "MergeSections"),
          AT_LEAST(ESTIMATED_SHARE_OF_MERGING), "naive: share under MergeSections, by gprof");
  const Totals *measured[] = {naive->trace.totals, naive->totals};
  const char *modes[] = {"trace", "sample"};
  for (size_t i = 0; i < G_N_ELEMENTS(measured); i++) {
    AddGoal(goals, InclusiveShare(measured[i], "MergeSections"), AT_MOST(MEASURED_SHARE_OF_MERGING),
            "naive: share under MergeSections, by %s", modes[i]);
    AddGoal(goals, InclusiveShare(measured[i], "FixCode"), AT_LEAST(MEASURED_SHARE_OF_SWEEPS),
            "naive: share under FixCode, by %s", modes[i]);
  }
}

// Different bytes have stopped the study before this. A link that timed out wrote none.
static void CheckOutputs(GArray *goals, const Study *study) {
  double count = 0;
  FOR_EACH (Contender, contender, study->contenders)
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
      count += FindMeasured(study->trial, contender->under[schedule].name) != NULL;
  AddGoal(goals, count, AT_LEAST(study->contenders->len * SCHEDULE_COUNT),
          "pairs of back end and schedule that wrote the one output");
}

GArray *CheckStudy(const Study *study, GHashTable *recorded) {
  GArray *goals = NEW_GARRAY(Goal);
  FOR_EACH (Step, step, study->steps)
    if (g_hash_table_contains(recorded, step->name))
      CheckCalls(goals, step, g_hash_table_lookup(recorded, step->name));
  CheckOutputs(goals, study);

  if (IsReplay(study) && study->request->scale == 1) {
    AddSpeedUpGoals(goals, study->trial);
    CheckLikeness(goals, study, Baseline(study));
    CheckCallers(goals, study, Baseline(study));
  }
  return goals;
}
