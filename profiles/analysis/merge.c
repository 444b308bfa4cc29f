// Each run has its own ids, so functions and sources are matched by name.
#include "profiles/analysis/merge.h"

#include "profiles/support/arrays.h"

Profile *NewSumOfRuns(void) {
  Profile *sum = NewProfile("sample");
  sum->has_stacks = true;
  sum->self_basis = sum->total_basis = BASIS_SAMPLED;
  sum->total_seconds = sum->cpu_seconds = 0;
  sum->samples = 0;
  return sum;
}

static FunctionId MergeFunction(Profile *sum, const Function *function) {
  g_autofree char *key =
      g_strdup_printf("%s\n%s\n%s", function->symbol, function->module ? function->module : "",
                      function->object ? function->object : "");
  return FunctionOfKey(sum, key, function);
}

static uint32_t MergeSource(Profile *sum, const SourceFile *source) {
  uint32_t id = 0;
  while (id < sum->sources->len &&
         !g_str_equal(g_array_index(sum->sources, SourceFile, id).path, source->path))
    id++;
  if (id == sum->sources->len)
    AddSource(sum, source->path, source->text);
  return id;
}

void AddToSum(Profile *sum, const Profile *run) {
  g_autofree PathId *paths = NEW_ZEROED(PathId, run->paths->len);
  for (PathId id = 0; id < run->paths->len; id++) {
    const CallPath *path = PathAt(run, id);
    paths[id] = InternPath(sum, path->parent != NO_PATH ? paths[path->parent] : NO_PATH,
                           MergeFunction(sum, FunctionAt(run, path->function)));
    CallPath *merged = PathAt(sum, paths[id]);
    merged->self_seconds += path->self_seconds;
    merged->system_seconds = AddTimes(merged->system_seconds, path->system_seconds);
    merged->calls = merged->errors = merged->collisions = UNKNOWN_COUNT;
  }
  FOR_EACH (LineTime, time, run->line_times) {
    LineTime copy = *time;
    copy.path = paths[time->path];
    copy.source = MergeSource(sum, &g_array_index(run->sources, SourceFile, time->source));
    g_array_append_val(sum->line_times, copy);
  }
  // Later runs would say the same, with other figures.
  for (guint i = 0; i < run->warnings->len && sum->runs->len == 0; i++)
    AddWarning(sum, "%s", (const char *)run->warnings->pdata[i]);
  g_array_append_vals(sum->runs, run->runs->data, run->runs->len);
  sum->total_seconds += run->total_seconds;
  sum->cpu_seconds += run->cpu_seconds;
  sum->samples += run->samples;
}

void ScaleTimes(Profile *profile, double factor) {
  profile->total_seconds *= factor;
  FOR_EACH (Function, function, profile->functions)
    function->estimated_total_seconds *= factor;
  FOR_EACH (CallPath, path, profile->paths) {
    path->self_seconds *= factor;
    path->system_seconds *= factor;
    path->blocked_seconds *= factor;
    path->waiting_seconds *= factor;
    path->hook_seconds *= factor;
  }
  FOR_EACH (Arc, arc, profile->arcs) {
    arc->self_seconds *= factor;
    arc->children_seconds *= factor;
  }
  FOR_EACH (LineTime, time, profile->line_times) {
    time->self_seconds *= factor;
    time->own_seconds *= factor;
    time->system_seconds *= factor;
    time->total_seconds *= factor;
  }
}
