// Passes costs up the calls until a function keeps them.
#include "profiles/growth/charges.h"

#include <math.h>

#include "profiles/analysis/library.h"
#include "profiles/support/arrays.h"

enum { MOST_CALLS_UP = 64 }; // that a cost is passed

// The instructions or the samples, by function.
typedef struct {
  GArray *links;        // CallLink, each with a caller
  BySize *own, *called; // by FunctionId; the second is the sum of the links to it
  size_t largest;       // the last size that it has
  double least;         // that a function needs there
} Graph;

typedef struct {
  const Series *series;
  FunctionId other;        // the place of the last charge
  bool *is_helper, *keeps; // by FunctionId
} Ledger;

static Graph OpenGraph(const Ledger *ledger, GHashTable *links, size_t largest,
                       double least_share) {
  Graph graph = {NEW_GARRAY(CallLink), NEW_ZEROED(BySize, ledger->other),
                 NEW_ZEROED(BySize, ledger->other), largest, 0};
  GHashTableIter iterator;
  g_hash_table_iter_init(&iterator, links);
  for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);) {
    const CallLink *link = key;
    if (link->caller == NO_FUNCTION) {
      graph.own[link->callee] = link->cost;
      graph.least += least_share * link->cost.at[largest];
    } else {
      AddBySize(&graph.called[link->callee], &link->cost);
      g_array_append_val(graph.links, *link);
    }
  }
  return graph;
}

static void ClearGraph(Graph *graph) {
  g_array_unref(graph->links);
  g_free(graph->own);
  g_free(graph->called);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Graph, ClearGraph)

// A function's host is the one into which it is inlined.
static void FindHelpers(const Profile *tree, bool *is_helper) {
  g_autofree FunctionId *path_hosts = NEW_ZEROED(FunctionId, tree->paths->len);
  g_autofree FunctionId *hosts = NEW_ZEROED(FunctionId, tree->functions->len);
  for (FunctionId id = 0; id < tree->functions->len; id++) {
    is_helper[id] = IsLibraryFunction(FunctionAt(tree, id)) ||
                    g_str_equal(FunctionAt(tree, id)->symbol, "_start");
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

static bool IsCounted(const Series *series) {
  return series->counted_sizes >= LEAST_SIZES;
}

// For counts, the mean slope: a curve would give a mixture the exponent of its steepest part.
static Guess FitExponent(const Series *series, const BySize *cost) {
  if (!IsCounted(series))
    return FitTimes(series, cost).exponent;
  size_t last = series->counted_sizes - 1;
  double slope =
      log(cost->at[last] / cost->at[last - 2]) / log(series->sizes[last] / series->sizes[last - 2]);
  return isfinite(slope) ? (Guess){slope, slope, slope} : (Guess){NAN, NAN, NAN};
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
  Guess of_whole = FitExponent(series, whole);
  Guess of_part = FitExponent(series, part);
  return of_whole.value <= limit && of_part.value > limit && of_part.low > of_whole.value &&
         !(fabs(of_whole.value - 1) < nearly && FitExponent(series, &rest).value < 1 - nearly);
}

// What such a function calls hides the same growth.
static void FindHiders(const Ledger *ledger, const Graph *graph, double limit) {
  g_autofree bool *hides = NEW_ZEROED(bool, ledger->other);
  for (bool has_found = true; has_found;) {
    has_found = false;
    FOR_EACH (CallLink, link, graph->links) {
      const BySize *whole = &graph->called[link->callee];
      if (hides[link->callee] || link->cost.at[graph->largest] < graph->least)
        continue;
      hides[link->callee] = hides[link->caller]
                                ? FitExponent(ledger->series, whole).value <= limit
                                : !ledger->is_helper[link->callee] &&
                                      HidesGrowth(ledger->series, whole, &link->cost, limit);
      ledger->is_helper[link->callee] |= hides[link->callee];
      has_found |= hides[link->callee];
    }
  }
}

// Gives what each function keeps at one size. What it does not keep is shared among the calls to
// it, by what each of them cost. One through which `least` passes keeps its costs from then on.
static double *PassUp(const Ledger *ledger, const Graph *graph, const BySize *own, size_t size,
                      double least) {
  size_t known = MIN(size, graph->largest);
  double *kept = NEW_ZEROED(double, ledger->other + 1);
  g_autofree double *passed = NEW_ZEROED(double, ledger->other);
  g_autofree double *arriving = NEW_ZEROED(double, ledger->other);
  g_autofree double *leaving = NEW_ZEROED(double, ledger->other);
  for (FunctionId id = 0; id < ledger->other; id++)
    arriving[id] = own[id].at[size];
  for (int step = 0; step <= MOST_CALLS_UP; step++) {
    for (FunctionId id = 0; id < ledger->other; id++) {
      passed[id] += arriving[id];
      ledger->keeps[id] |= !ledger->is_helper[id] && passed[id] >= least;
      bool goes_on = !ledger->keeps[id] && graph->called[id].at[known] > 0 && step < MOST_CALLS_UP;
      leaving[id] = goes_on ? arriving[id] / graph->called[id].at[known] : 0;
      kept[ledger->keeps[id] ? id : ledger->other] += goes_on ? 0 : arriving[id];
      arriving[id] = 0;
    }
    FOR_EACH (CallLink, link, graph->links)
      arriving[link->caller] += leaving[link->callee] * link->cost.at[known];
  }
  return kept;
}

// A tail call takes its caller off the stack, so a stack can show a call that was never made.
static bool HasLostCaller(const Ledger *ledger, const Graph *counts, const CallPath *path) {
  CallLink link = {PathAt(ledger->series->tree, path->parent)->function, .callee = path->function};
  return link.caller != link.callee && counts->called[link.callee].at[counts->largest] > 0 &&
         !g_hash_table_contains(ledger->series->instructions, &link);
}

// A sample goes up its own stack. From a lost caller on, it goes as the instructions do.
static void ChargeSamples(const Ledger *ledger, const Graph *counts, Charge *charges) {
  const Profile *tree = ledger->series->tree;
  g_autofree FunctionId *stops = NEW_ZEROED(FunctionId, tree->paths->len);
  g_autofree BySize *samples = NEW_ZEROED(BySize, ledger->other);
  g_autofree BySize *kernel = NEW_ZEROED(BySize, ledger->other);
  for (PathId id = 0; id < tree->paths->len; id++) {
    const CallPath *path = PathAt(tree, id);
    const Costs *costs = CostsAt(ledger->series, id);
    bool goes_on = !ledger->keeps[path->function] && path->parent != NO_PATH &&
                   !HasLostCaller(ledger, counts, path);
    stops[id] = goes_on ? stops[path->parent] : path->function;
    AddBySize(&samples[stops[id]], &costs->samples);
    AddBySize(&kernel[stops[id]], &costs->kernel_samples);
    AddBySize(&charges[path->function].costs.calls, &costs->calls);
  }
  for (size_t size = 0; size < ledger->series->size_count; size++) {
    g_autofree double *kept = PassUp(ledger, counts, samples, size, INFINITY);
    g_autofree double *in_kernel = PassUp(ledger, counts, kernel, size, INFINITY);
    for (FunctionId id = 0; id <= ledger->other; id++) {
      charges[id].costs.samples.at[size] = kept[id];
      charges[id].costs.kernel_samples.at[size] = in_kernel[id];
    }
  }
}

// A caller that is a helper stands for its own.
static void NameNeighbours(const Ledger *ledger, const Graph *graph, Charge *charges) {
  g_autofree double *most = NEW_ZEROED(double, ledger->other);
  FOR_EACH (CallLink, link, graph->links) {
    double cost = link->cost.at[graph->largest];
    const Charge *caller = &charges[link->caller];
    const BySize *charged =
        IsCounted(ledger->series) ? &caller->instructions : &caller->costs.samples;
    if (cost > most[link->callee])
      charges[link->callee].caller = link->caller;
    most[link->callee] = fmax(most[link->callee], cost);
    if (ledger->is_helper[link->callee] && cost > charged->at[graph->largest] / 2 &&
        cost <= charged->at[graph->largest])
      charges[link->caller].callee = link->callee;
  }
  for (FunctionId id = 0; id < ledger->other; id++) {
    FunctionId *caller = &charges[id].caller;
    for (int step = 0; *caller != NO_FUNCTION && ledger->is_helper[*caller]; step++)
      *caller = step < MOST_CALLS_UP ? charges[*caller].caller : NO_FUNCTION;
  }
}

Charge *ChargeCosts(const Series *series, double least_share, double limit) {
  FunctionId other = series->tree->functions->len;
  g_autofree bool *is_helper = NEW_ZEROED(bool, other);
  g_autofree bool *keeps = NEW_ZEROED(bool, other);
  Ledger ledger = {series, other, is_helper, keeps};
  g_autoptr(GHashTable) sampled = NewCallGraph();
  for (PathId id = 0; id < series->tree->paths->len; id++)
    if (SumOfSizes(&CostsAt(series, id)->samples) > 0)
      AddAlongPath(sampled, series->tree, id, &CostsAt(series, id)->samples, true);
  g_auto(Graph) samples = OpenGraph(&ledger, sampled, LargestIndex(series), least_share);
  g_auto(Graph) counts =
      OpenGraph(&ledger, series->instructions, MAX(series->counted_sizes, 1) - 1, least_share);
  samples.least = fmax(samples.least, FEWEST_SAMPLES);
  const Graph *best = IsCounted(series) ? &counts : &samples;

  // What does not run at the smallest size has taken over some work of its caller's.
  FindHelpers(series->tree, is_helper);
  for (FunctionId id = 0; id < other; id++)
    is_helper[id] |= counts.called[id].at[0] == 0 && counts.called[id].at[counts.largest] > 0;
  FindHiders(&ledger, best, limit);
  g_free(PassUp(&ledger, best, best->own, best->largest, best->least));
  g_free(PassUp(&ledger, &samples, samples.own, samples.largest, samples.least));

  Charge *charges = NEW_ZEROED(Charge, other + 1);
  for (FunctionId id = 0; id <= other; id++)
    charges[id].caller = charges[id].callee = NO_FUNCTION;
  ChargeSamples(&ledger, &counts, charges);
  for (size_t size = 0; size < series->counted_sizes; size++) {
    g_autofree double *kept = PassUp(&ledger, &counts, counts.own, size, INFINITY);
    for (FunctionId id = 0; id <= other; id++)
      charges[id].instructions.at[size] = kept[id];
  }
  NameNeighbours(&ledger, best, charges);
  return charges;
}
