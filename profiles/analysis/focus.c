// Parents come before their children, so one pass forwards finds the paths below the focus, and one
// backwards the callers above it.
#include "profiles/analysis/focus.h"

#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/match.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

static Profile *CopyRun(const Profile *whole) {
  Profile *part = NewProfile(whole->mode);
  g_free(part->unit);
  part->unit = g_strdup(whole->unit);
  part->has_stacks = whole->has_stacks;
  part->self_basis = whole->self_basis;
  part->total_basis = whole->total_basis;
  part->total_seconds = isnan(whole->total_seconds) ? NAN : 0;
  part->cpu_seconds = whole->cpu_seconds;
  part->system_seconds = whole->system_seconds;
  part->page_faults = whole->page_faults;
  part->wall_seconds = whole->wall_seconds;
  part->asleep_seconds = whole->asleep_seconds;
  part->is_distorted = whole->is_distorted;
  g_array_append_vals(part->runs, whole->runs->data, whole->runs->len);
  FOR_EACH (Fact, fact, whole->facts)
    SetFact(part, fact->key, fact->value);
  for (guint i = 0; i < whole->warnings->len; i++)
    AddWarning(part, "%s", (const char *)whole->warnings->pdata[i]);
  FOR_EACH (SourceFile, source, whole->sources)
    AddSource(part, source->path, source->text);
  return part;
}

// By PathId. The caller frees it.
static bool *FindPathsToKeep(const Profile *whole, const bool *is_inside) {
  bool *is_kept = NEW_ZEROED(bool, whole->paths->len);
  for (PathId id = whole->paths->len; id-- > 0;) {
    is_kept[id] |= is_inside[id];
    if (is_kept[id] && PathAt(whole, id)->parent != NO_PATH)
      is_kept[PathAt(whole, id)->parent] = true;
  }
  return is_kept;
}

static CallPath OnlyTheCalls(CallPath path) {
  return (CallPath){.calls = path.calls,
                    .system_seconds = isnan(path.system_seconds) ? NAN : 0,
                    .blocked_seconds = isnan(path.blocked_seconds) ? NAN : 0,
                    .errors = path.errors == UNKNOWN_COUNT ? UNKNOWN_COUNT : 0,
                    .collisions = path.collisions == UNKNOWN_COUNT ? UNKNOWN_COUNT : 0};
}

// Gives each kept path's new id, by its old one. The caller frees that.
static PathId *CopyPaths(Profile *part, const Profile *whole, const bool *is_inside) {
  g_autofree bool *is_kept = FindPathsToKeep(whole, is_inside);
  g_autofree bool *is_copied = NEW_ZEROED(bool, whole->functions->len);
  g_autofree FunctionId *functions = NEW_ZEROED(FunctionId, whole->functions->len);
  PathId *ids = NEW_ZEROED(PathId, whole->paths->len);
  for (PathId id = 0; id < whole->paths->len; id++) {
    if (!is_kept[id])
      continue;
    const CallPath *path = PathAt(whole, id);
    if (!is_copied[path->function])
      functions[path->function] = CopyFunction(part, FunctionAt(whole, path->function));
    is_copied[path->function] = true;

    CallPath copy = is_inside[id] ? *path : OnlyTheCalls(*path);
    copy.parent = path->parent != NO_PATH ? ids[path->parent] : NO_PATH;
    copy.function = functions[path->function];
    ids[id] = InternPath(part, copy.parent, copy.function);
    *PathAt(part, ids[id]) = copy;
    part->total_seconds += isnan(copy.self_seconds) ? 0 : copy.self_seconds;
  }
  return ids;
}

static void CopyStacks(Profile *part, const Profile *whole, const bool *is_focus) {
  g_autofree bool *is_inside = FindPathsBelow(whole, is_focus);
  g_autofree PathId *ids = CopyPaths(part, whole, is_inside);
  FOR_EACH (Allocation, allocation, whole->allocations)
    if (is_inside[allocation->path])
      AddAllocation(part, ids[allocation->path], allocation->type, allocation->objects,
                    allocation->bytes);
  FOR_EACH (LineTime, time, whole->line_times) {
    LineTime copy = *time;
    copy.path = ids[time->path];
    if (is_inside[time->path])
      g_array_append_val(part->line_times, copy);
  }
}

Profile *FocusProfile(const Profile *profile, const char *name, GError **error) {
  Profile *part = CopyRun(profile);
  g_autoptr(Totals) totals = SumProfile(profile);
  g_autofree bool *is_focus = NULL;
  if (profile->has_stacks)
    is_focus = MatchFunctions(totals, name, error);
  else
    SetError(error, "--focus needs call stacks, and this %s profile has none", profile->mode);
  if (is_focus != NULL)
    CopyStacks(part, profile, is_focus);

  double share = ShareOf(profile, part->total_seconds);
  if (profile->samples != UNKNOWN_COUNT && share <= 1)
    part->samples = (uint64_t)round((double)profile->samples * share);
  g_autofree char *fact =
      isnan(share) ? g_strdup(name) : g_strdup_printf("%s (%.1f%% of the run)", name, 100 * share);
  SetFact(part, FOCUS_FACT, fact);
  return part;
}
