// Predicts the gain of a change from the share of the run that it touches.
#include "profiles/analysis/amdahl.h"

#include <math.h>

#include "profiles/analysis/library.h"
#include "profiles/analysis/match.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

// Notes in `by_function` which functions the speed-up names.
static bool NameFunctions(const Totals *totals, SpeedUp *speed_up, SpeedUp **by_function,
                          GError **error) {
  g_autofree bool *is_named = MatchFunctions(totals, speed_up->function, error);
  if (is_named == NULL)
    return false;
  speed_up->seconds = 0;
  FOR_EACH (Row, function, totals->functions) {
    if (!is_named[function->id])
      continue;
    if (by_function[function->id] != NULL)
      return SetError(error, "'%s' is named twice", function->name);
    by_function[function->id] = speed_up;
  }
  return true;
}

static void SumNamedWork(const Profile *profile, SpeedUp *const *by_function, bool with_callees) {
  g_autofree SpeedUp **by_path = NEW_ZEROED(SpeedUp *, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    SpeedUp *speed_up = by_function[path->function];
    if (speed_up == NULL && path->parent != NO_PATH &&
        (with_callees || IsLibraryFunction(FunctionAt(profile, path->function))))
      speed_up = by_path[path->parent];
    by_path[id] = speed_up;
    if (speed_up != NULL)
      speed_up->seconds += fmax(path->self_seconds - path->waiting_seconds, 0);
  }
}

// Without stacks there is only gprof's estimate, and no telling how far two of those overlap.
static bool EstimateCallees(const Totals *totals, SpeedUp *const *by_function, GError **error) {
  const Row *named = NULL;
  FOR_EACH (Row, function, totals->functions) {
    if (by_function[function->id] != NULL && named != NULL)
      return SetError(error, "this profile has no call stacks, so --with-callees takes only one "
                             "function");
    named = by_function[function->id] != NULL ? function : named;
  }
  g_assert(named != NULL);
  if (isnan(named->total_seconds))
    return SetError(error, "this profile does not say how long the callees of '%s' took",
                    named->name);
  by_function[named->id]->seconds = named->total_seconds;
  return true;
}

// A profile that lists no runs does not mark waiting either. If its threads' times overlap, the
// work is taken to be what the CPU or the clock saw, whichever is more.
static double SumWork(const Profile *profile) {
  Row run = SumRun(profile);
  double seen = fmax(profile->cpu_seconds, profile->wall_seconds);
  if (profile->runs->len == 0 && run.waiting_seconds == 0 &&
      profile->total_seconds > OVERLAP * seen)
    return fmax(seen - run.hook_seconds, 0);
  return profile->total_seconds - run.waiting_seconds;
}

bool PredictGain(const Totals *totals, SpeedUp *speed_ups, size_t count, bool with_callees,
                 Prediction *prediction, GError **error) {
  const Profile *profile = totals->profile;
  double whole = SumWork(profile);
  if (!(whole > 0))
    return SetError(error, "this profile holds no time, so there is nothing to speed up");

  g_autofree SpeedUp **by_function = NEW_ZEROED(SpeedUp *, totals->functions->len);
  for (size_t i = 0; i < count; i++)
    if (!NameFunctions(totals, &speed_ups[i], by_function, error))
      return false;
  SumNamedWork(profile, by_function, with_callees);
  if (with_callees && !profile->has_stacks && !EstimateCallees(totals, by_function, error))
    return false;

  double named_before = 0;
  double named_after = 0;
  for (size_t i = 0; i < count; i++) {
    named_before += speed_ups[i].seconds;
    named_after += speed_ups[i].seconds / speed_ups[i].factor;
  }

  // gprof rounds each row, so its rows can add up to a little more than its total.
  whole = fmax(whole, named_before);
  double rest = whole - named_before > whole * ROUNDING_ALLOWANCE ? whole - named_before : 0;
  *prediction = (Prediction){
      .work_seconds = whole,
      .share = named_before / whole,
      .seconds_after = rest + named_after,
      .gain = rest + named_after > 0 ? whole / (rest + named_after) : INFINITY,
      .ceiling = rest > 0 ? whole / rest : INFINITY,
  };
  return true;
}
