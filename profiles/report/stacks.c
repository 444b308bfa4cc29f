// Stacks from call paths.
#include "profiles/report/stacks.h"

#include <math.h>

#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#define NANOSECONDS 1e9
#define MOST_WEIGHT 1e18

double ExportWeight(const Profile *profile, double time) {
  double weight = g_str_equal(profile->unit, "seconds") ? round(time * NANOSECONDS) : time;
  return fmin(fmax(weight, 0), MOST_WEIGHT);
}

bool CheckStacksFit(const Profile *profile, const size_t *frame_bytes, GError **error) {
  // Without stacks each function stands alone, which viewers show as a flat profile.
  if (isnan(profile->total_seconds))
    return SetError(error, "this format needs times, and this profile has counts but no times");
  g_autofree size_t *stack_bytes = NEW_ZEROED(size_t, profile->paths->len);
  size_t total = 0;
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    stack_bytes[id] =
        (path->parent != NO_PATH ? stack_bytes[path->parent] : 0) + frame_bytes[path->function];
    if (ExportWeight(profile, path->self_seconds) > 0)
      total += stack_bytes[id];
    if (total > MAX_EXPORT_BYTES)
      return SetError(error,
                      "its stacks would take more than the limit of %d MiB in this format; "
                      "try --format callgrind",
                      MAX_EXPORT_BYTES >> 20);
  }
  return true;
}

void ReadStack(const Profile *profile, PathId path, GArray *stack) {
  guint depth = 0;
  for (PathId id = path; id != NO_PATH; id = PathAt(profile, id)->parent)
    depth++;
  g_array_set_size(stack, depth);
  for (PathId id = path; id != NO_PATH; id = PathAt(profile, id)->parent)
    g_array_index(stack, FunctionId, --depth) = PathAt(profile, id)->function;
}
