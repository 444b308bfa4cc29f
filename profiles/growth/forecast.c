// Gives each function a trend, ranks their predictions, and judges the whole by how much time hangs
// on the trends that are over the limit.
#include "profiles/growth/forecast.h"

#include <math.h>

#include "profiles/growth/charges.h"
#include "profiles/support/arrays.h"

#define USUAL_REACH 10         // without a size to predict, look this many times further
#define SHARE_THAT_MATTERS 0.1 // of the run, at the predicted size

// What no fit can know, at the ends of a range. The machine's speed drifts. And beyond the measured
// sizes the exponent may change, mostly upwards, as the data leave one cache after another.
#define MACHINE_DRIFT 0.2
#define EXPONENT_FALL 0.1
#define EXPONENT_RISE 0.25

#define RAGGED_INTERVAL 0.1                // wider than that of counts which keep to a curve
#define SLOWEST_INSTRUCTION_SECONDS 200e-9 // one that misses every cache

// Samples at the largest size.
enum {
  FEWEST_FOR_TREND = 6,      // with fewer, a function's time always goes to its caller
  PLENTY_FOR_TREND = 60,     // and with this many, never
  PLENTY_FOR_EXPONENT = 200, // of the leader, where no counts give it
  FEWEST_FOR_SIZE = 150,     // before any verdict
  PLENTY_FOR_SIZE = 1000,    // more are not waited for
};

enum { FEWEST_RUNS = 3 };

static const Function other_time = {.name = "[other]", .symbol = "[other]"};

static GrowthFit FitCounts(const Series *series, const BySize *counts, size_t size_count) {
  GrowthPoint points[MOST_SIZES];
  for (size_t size = 0; size < size_count; size++)
    points[size] = (GrowthPoint){.size = series->sizes[size], .cost = counts->at[size]};
  return FitGrowth(points, size_count);
}

// The same curve, through the trend's time at the largest size.
static GrowthFit InSeconds(const Series *series, const Trend *trend, GrowthFit fit) {
  double unit =
      trend->times.at[LargestIndex(series)] / CostAt(&fit, LargestSize(series), fit.exponent.value);
  fit.base *= unit;
  fit.scale *= unit;
  return fit;
}

// Which function pays the kernel for a page depends on which touches it first. So those that have a
// small part of the kernel's time share one curve. This gives its samples.
static BySize PoolKernelSamples(const Series *series, const Charge *charges, double *least_alone) {
  size_t largest = LargestIndex(series);
  for (FunctionId id = 0; id <= series->tree->functions->len; id++)
    *least_alone += charges[id].costs.kernel_samples.at[largest] / 4;
  BySize pool = {0};
  for (FunctionId id = 0; id <= series->tree->functions->len; id++)
    if (charges[id].costs.kernel_samples.at[largest] < *least_alone)
      AddBySize(&pool, &charges[id].costs.kernel_samples);
  return pool;
}

// Instructions decide, unless they leave out most of the time. And the count of a thread that
// spins, or shares its work, differs from run to run: a ragged count cannot overrule a harmless
// time.
static void UseInstructions(const Forecast *forecast, Trend *trend, const Costs *costs,
                            bool is_in_kernel) {
  const Series *series = forecast->series;
  GrowthFit fit = FitCounts(series, &costs->instructions, series->counted_sizes);
  double instructions = CostAt(&fit, LargestSize(series), fit.exponent.value);
  trend->is_confirmed = fit.exponent.low > forecast->limit;
  bool is_ragged = fit.exponent.high - fit.exponent.low > RAGGED_INTERVAL;
  if (series->counted_sizes < LEAST_SIZES || (is_in_kernel && !trend->is_confirmed) ||
      instructions * SLOWEST_INSTRUCTION_SECONDS < trend->times.at[LargestIndex(series)] ||
      (is_ragged && trend->time_exponent.value <= forecast->limit))
    return;
  trend->fit = InSeconds(series, trend, fit);
  trend->is_counted = true;
  trend->leaves_cache = trend->time_exponent.low > fit.exponent.high;
}

static const Function *FunctionOr(const Series *series, FunctionId id, const Function *otherwise) {
  return id < series->tree->functions->len ? FunctionAt(series->tree, id) : otherwise;
}

static Trend MakeTrend(const Forecast *forecast, FunctionId id, const Charge *charge,
                       const BySize *pool) {
  const Series *series = forecast->series;
  size_t largest = LargestIndex(series);
  Trend trend = {FunctionOr(series, id, &other_time), FunctionOr(series, charge->caller, NULL),
                 FunctionOr(series, charge->callee, NULL),
                 .samples = charge->costs.samples.at[largest]};
  GrowthPoint points[MOST_SIZES];
  BySize calls = {0};
  for (size_t size = 0; size < series->size_count; size++) {
    points[size] = MeasureTime(series, &charge->costs.samples, size);
    if (trend.function == &other_time)
      points[size].cost += MeasureTime(series, NULL, size).cost -
                           fmin(MeasureTime(series, &series->samples, size).cost,
                                MeasureTime(series, NULL, size).cost);
    trend.times.at[size] = points[size].cost;
    calls.at[size] = charge->costs.calls.at[size] / series->runs.at[size];
  }
  trend.share = trend.times.at[largest] / MeasureTime(series, NULL, largest).cost;
  trend.calls_exponent = FitCounts(series, &calls, series->size_count).exponent.value;
  trend.fit = FitGrowth(points, series->size_count);
  trend.time_exponent = trend.fit.exponent;
  bool is_in_kernel = charge->costs.kernel_samples.at[largest] > trend.samples / 2;
  if (is_in_kernel && pool != NULL)
    trend.fit = InSeconds(series, &trend, FitTimes(series, pool));
  if (trend.share > 0)
    UseInstructions(forecast, &trend, &charge->costs, is_in_kernel);

  // More runs would not move a count, so it needs no margin to be within the limit.
  Guess exponent = trend.fit.exponent;
  bool may_be_over = (trend.is_counted ? exponent.value : exponent.high) > forecast->limit;
  trend.verdict = exponent.low > forecast->limit ? VERDICT_OVER
                  : may_be_over                  ? VERDICT_UNCLEAR
                                                 : VERDICT_WITHIN;
  return trend;
}

// Independent errors add as the sides of a right triangle do. A function that is leaving the cache
// goes on slowing down, but only until it has left.
static Guess PredictTrend(const Series *series, const Trend *trend, double size) {
  double beyond = fmax(0, log(size / LargestSize(series)));
  Guess exponent = trend->fit.exponent;
  if (trend->fit.is_explosive && beyond > 0)
    return (Guess){INFINITY, INFINITY, INFINITY};
  double slowing = trend->leaves_cache ? trend->time_exponent.value - exponent.value : 0;
  double value = exponent.value + fmin(slowing, EXPONENT_RISE);
  double low = value - hypot(value - exponent.low, EXPONENT_FALL);
  double high = value + hypot(fmin(fmax(exponent.high - value, slowing), 1), EXPONENT_RISE);
  double seconds = CostAt(&trend->fit, size, value);
  if (seconds == 0)
    return (Guess){0, 0, 0};
  double drift = hypot(MACHINE_DRIFT, 2 * sqrt((1 - trend->share) / (trend->samples + 4)));
  return (Guess){seconds,
                 seconds / exp(hypot(log(CostAt(&trend->fit, size, low) / seconds), drift)),
                 seconds * exp(hypot(log(CostAt(&trend->fit, size, high) / seconds), drift))};
}

Guess PredictSeconds(const Forecast *forecast, const Trend *only, double size) {
  Guess sum = {0};
  FOR_EACH (Trend, trend, forecast->trends) {
    Guess term = only == NULL || only == trend ? PredictTrend(forecast->series, trend, size)
                                               : (Guess){0, 0, 0};
    sum = (Guess){sum.value + term.value, sum.low + term.low, sum.high + term.high};
  }
  return sum;
}

Guess FindTakeover(const Forecast *forecast, const Trend *trend) {
  const double step = 1.05;
  enum { STEPS = 300 }; // to two million times the largest size
  Guess from = {NAN, NAN, NAN};
  for (int i = 0; i < STEPS && isnan(from.high); i++) {
    double size = LargestSize(forecast->series) * pow(step, i);
    double rival = 0;
    FOR_EACH (Trend, other, forecast->trends)
      rival = fmax(rival, other == trend ? 0 : PredictTrend(forecast->series, other, size).value);
    Guess own = PredictTrend(forecast->series, trend, size);
    if (isinf(own.value) || (i == 0 && own.value >= rival))
      break;
    from = (Guess){fmin(from.value, own.value >= rival ? size : NAN),
                   fmin(from.low, own.high >= rival ? size : NAN), own.low >= rival ? size : NAN};
  }
  return isnan(from.high) ? (Guess){NAN, NAN, NAN} : from;
}

static int ComparePredictions(const void *left, const void *right) {
  const Trend *a = left;
  const Trend *b = right;
  double gap = b->seconds.value == a->seconds.value ? b->share - a->share
                                                    : b->seconds.value - a->seconds.value;
  return (gap > 0) - (gap < 0);
}

static void Rank(Forecast *forecast, double size) {
  forecast->size = size;
  forecast->seconds = PredictSeconds(forecast, NULL, size);
  FOR_EACH (Trend, trend, forecast->trends)
    trend->seconds = PredictTrend(forecast->series, trend, size);
  g_array_sort(forecast->trends, ComparePredictions);
}

static const Trend *FindFirst(const Forecast *forecast, Verdict verdict) {
  FOR_EACH (Trend, trend, forecast->trends)
    if (trend->verdict == verdict)
      return trend;
  return TrendAt(forecast, 0);
}

// What matters is judged at `size`, by the part of each trend that grows.
static void Judge(Forecast *forecast, double size) {
  const Series *series = forecast->series;
  double matters = SHARE_THAT_MATTERS * PredictSeconds(forecast, NULL, size).value;
  double stakes[VERDICT_OVER + 1] = {0};
  double uncounted_stake = 0;
  FOR_EACH (Trend, trend, forecast->trends) {
    // Until there are counts, one that is unclear is feared to be quadratic.
    Guess exponent = trend->fit.exponent;
    bool is_feared = trend->verdict == VERDICT_UNCLEAR && series->counted_sizes < LEAST_SIZES;
    double power = is_feared ? CLAMP(2, exponent.value, exponent.high) : exponent.value;
    double stake = trend->fit.scale * pow(size / trend->fit.size, power);
    stakes[trend->verdict] +=
        trend->fit.is_explosive ? PredictTrend(series, trend, size).value : stake;
    uncounted_stake += trend->verdict == VERDICT_UNCLEAR && !trend->is_counted ? stake : 0;
  }
  forecast->has_suspect = stakes[VERDICT_OVER] + stakes[VERDICT_UNCLEAR] >= matters;

  // A quadratic could matter, and yet have too few samples for a trend.
  double samples = series->samples.at[LargestIndex(series)];
  double unseen = MeasureTime(series, NULL, LargestIndex(series)).cost * FEWEST_FOR_TREND / samples;
  bool wants_samples = samples < PLENTY_FOR_SIZE;
  bool may_miss = wants_samples && unseen * pow(size / LargestSize(series), 2) >= matters;
  forecast->verdict = stakes[VERDICT_OVER] >= matters     ? VERDICT_OVER
                      : forecast->has_suspect || may_miss ? VERDICT_UNCLEAR
                                                          : VERDICT_WITHIN;

  // An exponent takes samples at all sizes. A share takes them only at the largest.
  const Trend *leader = TrendAt(forecast, 0);
  bool is_in_doubt = forecast->verdict == VERDICT_UNCLEAR && uncounted_stake >= matters / 2;
  bool is_leader_rough =
      wants_samples &&
      leader->samples < (leader->is_counted ? PLENTY_FOR_TREND : PLENTY_FOR_EXPONENT);
  forecast->is_early = samples < FEWEST_FOR_SIZE || series->runs.at[0] < FEWEST_RUNS;
  if (forecast->is_early || (may_miss && samples < 2 * FEWEST_FOR_SIZE) ||
      (is_in_doubt && samples < 3 * PLENTY_FOR_SIZE) || (is_leader_rough && !leader->is_counted))
    forecast->need = NEED_ALL_SIZES;
  else if (may_miss || is_leader_rough)
    forecast->need = NEED_LARGEST_SIZE;
}

Forecast *MakeForecast(const Series *series, Question question) {
  Forecast *forecast = NEW_ZEROED(Forecast, 1);
  *forecast = (Forecast){series, .limit = question.limit, .trends = NEW_GARRAY(Trend)};
  double size = isnan(question.size) ? USUAL_REACH * LargestSize(series) : question.size;
  double reach = fmax(1, size / LargestSize(series));

  // With less than this, not even a quadratic in a linear run will matter.
  double least_samples = series->samples.at[LargestIndex(series)] * SHARE_THAT_MATTERS / reach;
  g_autofree Charge *charges =
      ChargeCosts(series, CLAMP(least_samples, FEWEST_FOR_TREND, PLENTY_FOR_TREND), question.limit);
  double least_alone = 0;
  BySize pool = PoolKernelSamples(series, charges, &least_alone);
  for (FunctionId id = 0; id <= series->tree->functions->len; id++) {
    bool is_pooled = charges[id].costs.kernel_samples.at[LargestIndex(series)] < least_alone;
    Trend trend = MakeTrend(forecast, id, &charges[id], is_pooled ? &pool : NULL);
    if (!isnan(trend.fit.exponent.value) || !isnan(trend.calls_exponent))
      g_array_append_val(forecast->trends, trend);
  }
  Rank(forecast, size);
  Judge(forecast, reach * LargestSize(series));

  // Left to choose the size, look far enough to see the culprit in the lead.
  if (isnan(question.size) && forecast->verdict == VERDICT_OVER &&
      TrendAt(forecast, 0)->verdict != VERDICT_OVER)
    Rank(forecast, USUAL_REACH * size);
  forecast->subject = forecast->verdict == VERDICT_WITHIN ? TrendAt(forecast, 0)
                                                          : FindFirst(forecast, forecast->verdict);
  return forecast;
}

void FreeForecast(Forecast *forecast) {
  g_array_unref(forecast->trends);
  g_free(forecast);
}
