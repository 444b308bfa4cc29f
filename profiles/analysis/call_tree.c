// Sums over the tree of call paths. All of them lean on a parent's id being below its children's.
#include "profiles/analysis/call_tree.h"

#include <math.h>

#include "profiles/analysis/order.h"
#include "profiles/support/arrays.h"

// An array of PathId in depth-first order: each path is followed at once by all below it.
static GArray *ListPathsDepthFirst(const Profile *profile) {
  uint32_t count = profile->paths->len;
  g_autofree uint32_t *descendants = NEW_ZEROED(uint32_t, count);
  for (PathId id = count; id-- > 0;)
    if (PathAt(profile, id)->parent != NO_PATH)
      descendants[PathAt(profile, id)->parent] += descendants[id] + 1;

  // Each path takes the next free place under its parent, and reserves room for its descendants.
  GArray *order = g_array_set_size(NEW_GARRAY(PathId), count);
  g_autofree uint32_t *next_place = NEW_ZEROED(uint32_t, count);
  uint32_t next_root_place = 0;
  for (PathId id = 0; id < count; id++) {
    PathId parent = PathAt(profile, id)->parent;
    uint32_t *place = parent == NO_PATH ? &next_root_place : &next_place[parent];
    g_array_index(order, PathId, *place) = id;
    next_place[id] = *place + 1;
    *place += descendants[id] + 1;
  }
  return order;
}

static double *NewUnknownTimes(size_t count) {
  double *seconds = NEW_ZEROED(double, count);
  for (size_t i = 0; i < count; i++)
    seconds[i] = NAN;
  return seconds;
}

// Each path's time with its callees, by PathId. The caller frees it.
static double *SumSubtrees(const Profile *profile) {
  double *seconds = NewUnknownTimes(profile->paths->len);
  for (PathId id = profile->paths->len; id-- > 0;) {
    const CallPath *path = PathAt(profile, id);
    seconds[id] = AddTimes(seconds[id], path->self_seconds);
    if (path->parent != NO_PATH)
      seconds[path->parent] = AddTimes(seconds[path->parent], seconds[id]);
  }
  return seconds;
}

double *SumTimeOnStack(const Profile *profile, const uint32_t *groups, size_t group_count) {
  g_autofree double *subtrees = SumSubtrees(profile);
  g_autofree uint32_t *on_stack = NEW_ZEROED(uint32_t, group_count);
  g_autoptr(GArray) order = ListPathsDepthFirst(profile);
  double *seconds = NewUnknownTimes(group_count);
  PathId top = NO_PATH;
  FOR_EACH (PathId, id, order) {
    for (; top != PathAt(profile, *id)->parent; top = PathAt(profile, top)->parent)
      on_stack[groups[top]]--;
    top = *id;
    if (on_stack[groups[top]]++ == 0)
      seconds[groups[top]] = AddTimes(seconds[groups[top]], subtrees[top]);
  }
  return seconds;
}

bool *FindPathsBelow(const Profile *profile, const bool *is_function) {
  bool *is_below = NEW_ZEROED(bool, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    is_below[id] =
        is_function[path->function] || (path->parent != NO_PATH && is_below[path->parent]);
  }
  return is_below;
}

// A scratch profile serves as the map from a pair of functions to a dense id.
static uint32_t CountCalls(GArray *edges, Profile *pairs, Edge edge) {
  uint32_t id = InternPath(pairs, edge.caller, edge.callee);
  if (id == edges->len) {
    g_array_append_val(edges, edge);
  } else {
    Edge *known = &g_array_index(edges, Edge, id);
    known->calls = AddCounts(known->calls, edge.calls);
    known->seconds = AddTimes(known->seconds, edge.seconds);
  }
  return id;
}

static void AddMeasuredEdges(GArray *edges, Profile *pairs, const Profile *profile) {
  g_autofree uint32_t *groups = NEW_ZEROED(uint32_t, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    FunctionId caller =
        path->parent == NO_PATH ? NO_FUNCTION : PathAt(profile, path->parent)->function;
    groups[id] = CountCalls(edges, pairs, (Edge){caller, path->function, path->calls, NAN});
  }
  g_autofree double *seconds = SumTimeOnStack(profile, groups, edges->len);
  for (guint id = 0; id < edges->len && !isnan(profile->total_seconds); id++)
    g_array_index(edges, Edge, id).seconds = seconds[id];
}

// Nothing calls a root.
static void DropRoots(GArray *edges) {
  guint kept = 0;
  FOR_EACH (Edge, edge, edges)
    if (edge->caller != NO_FUNCTION)
      g_array_index(edges, Edge, kept++) = *edge;
  g_array_set_size(edges, kept);
}

static int CompareEdges(const void *left_edge, const void *right_edge) {
  const Edge *left = left_edge;
  const Edge *right = right_edge;
  int order = LargerTimeFirst(left->seconds, right->seconds);
  return order != 0 ? order : LargerCountFirst(left->calls, right->calls);
}

GArray *ListEdges(const Profile *profile) {
  GArray *edges = NEW_GARRAY(Edge);
  g_autoptr(Profile) pairs = NewProfile("");
  if (profile->has_stacks)
    AddMeasuredEdges(edges, pairs, profile);
  FOR_EACH (Arc, arc, profile->arcs)
    CountCalls(edges, pairs,
               (Edge){arc->caller, arc->callee, arc->calls,
                      AddTimes(arc->self_seconds, arc->children_seconds)});
  DropRoots(edges);
  g_array_sort(edges, CompareEdges);
  return edges;
}
