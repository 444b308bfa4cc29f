// Predicts the gain of a change from the share of the run that it touches.
#include "profiles/analysis/amdahl.h"

#include <math.h>

#include "profiles/analysis/view.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

// A remainder below this share of the run is the error of summing, not time.
#define NEGLIGIBLE_SHARE 1e-9

static bool SumNamedTime(const Totals *totals, SpeedUp *speed_up, bool *is_taken, GError **error) {
  g_autoptr(GArray) functions = MatchFunctions(totals, speed_up->function, error);
  if (functions == NULL)
    return false;
  speed_up->seconds = 0;
  FOR_EACH (Row, function, functions) {
    if (is_taken[function->id])
      return SetError(error, "'%s' is named twice", function->name);
    is_taken[function->id] = true;
    speed_up->seconds = AddTimes(speed_up->seconds, function->self_seconds);
  }
  return true;
}

bool PredictGain(const Totals *totals, SpeedUp *speed_ups, size_t count, Prediction *prediction,
                 GError **error) {
  double whole = totals->profile->total_seconds;
  if (!(whole > 0))
    return SetError(error, "this profile holds no time, so there is nothing to speed up");

  g_autofree bool *is_taken = NEW_ZEROED(bool, totals->functions->len);
  double named_before = 0;
  double named_after = 0;
  for (size_t i = 0; i < count; i++) {
    if (!SumNamedTime(totals, &speed_ups[i], is_taken, error))
      return false;
    named_before += speed_ups[i].seconds;
    named_after += speed_ups[i].seconds / speed_ups[i].factor;
  }

  // gprof rounds each row, so its rows can add up to a little more than its total.
  whole = fmax(whole, named_before);
  double rest = whole - named_before > whole * NEGLIGIBLE_SHARE ? whole - named_before : 0;
  *prediction = (Prediction){
      .share = named_before / whole,
      .seconds_after = rest + named_after,
      .gain = rest + named_after > 0 ? whole / (rest + named_after) : INFINITY,
      .ceiling = rest > 0 ? whole / rest : INFINITY,
  };
  return true;
}
