// Turns samples into times, and fits them.
#include "profiles/growth/trend.h"

#include <math.h>

#include "profiles/support/arrays.h"

// A usual processor's caches.
#define MISS_SECONDS 100e-9
enum { LINE_BYTES = 64, SMALL_CACHE_BYTES = 1024 * 1024 };

// A function may take as long as a few misses on each line and be linear, or as long as many if its
// exponent is not steep. One miss is too few: flat's lookups come near that, and machines differ.
#define STEEP_EXPONENT 1.75
enum { FEW_MISSES = 3, MANY_MISSES = 20 };

// Ticks do not fall quite at random within a run, so shares are off by about this many samples a
// run, however often it is repeated.
#define TICK_BIAS 0.5

static const Function other_time = {.name = "[other]", .symbol = "[other]"};

// The kernel measures the run's time exactly, and the samples only share it out. So the noise of
// sampling shrinks with the share that is left to other functions.
static void ConvertSamples(const Forecast *forecast, const Counts *samples, GrowthPoint *points) {
  const Series *series = forecast->series;
  double overhead = MeasureOverhead(series);
  for (size_t size = 0; size < series->size_count; size++) {
    double all = series->samples.at[size];
    double run_seconds = forecast->runs[size].cost;
    double sample_cost = fmax(run_seconds - overhead, run_seconds / 2) / fmax(all, 1);
    double others = (all - samples->at[size] + 1) / (all + 1);
    double bias = TICK_BIAS / fmax(all / series->runs.at[size], 1);
    points[size] = forecast->runs[size];
    points[size].cost = sample_cost * samples->at[size];
    points[size].sample_cost = sample_cost * others;
    points[size].noise = hypot(points[size].noise, bias * others);
  }
}

static void AddFit(const Forecast *forecast, Trend *trend, const GrowthPoint *points) {
  GrowthFit *fit = FitGrowth(points, forecast->series->size_count);
  if (fit != NULL)
    trend->fits[trend->fit_count++] = fit;
}

static double SlopeFromEndToEnd(const Series *series, const GrowthPoint *points) {
  const GrowthPoint *last = &points[LargestIndex(series)];
  return log(last->cost / points->cost) / log(last->size / points->size);
}

// Fits the part under the caller and the rest, unless the part only gains what the rest loses. A
// linear whole with a rest that falls behind is work that moves, as it does to a second thread.
static bool FitParts(const Forecast *forecast, Trend *trend, const Charge *charge) {
  const double nearly_linear = 0.2;
  const Series *series = forecast->series;
  Counts others = {0};
  for (size_t size = 0; size < series->size_count; size++)
    others.at[size] = fmax(0, charge->own.samples.at[size] - charge->under_caller.samples.at[size]);
  GrowthPoint part[MOST_SIZES] = {0};
  GrowthPoint rest[MOST_SIZES] = {0};
  ConvertSamples(forecast, &charge->under_caller.samples, part);
  ConvertSamples(forecast, &others, rest);
  if (fabs(SlopeFromEndToEnd(series, trend->points) - 1) < nearly_linear &&
      SlopeFromEndToEnd(series, rest) < 1 - nearly_linear)
    return false;
  AddFit(forecast, trend, part);
  AddFit(forecast, trend, rest);
  return true;
}

// Adds what is left of each run after all its samples have been converted.
static void AddUnsampledTime(const Forecast *forecast, GrowthPoint *points) {
  GrowthPoint sampled[MOST_SIZES] = {0};
  ConvertSamples(forecast, &forecast->series->samples, sampled);
  for (size_t size = 0; size < forecast->series->size_count; size++)
    points[size].cost += fmax(0, forecast->runs[size].cost - sampled[size].cost);
}

static double FitCalls(const Series *series, const Counts *calls) {
  double means[MOST_SIZES];
  for (size_t size = 0; size < series->size_count; size++)
    means[size] = calls->at[size] / series->runs.at[size];
  return FitExponent(series->sizes, means, series->size_count);
}

static const Function *FunctionOrNull(const Forecast *forecast, FunctionId id) {
  return id == NO_FUNCTION ? NULL : FunctionAt(forecast->series->tree, id);
}

// A linear function that reads memory at random slows down as the memory outgrows a cache. Its
// exponent may rise to 1.7, as a hash table's does. It rises to 2 only if misses are all that the
// function does, and it then has little time for each line. A real quadratic soon has much more.
static void AllowForCache(const Forecast *forecast, Trend *trend) {
  if (!(trend->exponent.high > 1) || forecast->limit < 1)
    return;
  const GrowthFit *fit = trend->fits[0];
  double misses = GuessCost(&fit, 1, LargestSize(forecast->series)).value / MISS_SECONDS;
  double lines = (MeasureGainedBytes(forecast->series) - SMALL_CACHE_BYTES) / LINE_BYTES;
  trend->may_be_all_misses = misses < FEW_MISSES * lines;
  trend->may_be_cache = trend->may_be_all_misses ||
                        (misses < MANY_MISSES * lines && trend->exponent.value < STEEP_EXPONENT);
  if (trend->may_be_cache)
    trend->exponent.low = fmin(trend->exponent.low, 1);
}

Trend *NewTrend(const Forecast *forecast, const Charge *charge) {
  const Function *function = FunctionOrNull(forecast, charge->function);
  Trend *trend = NEW_ZEROED(Trend, 1);
  trend->function = function != NULL ? function : &other_time;
  trend->caller = FunctionOrNull(forecast, charge->caller);
  trend->callee = FunctionOrNull(forecast, charge->callee);
  trend->may_split = charge->may_split && !charge->is_split;
  trend->takeover_size = NAN;

  ConvertSamples(forecast, &charge->own.samples, trend->points);
  if (function == NULL)
    AddUnsampledTime(forecast, trend->points);
  trend->is_split = charge->is_split && FitParts(forecast, trend, charge);
  if (!trend->is_split)
    AddFit(forecast, trend, trend->points);

  const PathCounts *counts = trend->is_split ? &charge->under_caller : &charge->own;
  trend->samples = SumOfCounts(&counts->samples);
  trend->exponent = trend->fit_count > 0 ? GuessExponent(trend->fits[0]) : (Guess){NAN, NAN, NAN};
  AllowForCache(forecast, trend);
  trend->calls_exponent = FitCalls(forecast->series, &counts->calls);
  return trend;
}

void FreeTrend(void *data) {
  Trend *trend = data;
  for (size_t i = 0; trend != NULL && i < trend->fit_count; i++)
    FreeGrowthFit(trend->fits[i]);
  g_free(trend);
}
