// Passes samples up the tree until a function keeps them, and then looks at each one's callers.
#include "profiles/growth/charges.h"

#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/support/arrays.h"

enum { MOST_CALLERS = 64 }; // that are looked at above a path

// A caller's part is split off if it gains on the rest by this many standard errors. With the
// smaller gain, more samples are wanted.
#define LEAST_GAIN 3.5
#define SUSPECT_GAIN 2

typedef struct {
  const Series *series;
  const Profile *tree;
  size_t largest;   // the index of the largest size
  Charge *charges;  // by FunctionId, and one more
  bool *is_helper;  // by FunctionId
  Counts *gathered; // by PathId: its own samples, and those that were passed up to it
  bool *keeps;      // by PathId: whether they stay there
} Ledger;

static bool IsInLibrary(const Function *function) {
  static const char *const prefixes[] = {"libc.so",      "libm.so",     "libpthread.so", "ld-linux",
                                         "libstdc++.so", "libgcc_s.so", "libatpos",      "[vdso]"};
  for (size_t i = 0; function->object != NULL && i < G_N_ELEMENTS(prefixes); i++)
    if (g_str_has_prefix(function->object, prefixes[i]))
      return true;
  return function->module != NULL && strstr(function->module, "/include/c++/") != NULL;
}

// A function's host is the one into which it is inlined.
static void FindHelpers(const Profile *tree, bool *is_helper) {
  g_autofree FunctionId *path_hosts = NEW_ZEROED(FunctionId, tree->paths->len);
  g_autofree FunctionId *hosts = NEW_ZEROED(FunctionId, tree->functions->len);
  for (FunctionId id = 0; id < tree->functions->len; id++) {
    is_helper[id] = IsInLibrary(FunctionAt(tree, id));
    hosts[id] = NO_FUNCTION;
  }
  for (PathId id = 0; id < tree->paths->len; id++) {
    const CallPath *path = PathAt(tree, id);
    bool has_host = path->is_inlined && path->parent != NO_PATH;
    path_hosts[id] = has_host ? path_hosts[path->parent] : path->function;
    if (!has_host)
      continue;
    FunctionId *host = &hosts[path->function];
    is_helper[path->function] |= *host != NO_FUNCTION && *host != path_hosts[id];
    *host = path_hosts[id];
  }
}

static const PathCounts *CountsOf(const Ledger *ledger, PathId path) {
  return &g_array_index(ledger->series->counts, PathCounts, path);
}

static bool ReachesAtSomeSize(const Counts *samples, double least) {
  for (size_t size = 0; size < MOST_SIZES; size++)
    if (samples->at[size] >= least)
      return true;
  return false;
}

// A function keeps a path's samples if there are enough of them, or if the pass before this one
// gave it enough on all its paths together.
static void PassSamplesUp(Ledger *ledger, double least) {
  guint function_count = ledger->tree->functions->len;
  g_autofree bool *had_enough = NEW_ZEROED(bool, function_count + 1);
  for (FunctionId id = 0; id <= function_count; id++) {
    had_enough[id] = ReachesAtSomeSize(&ledger->charges[id].own.samples, least);
    ledger->charges[id].own.samples = (Counts){0};
  }
  for (PathId id = 0; id < ledger->tree->paths->len; id++)
    ledger->gathered[id] = CountsOf(ledger, id)->samples;

  for (PathId id = ledger->tree->paths->len; id-- > 0;) {
    const CallPath *path = PathAt(ledger->tree, id);
    ledger->keeps[id] =
        !ledger->is_helper[path->function] &&
        (had_enough[path->function] || ReachesAtSomeSize(&ledger->gathered[id], least));
    Counts *next = ledger->keeps[id]         ? &ledger->charges[path->function].own.samples
                   : path->parent != NO_PATH ? &ledger->gathered[path->parent]
                                             : &ledger->charges[function_count].own.samples;
    AddCountsTo(next, &ledger->gathered[id]);
  }
}

// What lies on one function's paths, by some other function that is next to them.
typedef struct {
  FunctionId function;
  PathCounts counts;
  double direct_samples; // of the largest size, where no third function stands between the two
  PathId last_path;      // that was added
} Neighbour;

static Neighbour *FindNeighbour(GArray *neighbours, FunctionId function) {
  FOR_EACH (Neighbour, neighbour, neighbours)
    if (neighbour->function == function)
      return neighbour;
  Neighbour first = {.function = function, .last_path = NO_PATH};
  g_array_append_val(neighbours, first);
  return &g_array_index(neighbours, Neighbour, neighbours->len - 1);
}

static void AddToCallers(const Ledger *ledger, PathId path, GArray *callers) {
  Counts samples = ledger->keeps[path] ? ledger->gathered[path] : (Counts){0};
  FunctionId function = PathAt(ledger->tree, path)->function;
  bool is_direct = true;
  PathId above = PathAt(ledger->tree, path)->parent;
  for (int depth = 0; above != NO_PATH && depth < MOST_CALLERS; depth++) {
    FunctionId id = PathAt(ledger->tree, above)->function;
    above = PathAt(ledger->tree, above)->parent;
    if (id == function || ledger->is_helper[id])
      continue;
    Neighbour *caller = FindNeighbour(callers, id);
    if (caller->last_path == path)
      continue;
    caller->last_path = path;
    AddCountsTo(&caller->counts.samples, &samples);
    AddCountsTo(&caller->counts.calls, &CountsOf(ledger, path)->calls);
    caller->direct_samples += is_direct ? samples.at[ledger->largest] : 0;
    is_direct = false;
  }
}

// By how many standard errors `part` has more of `whole` at larger sizes. This is Cochran and
// Armitage's test for a trend in proportions.
static double MeasureGainOnWhole(const Series *series, const Counts *part, const Counts *whole) {
  double share = SumOfCounts(part) / SumOfCounts(whole);
  double centre = 0;
  for (size_t size = 0; size < series->size_count; size++)
    centre += log(series->sizes[size]) * whole->at[size] / SumOfCounts(whole);
  double trend = 0;
  double variance = 0;
  for (size_t size = 0; size < series->size_count; size++) {
    double distance = log(series->sizes[size]) - centre;
    trend += distance * part->at[size];
    variance += distance * distance * whole->at[size] * share * (1 - share);
  }
  const double rounding = 1e-6;
  return variance > rounding ? trend / sqrt(variance) : 0;
}

// Of callers with the same samples, the innermost comes first in `callers`, and is chosen.
static void ChooseCaller(const Ledger *ledger, Charge *charge, const GArray *callers) {
  double most_samples = 0;
  double most_gain = LEAST_GAIN;
  FOR_EACH (Neighbour, caller, callers) {
    double gain = MeasureGainOnWhole(ledger->series, &caller->counts.samples, &charge->own.samples);
    charge->may_split |= gain > SUSPECT_GAIN;
    if (gain > most_gain) {
      most_gain = gain;
      charge->is_split = true;
      charge->caller = caller->function;
      charge->under_caller = caller->counts;
    } else if (!charge->is_split && caller->direct_samples > most_samples) {
      most_samples = caller->direct_samples;
      charge->caller = caller->function;
    }
  }
}

static void FindCallerAndCallee(const Ledger *ledger, Charge *charge) {
  g_autoptr(GArray) callers = NEW_GARRAY(Neighbour);
  g_autoptr(GArray) callees = NEW_GARRAY(Neighbour);
  for (PathId id = 0; id < ledger->tree->paths->len; id++) {
    const CallPath *path = PathAt(ledger->tree, id);
    if (path->function == charge->function)
      AddToCallers(ledger, id, callers);
    else if (path->parent != NO_PATH &&
             PathAt(ledger->tree, path->parent)->function == charge->function &&
             IsInLibrary(FunctionAt(ledger->tree, path->function)))
      FindNeighbour(callees, path->function)->direct_samples +=
          ledger->gathered[id].at[ledger->largest];
  }
  ChooseCaller(ledger, charge, callers);
  FOR_EACH (Neighbour, callee, callees)
    if (callee->direct_samples > charge->own.samples.at[ledger->largest] / 2)
      charge->callee = callee->function;
}

// The tree has no times of its own, so it lends their place to each size's samples in turn.
static void SumWithCallees(const Ledger *ledger) {
  const Profile *tree = ledger->tree;
  g_autofree FunctionId *functions = NEW_ZEROED(FunctionId, tree->paths->len);
  for (size_t size = 0; size <= ledger->largest; size++) {
    for (PathId id = 0; id < tree->paths->len; id++) {
      functions[id] = PathAt(tree, id)->function;
      PathAt(tree, id)->self_seconds = CountsOf(ledger, id)->samples.at[size];
    }
    g_autofree double *sums = SumTimeOnStack(tree, functions, tree->functions->len);
    for (FunctionId id = 0; id < tree->functions->len; id++)
      ledger->charges[id].with_callees.at[size] = sums[id];
  }
}

GArray *ChargeSamples(const Series *series, double least_samples) {
  const Profile *tree = series->tree;
  guint function_count = tree->functions->len;
  g_autofree Charge *charges = NEW_ZEROED(Charge, function_count + 1);
  g_autofree bool *is_helper = NEW_ZEROED(bool, function_count + 1);
  g_autofree Counts *gathered = NEW_ZEROED(Counts, tree->paths->len);
  g_autofree bool *keeps = NEW_ZEROED(bool, tree->paths->len);
  Ledger ledger = {series, tree, LargestIndex(series), charges, is_helper, gathered, keeps};
  for (FunctionId id = 0; id <= function_count; id++) {
    charges[id].function = id < function_count ? id : NO_FUNCTION;
    charges[id].caller = charges[id].callee = NO_FUNCTION;
  }
  for (PathId id = 0; id < tree->paths->len; id++)
    AddCountsTo(&charges[PathAt(tree, id)->function].own.calls, &CountsOf(&ledger, id)->calls);
  FindHelpers(tree, is_helper);
  PassSamplesUp(&ledger, 0);
  PassSamplesUp(&ledger, least_samples);
  SumWithCallees(&ledger);

  GArray *result = NEW_GARRAY(Charge);
  for (FunctionId id = 0; id <= function_count; id++) {
    if (id < function_count && SumOfCounts(&charges[id].own.samples) > 0)
      FindCallerAndCallee(&ledger, &charges[id]);
    if (!is_helper[id])
      g_array_append_val(result, charges[id]);
  }
  return result;
}
