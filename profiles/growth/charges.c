// Passes samples up the tree of paths, and instructions up the calls, until a function keeps them.
#include "profiles/growth/charges.h"

#include <math.h>

#include "profiles/support/arrays.h"

enum { MOST_CALLERS = 16 };  // that are looked at above a path
enum { MOST_CALLS_UP = 64 }; // that instructions are passed

typedef struct {
  const Series *series;
  const Profile *tree;
  FunctionId other; // the place of the last charge
  double least_samples;
  Charge *charges;
  bool *is_helper; // by FunctionId
  Costs *gathered; // by PathId: its own samples, and those that were passed up to it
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

static bool ReachesAtSomeSize(const BySize *samples, double least) {
  for (size_t size = 0; size < MOST_SIZES; size++)
    if (samples->at[size] >= least)
      return true;
  return false;
}

// A function keeps a path's samples if there are enough of them, or if the pass before this one
// gave it enough on all its paths together.
static void PassSamplesUp(Ledger *ledger, double least) {
  g_autofree bool *had_enough = NEW_ZEROED(bool, ledger->other + 1);
  for (FunctionId id = 0; id <= ledger->other; id++) {
    had_enough[id] = ReachesAtSomeSize(&ledger->charges[id].costs.samples, least);
    ledger->charges[id] = (Charge){.caller = NO_FUNCTION, .callee = NO_FUNCTION};
  }
  for (PathId id = 0; id < ledger->tree->paths->len; id++)
    ledger->gathered[id] = *CostsAt(ledger->series, id);

  for (PathId id = ledger->tree->paths->len; id-- > 0;) {
    const CallPath *path = PathAt(ledger->tree, id);
    const Costs *costs = &ledger->gathered[id];
    bool keeps = !ledger->is_helper[path->function] &&
                 (had_enough[path->function] || ReachesAtSomeSize(&costs->samples, least));
    Costs *next = keeps                     ? &ledger->charges[path->function].costs
                  : path->parent != NO_PATH ? &ledger->gathered[path->parent]
                                            : &ledger->charges[ledger->other].costs;
    AddBySize(&next->samples, &costs->samples);
    AddBySize(&next->kernel_samples, &costs->kernel_samples);
    AddBySize(&ledger->charges[path->function].costs.calls, &costs->calls);
  }
}

static bool KeepsCosts(const Ledger *ledger, FunctionId id) {
  return SumOfSizes(&ledger->charges[id].costs.samples) > 0;
}

// Whether the part of a function under one caller may be over the limit, though the whole is not. A
// linear whole with a rest that falls behind is only work that moves, as to a second thread.
static bool HidesGrowth(const Series *series, const BySize *whole, const BySize *part,
                        double limit) {
  const double nearly = 0.2;
  BySize rest = {0};
  for (size_t size = 0; size < series->size_count; size++)
    rest.at[size] = fmax(whole->at[size] - part->at[size], 0);
  if (SumOfSizes(&rest) < SumOfSizes(part) / 2)
    return false;
  Guess of_whole = FitTimes(series, whole).exponent;
  Guess of_part = FitTimes(series, part).exponent;
  return of_whole.value <= limit && of_part.value > limit && of_part.low > of_whole.value &&
         !(fabs(of_whole.value - 1) < nearly &&
           FitTimes(series, &rest).exponent.value < 1 - nearly);
}

// The samples that one function shares with another.
typedef struct {
  double as_caller, as_callee; // a direct one, at the largest size
  BySize under;                // with the other anywhere above it
  PathId last_path;            // that was added
} Neighbour;

// Finds a function's caller and callee. True if it turns out to be a helper.
static bool LookAtNeighbours(Ledger *ledger, FunctionId function, double limit) {
  Charge *charge = &ledger->charges[function];
  size_t largest = LargestIndex(ledger->series);
  g_autofree Neighbour *neighbours = NEW_ZEROED(Neighbour, ledger->other);
  for (PathId id = 0; id < ledger->tree->paths->len; id++) {
    FunctionId own = PathAt(ledger->tree, id)->function;
    PathId above = PathAt(ledger->tree, id)->parent;
    const BySize *samples = &ledger->gathered[id].samples;
    if (above != NO_PATH && PathAt(ledger->tree, above)->function == function &&
        ledger->is_helper[own])
      neighbours[own].as_callee += samples->at[largest];
    for (int depth = 0; own == function && above != NO_PATH && depth < MOST_CALLERS;
         above = PathAt(ledger->tree, above)->parent) {
      FunctionId caller = PathAt(ledger->tree, above)->function;
      if (caller == function || ledger->is_helper[caller] || neighbours[caller].last_path == id)
        continue;
      neighbours[caller].last_path = id;
      neighbours[caller].as_caller += depth++ == 0 ? samples->at[largest] : 0;
      AddBySize(&neighbours[caller].under, samples);
    }
  }
  double most = 0;
  for (FunctionId id = 0; id < ledger->other; id++) {
    charge->caller = neighbours[id].as_caller > most ? id : charge->caller;
    most = fmax(most, neighbours[id].as_caller);
    if (neighbours[id].as_callee > charge->costs.samples.at[largest] / 2)
      charge->callee = id;
    if (neighbours[id].under.at[largest] >= ledger->least_samples)
      ledger->is_helper[function] |=
          HidesGrowth(ledger->series, &charge->costs.samples, &neighbours[id].under, limit);
  }
  return ledger->is_helper[function];
}

// Gives instructions to the innermost function of a path that keeps its costs. If there is none,
// they wait with the outermost for its callers.
static void Give(const Ledger *ledger, PathId id, size_t size, double amount, double *waiting) {
  const CallPath *path = PathAt(ledger->tree, id);
  while (!KeepsCosts(ledger, path->function) && path->parent != NO_PATH)
    path = PathAt(ledger->tree, path->parent);
  *(KeepsCosts(ledger, path->function)
        ? &ledger->charges[path->function].costs.instructions.at[size]
        : &waiting[path->function]) += amount;
}

// What waits with a function is shared among the calls to it, by what each of them cost.
static void PassInstructionsUp(const Ledger *ledger, size_t size) {
  g_autofree double *waiting = NEW_ZEROED(double, ledger->other);
  g_autofree double *called = NEW_ZEROED(double, ledger->other);
  g_autoptr(GArray) calls = NEW_GARRAY(CallSite);
  for (PathId id = 0; id < ledger->tree->paths->len; id++)
    Give(ledger, id, size, CostsAt(ledger->series, id)->instructions.at[size], waiting);
  FOR_EACH (CallSite, call, ledger->series->call_sites)
    if (call->size == size) {
      called[call->callee] += call->instructions;
      g_array_append_val(calls, *call);
    }
  for (int step = 0; step < MOST_CALLS_UP; step++) {
    g_autofree double *passed = g_memdup2(waiting, ledger->other * sizeof *waiting);
    for (FunctionId id = 0; id < ledger->other; id++)
      waiting[id] = called[id] > 0 ? 0 : waiting[id];
    FOR_EACH (CallSite, call, calls)
      if (passed[call->callee] * call->instructions > 0)
        Give(ledger, call->from, size,
             passed[call->callee] * call->instructions / called[call->callee], waiting);
  }
  for (FunctionId id = 0; id < ledger->other; id++)
    ledger->charges[ledger->other].costs.instructions.at[size] += waiting[id];
}

Charge *ChargeCosts(const Series *series, double least_samples, double limit) {
  FunctionId other = series->tree->functions->len;
  g_autofree bool *is_helper = NEW_ZEROED(bool, other);
  g_autofree Costs *gathered = NEW_ZEROED(Costs, series->tree->paths->len);
  Ledger ledger = {series,    series->tree, other, least_samples, NEW_ZEROED(Charge, other + 1),
                   is_helper, gathered};
  FindHelpers(series->tree, is_helper);
  for (bool has_new_helper = true; has_new_helper;) {
    PassSamplesUp(&ledger, 0);
    PassSamplesUp(&ledger, least_samples);
    has_new_helper = false;
    for (FunctionId id = 0; id < other; id++)
      has_new_helper |= KeepsCosts(&ledger, id) && LookAtNeighbours(&ledger, id, limit);
  }
  for (size_t size = 0; size < series->counted_sizes; size++)
    PassInstructionsUp(&ledger, size);
  return ledger.charges;
}
