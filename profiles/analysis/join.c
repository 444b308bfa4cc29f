// The two builds are optimised differently, so their stacks need not match. The counts are
// therefore kept as gprof's are: a function's on its root path, and an edge's in `arcs`.
#include "profiles/analysis/join.h"

#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/diff.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

static bool HasCounts(const Row *function) {
  return function != NULL && function->calls != UNKNOWN_COUNT;
}

static bool CheckPairs(GArray *pairs, const char *title, GError **error) {
  bool has_counts = false;
  FOR_EACH (Change, pair, pairs) {
    if (HasCounts(pair->after) && pair->before != NULL)
      return true;
    has_counts |= HasCounts(pair->after);
  }
  if (has_counts)
    return SetError(error, "none of its functions is counted in %s; record the same program",
                    title);
  return SetError(
      error, "%s counts no calls; build the program with 'atpos-prof cc', and record that", title);
}

static const char *ArgumentsOf(const char *command) {
  return command + strcspn(command, " ");
}

static void WarnOfOtherWork(Profile *timed, const Profile *counted, const char *title) {
  const char *own = GetFact(timed, "command");
  const char *other = GetFact(counted, "command");
  // perf's text does not hold the arguments.
  if (own != NULL && other != NULL && !g_str_equal(timed->mode, "perf") &&
      !g_str_equal(ArgumentsOf(own), ArgumentsOf(other)))
    AddWarning(timed, "%s is of '%.200s'; the times a call hold only if that does the same work",
               title, other);
}

static void ReplaceAllocations(Profile *timed, const Profile *counted, const FunctionId *ids) {
  FOR_EACH (Allocation, allocation, timed->allocations)
    g_free(allocation->type);
  g_array_set_size(timed->allocations, 0);
  FOR_EACH (Allocation, allocation, counted->allocations) {
    PathId root = InternPath(timed, NO_PATH, ids[PathAt(counted, allocation->path)->function]);
    AddAllocation(timed, root, allocation->type, allocation->objects, allocation->bytes);
  }
}

static void ReplaceArcs(Profile *timed, const Profile *counted, const FunctionId *ids) {
  g_autoptr(GArray) edges = ListEdges(counted);
  FOR_EACH (Arc, arc, timed->arcs)
    arc->calls = UNKNOWN_COUNT;
  FOR_EACH (Edge, edge, edges)
    g_array_append_val(timed->arcs,
                       ((Arc){ids[edge->caller], ids[edge->callee], edge->calls, NAN, NAN}));
}

bool JoinCalls(Profile *timed, const Profile *counted, const char *title, GError **error) {
  g_autoptr(Totals) times = SumProfile(timed);
  g_autoptr(Totals) counts = SumProfile(counted);
  g_autoptr(GArray) pairs = DiffProfiles(times, counts);
  if (!CheckPairs(pairs, title, error))
    return false;

  FOR_EACH (CallPath, path, timed->paths)
    path->calls = path->errors = path->collisions = UNKNOWN_COUNT;
  g_autofree FunctionId *ids = NEW_ZEROED(FunctionId, counted->functions->len);
  FOR_EACH (Change, pair, pairs) {
    if (pair->after == NULL)
      continue;
    FunctionId id = pair->before != NULL
                        ? pair->before->id
                        : CopyFunction(timed, FunctionAt(counted, pair->after->id));
    ids[pair->after->id] = id;
    CallPath *root = PathAt(timed, InternPath(timed, NO_PATH, id));
    root->calls = pair->after->calls;
    root->errors = pair->after->errors;
    root->collisions = pair->after->collisions;
  }
  ReplaceArcs(timed, counted, ids);
  ReplaceAllocations(timed, counted, ids);
  SetFact(timed, CALLS_FROM_FACT, title);
  WarnOfOtherWork(timed, counted, title);
  return true;
}
