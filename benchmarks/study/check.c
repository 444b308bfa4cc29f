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
static const Range share_of_lookups = {0.80, 0.95};

static const struct {
  const char *function;
  double rank; // at worst
} leaders[] = {
    {"FindRelocAtPos", 2}, {"FindSymbolAtPos", 2}, {"CutRange", 6}, {"ResolveLocation", 6}};

static const char *const indexed_back_ends[] = {"hash", "tree"};
#define LOOKUP_SPEED_UP 200

// gprof blames merging, and real stacks blame the sweeps.
#define ESTIMATED_SHARE_OF_MERGING 0.5
#define MEASURED_SHARE_OF_MERGING 0.15
#define MEASURED_SHARE_OF_SWEEPS 0.7

GHashTable *LoadRecorded(const char *folder, const GArray *back_ends, GError **error) {
  g_autoptr(GHashTable) recorded = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (Linker, linker, back_ends) {
    g_autofree char *path = g_strdup_printf("%s/%s.json", folder, linker->name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
      continue;
    Profile *profile = LoadProfile(path, NULL, error);
    if (profile == NULL)
      return NULL;
    g_hash_table_insert(recorded, g_strdup(linker->name), SumProfile(profile));
  }
  if (g_hash_table_size(recorded) > 0)
    return g_steal_pointer(&recorded);
  SetError(error, "%s: holds no profile of a back end, such as %s.json", folder,
           g_array_index(back_ends, Linker, 0).name);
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
  guint index;
  if (step->trace.totals == NULL ||
      !g_ptr_array_find(step->ranking, FindFunction(step->trace.totals, function), &index))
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
  AddGoal(goals, naive->lookup_share, share_of_lookups, "naive: share of the two lookups");
  for (size_t i = 0; i < G_N_ELEMENTS(leaders); i++)
    AddGoal(goals, RankOf(naive, leaders[i].function), AT_MOST(leaders[i].rank),
            "naive: rank of %s", leaders[i].function);
}

static void CheckCallers(GArray *goals, const Study *study, const Step *naive) {
  AddGoal(goals, InclusiveShare(study->gprof.totals, "MergeSections"),
          AT_LEAST(ESTIMATED_SHARE_OF_MERGING), "naive: share under MergeSections, by gprof");
  const Totals *measured[] = {naive->trace.totals, study->sample.totals};
  const char *modes[] = {"trace", "sample"};
  for (size_t i = 0; i < G_N_ELEMENTS(measured); i++) {
    AddGoal(goals, InclusiveShare(measured[i], "MergeSections"), AT_MOST(MEASURED_SHARE_OF_MERGING),
            "naive: share under MergeSections, by %s", modes[i]);
    AddGoal(goals, InclusiveShare(measured[i], "FixCode"), AT_LEAST(MEASURED_SHARE_OF_SWEEPS),
            "naive: share under FixCode, by %s", modes[i]);
  }
}

static void CheckLookups(GArray *goals, const Study *study, const Step *naive) {
  for (size_t i = 0; i < G_N_ELEMENTS(indexed_back_ends); i++)
    FOR_EACH (Step, step, study->steps)
      if (g_str_equal(step->name, indexed_back_ends[i]))
        AddGoal(goals, naive->lookup_seconds / step->lookup_seconds, AT_LEAST(LOOKUP_SPEED_UP),
                "%s: speed-up of the two lookups", step->name);
}

GArray *CheckStudy(const Study *study, GHashTable *recorded) {
  GArray *goals = NEW_ARRAY(Goal);
  FOR_EACH (Step, step, study->steps)
    if (g_hash_table_contains(recorded, step->name))
      CheckCalls(goals, step, g_hash_table_lookup(recorded, step->name));

  if (IsReplay(study) && study->request->scale == 1) {
    AddSpeedUpGoals(goals, study->trial);
    CheckLookups(goals, study, StepAt(study, 0));
    CheckLikeness(goals, study, StepAt(study, 0));
    CheckCallers(goals, study, StepAt(study, 0));
  }
  return goals;
}
