// Divides every time and count of a profile by the number of runs.
#include "profiles/record/runs.h"

#include "profiles/support/arrays.h"

// Rounds up, so that what happened in only one run does not vanish.
static void DivideCount(uint64_t *count, guint runs) {
  if (*count != UNKNOWN_COUNT)
    *count = *count / runs + (*count % runs > 0);
}

static void DividePaths(Profile *profile, guint runs) {
  FOR_EACH (CallPath, path, profile->paths) {
    DivideCount(&path->calls, runs);
    DivideCount(&path->errors, runs);
    DivideCount(&path->collisions, runs);
    path->self_seconds /= runs;
    path->system_seconds /= runs;
    path->blocked_seconds /= runs;
    path->waiting_seconds /= runs;
    path->hook_seconds /= runs;
  }
  FOR_EACH (Allocation, allocation, profile->allocations) {
    DivideCount(&allocation->objects, runs);
    DivideCount(&allocation->bytes, runs);
  }
}

static void DivideCallGraph(Profile *profile, guint runs) {
  FOR_EACH (Function, function, profile->functions)
    function->estimated_total_seconds /= runs;
  FOR_EACH (Arc, arc, profile->arcs) {
    DivideCount(&arc->calls, runs);
    arc->self_seconds /= runs;
    arc->children_seconds /= runs;
  }
}

static void DivideLines(Profile *profile, guint runs) {
  FOR_EACH (SourceFile, source, profile->sources)
    FOR_EACH (LineCount, line, source->lines)
      DivideCount(&line->count, runs);
  FOR_EACH (LineTime, time, profile->line_times) {
    time->self_seconds /= runs;
    time->own_seconds /= runs;
    time->total_seconds /= runs;
    time->system_seconds /= runs;
  }
}

void AverageRuns(Profile *profile, const GArray *runs) {
  g_array_append_vals(profile->runs, runs->data, runs->len);
  profile->total_seconds /= runs->len;
  profile->asleep_seconds /= runs->len;
  profile->system_seconds /= runs->len;
  DivideCount(&profile->page_faults, runs->len);
  profile->cpu_seconds = profile->wall_seconds = 0;
  FOR_EACH (RunTotals, run, runs) {
    profile->cpu_seconds += run->cpu_seconds / runs->len;
    profile->wall_seconds += run->wall_seconds / runs->len;
  }
  DividePaths(profile, runs->len);
  DivideCallGraph(profile, runs->len);
  DivideLines(profile, runs->len);
}
