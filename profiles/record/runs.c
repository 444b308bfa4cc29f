// Divides every time and count of a profile by the number of runs.
#include "profiles/record/runs.h"

#include "profiles/analysis/merge.h"
#include "profiles/support/arrays.h"

// Rounds up, so that what happened in only one run does not vanish.
static void DivideCount(uint64_t *count, guint runs) {
  if (*count != UNKNOWN_COUNT)
    *count = *count / runs + (*count % runs > 0);
}

static void DivideCounts(Profile *profile, guint runs) {
  DivideCount(&profile->page_faults, runs);
  FOR_EACH (CallPath, path, profile->paths) {
    DivideCount(&path->calls, runs);
    DivideCount(&path->errors, runs);
    DivideCount(&path->collisions, runs);
  }
  FOR_EACH (Allocation, allocation, profile->allocations) {
    DivideCount(&allocation->objects, runs);
    DivideCount(&allocation->bytes, runs);
  }
  FOR_EACH (Arc, arc, profile->arcs)
    DivideCount(&arc->calls, runs);
  FOR_EACH (SourceFile, source, profile->sources)
    FOR_EACH (LineCount, line, source->lines)
      DivideCount(&line->count, runs);
}

void AverageRuns(Profile *profile, const GArray *runs) {
  ScaleTimes(profile, 1.0 / runs->len);
  DivideCounts(profile, runs->len);
  g_array_append_vals(profile->runs, runs->data, runs->len);
}
