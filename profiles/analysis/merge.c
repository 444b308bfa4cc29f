// Each run has its own ids, so functions and sources are matched by name.
#include "profiles/analysis/merge.h"

#include <math.h>

#include "profiles/analysis/source_text.h"
#include "profiles/support/arrays.h"

// Where each kind of row keeps its times. Scaling and adding both go by these lists.
#define END SIZE_MAX
static const size_t profile_times[] = {
    offsetof(Profile, total_seconds),  offsetof(Profile, cpu_seconds),
    offsetof(Profile, system_seconds), offsetof(Profile, wall_seconds),
    offsetof(Profile, asleep_seconds), END};
static const size_t run_times[] = {offsetof(RunTotals, total_seconds),
                                   offsetof(RunTotals, cpu_seconds),
                                   offsetof(RunTotals, wall_seconds), END};
static const size_t function_times[] = {offsetof(Function, estimated_total_seconds), END};
static const size_t path_times[] = {
    offsetof(CallPath, self_seconds),    offsetof(CallPath, system_seconds),
    offsetof(CallPath, blocked_seconds), offsetof(CallPath, waiting_seconds),
    offsetof(CallPath, hook_seconds),    END};
static const size_t arc_times[] = {offsetof(Arc, self_seconds), offsetof(Arc, children_seconds),
                                   END};
static const size_t line_times[] = {
    offsetof(LineTime, self_seconds), offsetof(LineTime, own_seconds),
    offsetof(LineTime, total_seconds), offsetof(LineTime, system_seconds), END};

static void ScaleRow(void *row, const size_t *times, double factor) {
  for (; *times != END; times++)
    G_STRUCT_MEMBER(double, row, *times) *= factor;
}

static void AddRow(void *sum, const void *row, const size_t *times) {
  for (; *times != END; times++) {
    double *time = &G_STRUCT_MEMBER(double, sum, *times);
    *time = AddTimes(*time, G_STRUCT_MEMBER(double, row, *times));
  }
}

Profile *NewSumOfRuns(void) {
  Profile *sum = NewProfile("sample");
  sum->has_stacks = true;
  sum->self_basis = sum->total_basis = BASIS_SAMPLED;
  sum->total_seconds = sum->cpu_seconds = 0;
  sum->samples = 0;
  return sum;
}

static FunctionId MergeFunction(Profile *sum, const Function *function) {
  g_autofree char *key = g_strdup_printf("%u\n%s\n%s\n%s", function->line, function->symbol,
                                         function->module ? function->module : "",
                                         function->object ? function->object : "");
  return FunctionOfKey(sum, key, function);
}

static uint32_t MergeSource(Profile *sum, const SourceFile *source) {
  uint32_t id = 0;
  while (id < sum->sources->len &&
         !g_str_equal(g_array_index(sum->sources, SourceFile, id).path, source->path))
    id++;
  if (id == sum->sources->len)
    AddSource(sum, source->path, NULL);
  MergeSourceText(&g_array_index(sum->sources, SourceFile, id), source->text);
  return id;
}

static bool LacksSystemTime(const Profile *profile) {
  return profile->paths->len > 0 && isnan(PathAt(profile, 0)->system_seconds);
}

// That of only some runs would be too little.
static void ForgetSystemTime(Profile *sum) {
  FOR_EACH (CallPath, path, sum->paths)
    path->system_seconds = NAN;
  FOR_EACH (LineTime, time, sum->line_times)
    time->system_seconds = NAN;
}

void AddToSum(Profile *sum, const Profile *run) {
  bool lacks_system_time = LacksSystemTime(sum) || LacksSystemTime(run);
  g_autofree PathId *paths = NEW_ZEROED(PathId, run->paths->len);
  for (PathId id = 0; id < run->paths->len; id++) {
    const CallPath *path = PathAt(run, id);
    paths[id] = InternPath(sum, path->parent != NO_PATH ? paths[path->parent] : NO_PATH,
                           MergeFunction(sum, FunctionAt(run, path->function)));
    CallPath *merged = PathAt(sum, paths[id]);
    AddRow(merged, path, path_times);
    merged->is_inlined |= path->is_inlined;
    merged->calls = merged->errors = merged->collisions = UNKNOWN_COUNT;
  }
  g_autofree uint32_t *sources = NEW_ZEROED(uint32_t, run->sources->len);
  for (uint32_t id = 0; id < run->sources->len; id++)
    sources[id] = MergeSource(sum, &g_array_index(run->sources, SourceFile, id));
  FOR_EACH (LineTime, time, run->line_times) {
    LineTime copy = *time;
    copy.path = paths[time->path];
    copy.source = sources[time->source];
    g_array_append_val(sum->line_times, copy);
  }
  if (lacks_system_time)
    ForgetSystemTime(sum);
  // Later runs would say the same, with other figures.
  for (guint i = 0; i < run->warnings->len && sum->runs->len == 0; i++)
    AddWarning(sum, "%s", (const char *)run->warnings->pdata[i]);
  g_array_append_vals(sum->runs, run->runs->data, run->runs->len);
  AddRow(sum, run, profile_times);
  sum->samples += run->samples;
}

void ScaleTimes(Profile *profile, double factor) {
  ScaleRow(profile, profile_times, factor);
  FOR_EACH (RunTotals, run, profile->runs)
    ScaleRow(run, run_times, factor);
  FOR_EACH (Function, function, profile->functions)
    ScaleRow(function, function_times, factor);
  FOR_EACH (CallPath, path, profile->paths)
    ScaleRow(path, path_times, factor);
  FOR_EACH (Arc, arc, profile->arcs)
    ScaleRow(arc, arc_times, factor);
  FOR_EACH (LineTime, time, profile->line_times)
    ScaleRow(time, line_times, factor);
}
