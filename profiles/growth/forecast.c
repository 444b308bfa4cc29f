// Gives each function a trend, and ranks their predictions.
#include "profiles/growth/forecast.h"

#include <math.h>

#include "profiles/growth/trend.h"
#include "profiles/growth/verdict.h"
#include "profiles/support/arrays.h"

// Without a size to predict, look this many times further than was measured.
#define USUAL_REACH 10

// What no fit can know, at the ends of a range. The machine's speed drifts. And beyond the measured
// sizes the exponent may change, mostly upwards, as the data leave one cache after another.
#define MACHINE_DRIFT 0.2
#define EXPONENT_FALL 0.1
#define EXPONENT_RISE 0.25

Guess Extrapolate(const Forecast *forecast, const Trend *trend, double size) {
  if (trend != NULL)
    return GuessCost((const GrowthFit *const *)trend->fits, trend->fit_count, size);
  g_autoptr(GPtrArray) fits = g_ptr_array_new();
  for (guint i = 0; i < forecast->trends->len; i++)
    for (size_t j = 0; j < TrendAt(forecast, i)->fit_count; j++)
      g_ptr_array_add(fits, TrendAt(forecast, i)->fits[j]);
  return GuessCost((const GrowthFit *const *)fits->pdata, fits->len, size);
}

// The least that is left of a prediction if all that may be a cache goes on in a straight line.
static double ExtrapolateWithoutCache(const Forecast *forecast, const Trend *only, double size) {
  double largest = LargestSize(forecast->series);
  double sum = 0;
  for (guint i = 0; i < (only != NULL ? 1 : forecast->trends->len); i++) {
    const Trend *trend = only != NULL ? only : TrendAt(forecast, i);
    double seconds = Extrapolate(forecast, trend, size).value;
    if (trend->may_be_cache && size > largest)
      seconds = fmin(seconds, Extrapolate(forecast, trend, largest).value * size / largest);
    sum += seconds;
  }
  return sum;
}

// Independent errors add as the sides of a right triangle do.
Guess PredictSeconds(const Forecast *forecast, const Trend *trend, double size) {
  Guess seconds = Extrapolate(forecast, trend, size);
  if (seconds.value == 0)
    return seconds;
  seconds.low = fmin(seconds.low, ExtrapolateWithoutCache(forecast, trend, size));
  double beyond = fmax(0, log(size / LargestSize(forecast->series)));
  double below = hypot(log(seconds.value / seconds.low), EXPONENT_FALL * beyond);
  double above = hypot(log(seconds.high / seconds.value), EXPONENT_RISE * beyond);
  return (Guess){seconds.value, seconds.value / exp(hypot(below, MACHINE_DRIFT)),
                 seconds.value * exp(hypot(above, MACHINE_DRIFT))};
}

double ShareNow(const Forecast *forecast, const Trend *trend) {
  return trend->points[LargestIndex(forecast->series)].cost /
         forecast->runs[LargestIndex(forecast->series)].cost;
}

static int ComparePredictions(const void *left, const void *right) {
  double a = (*(Trend *const *)left)->seconds.value;
  double b = (*(Trend *const *)right)->seconds.value;
  return (a < b) - (a > b);
}

static void Rank(Forecast *forecast, double size) {
  forecast->size = size;
  forecast->seconds_if_cache = ExtrapolateWithoutCache(forecast, NULL, size);
  forecast->seconds = PredictSeconds(forecast, NULL, size);
  for (guint i = 0; i < forecast->trends->len; i++)
    TrendAt(forecast, i)->seconds = PredictSeconds(forecast, TrendAt(forecast, i), size);
  g_ptr_array_sort(forecast->trends, ComparePredictions);
}

// Only a trend that is ahead at the largest size has to be overtaken. To pass one that may grow
// just as fast would be luck, and does not count.
static bool HasOvertakenAll(const Forecast *forecast, const Trend *trend, double size) {
  double seconds = Extrapolate(forecast, trend, size).value;
  for (guint i = 0; i < forecast->trends->len; i++) {
    const Trend *rival = TrendAt(forecast, i);
    if (ShareNow(forecast, rival) > ShareNow(forecast, trend) &&
        (rival->exponent.value >= trend->exponent.low ||
         Extrapolate(forecast, rival, size).value >= seconds))
      return false;
  }
  return true;
}

static double FindTakeover(const Forecast *forecast, const Trend *trend) {
  const double furthest_reach = 1e6;
  double behind = LargestSize(forecast->series);
  double ahead = behind * furthest_reach;
  if (trend == TrendAt(forecast, 0))
    ahead = Horizon(forecast);
  if (HasOvertakenAll(forecast, trend, behind) || !HasOvertakenAll(forecast, trend, ahead))
    return NAN;
  while (ahead > behind * 1.01) {
    double middle = sqrt(behind * ahead);
    *(HasOvertakenAll(forecast, trend, middle) ? &ahead : &behind) = middle;
  }
  return ahead;
}

Forecast *MakeForecast(const Series *series, Question question) {
  Forecast *forecast = NEW_ZEROED(Forecast, 1);
  forecast->series = series;
  forecast->limit = question.limit;
  forecast->size = isnan(question.size) ? USUAL_REACH * LargestSize(series) : question.size;
  forecast->trends = g_ptr_array_new_with_free_func(FreeTrend);
  MeasureRuns(series, forecast->runs);

  // With less than this, not even a quadratic in a linear run will matter.
  double least_samples = series->samples.at[LargestIndex(forecast->series)] * SHARE_THAT_MATTERS *
                         LargestSize(series) / Horizon(forecast);
  g_autoptr(GArray) charges =
      ChargeSamples(series, CLAMP(least_samples, FEWEST_FOR_TREND, PLENTY_FOR_TREND));
  FOR_EACH (Charge, charge, charges) {
    Trend *trend = NewTrend(forecast, charge);
    if (trend->fit_count > 0 || SumOfCounts(&charge->own.calls) > 0)
      g_ptr_array_add(forecast->trends, trend);
    else
      FreeTrend(trend);
  }
  Rank(forecast, forecast->size);
  JudgeForecast(forecast, charges);

  // Left to choose the size, look far enough to see the culprit in the lead.
  if (isnan(question.size) && forecast->verdict == VERDICT_OVER && forecast->spread == NULL &&
      forecast->subject != TrendAt(forecast, 0))
    Rank(forecast, USUAL_REACH * forecast->size);
  if (forecast->spread != NULL)
    forecast->spread->seconds = PredictSeconds(forecast, forecast->spread, forecast->size);
  for (guint i = 0; i < forecast->trends->len; i++)
    if (i == 0 || TrendAt(forecast, i) == forecast->subject)
      TrendAt(forecast, i)->takeover_size = FindTakeover(forecast, TrendAt(forecast, i));
  return forecast;
}

void FreeForecast(Forecast *forecast) {
  g_ptr_array_unref(forecast->trends);
  FreeTrend(forecast->spread);
  g_free(forecast);
}
