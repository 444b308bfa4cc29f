// The trace and light modes: merges the trees of all threads into the profile's one.
//
// For a snapshot this runs while other threads go on counting. Their entries are then read a little
// apart in time, and one that is not yet complete is left out.
#include "profiles/record/recording.h"

#include "profiles/support/arrays.h"

#include <inttypes.h>
#include <math.h>

// Hooks distort a profile if they took this share of the run. A tiny run has little to mislead
// about.
#define DISTORTING_SHARE 0.1
#define DISTORTING_SECONDS 0.001

typedef struct {
  Recording *recording;
  Profile *profile;
  Resolver resolver;
  uint32_t last_path;
  PathId *ids; // by the index of the shared path; NO_PATH for a thread's root
  double seconds_per_tick;
  bool lacks_names;
} Merge;

static FunctionId FunctionOfPath(Merge *merge, const SharedPath *shared) {
  ObjectFile *file = FindObjectFile(&merge->resolver, shared->object);
  Symbol *symbol = SymbolAtAddress(file, shared->address);
  if (symbol)
    return FunctionOfSymbol(&merge->resolver, file, symbol);
  if (!merge->lacks_names)
    AddWarning(merge->profile, "%s is stripped or gone, so functions are shown by address",
               file->name);
  merge->lacks_names = true;
  g_autofree char *name = g_strdup_printf("%s+0x%" PRIx32, file->name, shared->address);
  return FunctionOfName(&merge->resolver, name, file);
}

// Probes may count while no profiled function is open.
static PathId PathForCounts(Merge *merge, uint32_t index) {
  if (merge->ids[index] != NO_PATH)
    return merge->ids[index];
  return InternPath(merge->profile, NO_PATH,
                    FunctionOfName(&merge->resolver, "[outside profiled code]", NULL));
}

static void MergePath(Merge *merge, uint32_t index) {
  const SharedPath *shared = &merge->recording->region->paths[index];
  merge->ids[index] = NO_PATH;
  if (OBSERVE(shared->function)) {
    uint32_t parent = shared->parent;
    merge->ids[index] = InternPath(merge->profile, parent < index ? merge->ids[parent] : NO_PATH,
                                   FunctionOfPath(merge, shared));
    CallPath *path = PathAt(merge->profile, merge->ids[index]);
    path->calls += shared->calls;
    path->self_seconds += (double)shared->ticks * merge->seconds_per_tick;
  }
  if (shared->errors || shared->collisions) {
    CallPath *path = PathAt(merge->profile, PathForCounts(merge, index));
    path->errors += shared->errors;
    path->collisions += shared->collisions;
  }
}

static void MergeAllocations(Merge *merge) {
  const Region *region = merge->recording->region;
  uint32_t last = OBSERVE(region->last_allocation);
  for (uint32_t index = 1; index <= MIN(last, MAX_ALLOCATIONS); index++) {
    const SharedAllocation *shared = &region->allocations[index];
    uint32_t path = OBSERVE(shared->path);
    if (path == 0 || path > merge->last_path)
      continue;
    g_autofree char *type = g_strndup(shared->type, MAX_TYPE_NAME);
    AddAllocation(merge->profile, PathForCounts(merge, path), type, shared->objects, shared->bytes);
  }
}

// A thread that was killed, or still runs, has spent time since its last hook.
static void AddOpenIntervals(Merge *merge) {
  Recording *recording = merge->recording;
  uint32_t last = OBSERVE(recording->region->last_thread);
  for (uint32_t index = 1; index <= MIN(last, MAX_THREADS); index++) {
    const SharedThread *thread = &recording->region->threads[index];
    uint32_t current = OBSERVE(thread->current);
    int64_t ticks = (int64_t)(recording->watcher->alive_ticks[index] - thread->last_ticks);
    if (ticks > 0 && current <= merge->last_path && merge->ids[current] != NO_PATH)
      PathAt(merge->profile, merge->ids[current])->self_seconds +=
          (double)ticks * merge->seconds_per_tick;
  }
}

// In the light mode the watcher's times are the profile's. In the trace mode they only say what
// part of a measured time was spent off the CPU.
static void AddWatchedTimes(Merge *merge, bool is_traced) {
  Profile *profile = merge->profile;
  const Watcher *watcher = merge->recording->watcher;
  g_autofree SampledTime *sums = NEW_ZEROED(SampledTime, profile->paths->len);
  for (uint32_t index = 1; index <= merge->last_path; index++) {
    if (merge->ids[index] == NO_PATH)
      continue;
    SampledTime *sum = &sums[merge->ids[index]];
    sum->seconds += watcher->times[index].seconds;
    sum->blocked_seconds += watcher->times[index].blocked_seconds;
    sum->waiting_seconds += watcher->times[index].waiting_seconds;
  }
  for (PathId id = 0; id < profile->paths->len; id++) {
    CallPath *path = PathAt(profile, id);
    if (!is_traced)
      path->self_seconds = sums[id].seconds;
    double scale = sums[id].seconds > 0 ? path->self_seconds / sums[id].seconds : 0;
    path->blocked_seconds = fmin(sums[id].blocked_seconds * scale, path->self_seconds);
    path->waiting_seconds = fmin(sums[id].waiting_seconds * scale, path->self_seconds);
  }
  if (!is_traced)
    profile->samples = watcher->samples;
}

// Hooks run on the CPU, so they cannot have cost more than the time that was not blocked.
static void SubtractHookCost(Merge *merge) {
  Profile *profile = merge->profile;
  HookCost cost = merge->recording->region->hook_cost;
  FOR_EACH (CallPath, path, profile->paths) {
    double seconds_per_tick_of_cost = (double)path->calls * merge->seconds_per_tick;
    path->hook_seconds += cost.callee_ticks * seconds_per_tick_of_cost;
    if (path->parent != NO_PATH)
      PathAt(profile, path->parent)->hook_seconds += cost.caller_ticks * seconds_per_tick_of_cost;
  }
  double hook_seconds = 0;
  double running_seconds = 0;
  double sleeping_seconds = 0;
  profile->total_seconds = 0;
  FOR_EACH (CallPath, path, profile->paths) {
    hook_seconds += path->hook_seconds;
    running_seconds += path->self_seconds - path->blocked_seconds;
    sleeping_seconds += path->blocked_seconds - path->waiting_seconds;
    double left = fmax(path->self_seconds - fmax(path->hook_seconds, 0), path->blocked_seconds);
    path->hook_seconds = fmax(path->self_seconds - left, 0);
    path->self_seconds = left;
    profile->total_seconds += left;
  }
  // Waiting for a core stretches the run, and must not hide the hooks. A snapshot has no CPU time
  // yet.
  if (merge->recording->cpu_seconds > 0)
    running_seconds = fmin(running_seconds, merge->recording->cpu_seconds);
  double work_seconds = running_seconds + sleeping_seconds;
  profile->is_distorted = hook_seconds > fmax(DISTORTING_SHARE * work_seconds, DISTORTING_SECONDS);
}

bool CollectPaths(Recording *recording, Profile *profile, GError **error) {
  uint32_t last_path = OBSERVE(recording->region->last_path);
  Merge merge = {
      .recording = recording,
      .profile = profile,
      .resolver = NewResolver(profile, recording->object_files, recording->region),
      .last_path = MIN(last_path, MAX_PATHS),
      .seconds_per_tick = 1 / AtposMeasureFrequency(recording->clock, recording->start),
  };
  merge.ids = g_new(PathId, merge.last_path + 1);
  for (uint32_t index = 0; index <= merge.last_path; index++)
    MergePath(&merge, index);
  MergeAllocations(&merge);

  bool is_traced = recording->mode->hooks_read_clock;
  if (is_traced)
    AddOpenIntervals(&merge);
  AddWatchedTimes(&merge, is_traced);
  SubtractHookCost(&merge);
  profile->has_stacks = true;
  profile->self_basis = profile->total_basis = is_traced ? BASIS_MEASURED : BASIS_SAMPLED;
  SetFact(profile, "clock",
          is_traced && recording->clock == ATPOS_CLOCK_COUNTER ? "cycle counter" : "monotonic");

  g_free(merge.ids);
  ClearResolver(&merge.resolver);
  return profile->paths->len > 0 || FailAsNotCompiled(recording, error);
}
