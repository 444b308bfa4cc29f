// Gives each function a trend, ranks their predictions, and judges the whole by how much time hangs
// on the trends that are over the limit.
#include "profiles/growth/forecast.h"

#include <float.h>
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
  PLENTY_FOR_SHARE = 40,     // of the function that decides the verdict
  PLENTY_FOR_EXPONENT = 200, // of that function, where no counts give it
  FEWEST_FOR_SIZE = 150,
  PLENTY_FOR_SIZE = 1000, // more are waited for only to settle a doubt,
  MOST_FOR_SIZE = 10000,  // and then no more than these
};

enum { FEWEST_RUNS = 3, PLENTY_OF_RUNS = 10 };

static const Function other_time = {.name = "[other]", .symbol = "[other]"};

// What all charges have together, at the largest size.
typedef struct {
  double instruction_seconds; // the mean time of one
  double least_alone;         // the kernel's samples that a function needs for a curve of its own
  BySize pool;                // the kernel's samples of all with fewer
} Whole;

// The same curve, through this time at the largest size.
static GrowthFit InSeconds(const Series *series, GrowthFit fit, double seconds) {
  double unit = seconds / CostAt(&fit, LargestSize(series), fit.exponent.value);
  fit.base *= unit;
  fit.scale *= unit;
  return fit;
}

// Which function pays the kernel for a page depends on which touches it first. So those that have a
// small part of the kernel's time share one curve.
static Whole SumCharges(const Series *series, const Charge *charges) {
  size_t largest = LargestIndex(series);
  BySize instructions = {0};
  double kernel = 0;
  for (FunctionId id = 0; id <= series->tree->functions->len; id++) {
    AddBySize(&instructions, &charges[id].instructions);
    kernel += charges[id].costs.kernel_samples.at[largest];
  }
  GrowthFit fit = FitCounts(series, &instructions, series->counted_sizes);
  double seconds = MeasureTime(series, &series->samples, largest).cost *
                   (1 - kernel / fmax(series->samples.at[largest], 1));
  Whole whole = {seconds / CostAt(&fit, LargestSize(series), fit.exponent.value),
                 .least_alone = kernel / 4};
  for (FunctionId id = 0; id <= series->tree->functions->len; id++)
    if (charges[id].costs.kernel_samples.at[largest] < whole.least_alone)
      AddBySize(&whole.pool, &charges[id].costs.kernel_samples);
  return whole;
}

// Instructions decide, unless they leave out most of the time. Those of only the smaller sizes need
// the times to agree. And the count of a thread that spins, or shares its work, differs from run to
// run: a ragged count cannot overrule a harmless time.
static void UseInstructions(const Forecast *forecast, Trend *trend, const Charge *charge,
                            const Whole *whole, bool is_in_kernel) {
  const Series *series = forecast->series;
  GrowthFit fit = FitCounts(series, &charge->instructions, series->counted_sizes);
  double instructions = CostAt(&fit, LargestSize(series), fit.exponent.value);
  double seconds = trend->times.at[LargestIndex(series)];
  bool is_over = fit.exponent.value > forecast->limit;
  bool do_times_agree = is_over == (trend->time_exponent.value > forecast->limit);
  bool is_ragged = fit.exponent.high - fit.exponent.low > RAGGED_INTERVAL && !fit.is_explosive;
  bool is_partial = series->counted_sizes < series->size_count;
  bool misses_time = is_in_kernel || instructions * SLOWEST_INSTRUCTION_SECONDS < seconds;
  if (instructions == 0 || (!is_over && (misses_time || series->counted_sizes < LEAST_SIZES)) ||
      (!do_times_agree && trend->samples >= FEWEST_SAMPLES &&
       (is_partial || (is_ragged && is_over))))
    return;
  double usual_seconds = fmax(instructions * whole->instruction_seconds, DBL_MIN);
  double unseen = MeasureTime(series, NULL, LargestIndex(series)).cost * FEWEST_SAMPLES /
                  series->samples.at[LargestIndex(series)];
  seconds = fmax(seconds, fmin(usual_seconds, unseen)); // few samples say little
  trend->fit = InSeconds(series, fit, seconds);
  trend->weight = fmax(1, usual_seconds / seconds);
  trend->is_counted = true;
  if (trend->samples < FEWEST_SAMPLES)
    trend->time_exponent = (Guess){NAN, NAN, NAN};
  trend->leaves_cache = trend->time_exponent.low > fit.exponent.high + EXPONENT_FALL;
}

// The kernel can take many times as long over the same pages in one run as in the next. So all that
// whole runs scatter may come from these samples, however small a part they are.
static double LowestInKernel(const Series *series, const BySize *samples) {
  GrowthPoint points[MOST_SIZES];
  for (size_t size = 0; size < series->size_count; size++) {
    GrowthPoint run = MeasureTime(series, NULL, size);
    GrowthPoint *part = &points[size];
    *part = MeasureTime(series, samples, size);
    part->noise = fmax(part->noise, run.noise * run.cost / fmax(part->cost, part->sample_cost));
  }
  return fmax(FitGrowth(points, series->size_count).exponent.low, 0);
}

// More runs would not move a count, so it needs no margin to be within the limit. A time that is
// over it may only be leaving the cache. That leaves steady growth in the kernel, which nothing can
// count: it must be over by more than a cache would explain.
static Verdict JudgeTrend(const Trend *trend, bool grows_in_kernel, double limit) {
  Guess exponent = trend->fit.exponent;
  if (trend->is_counted ? exponent.low > limit
                        : grows_in_kernel && exponent.low > limit + EXPONENT_RISE)
    return VERDICT_OVER;
  return (trend->is_counted ? exponent.value : exponent.high) > limit ? VERDICT_UNCLEAR
                                                                      : VERDICT_WITHIN;
}

// Starting and ending a process take a time that no sample sees, and that does not grow.
static void AddUnseenTime(const Series *series, Trend *trend) {
  double unseen = 0;
  for (size_t size = 0; size < series->size_count; size++) {
    unseen = fmax(
        MeasureTime(series, NULL, size).cost - MeasureTime(series, &series->samples, size).cost, 0);
    trend->times.at[size] += unseen;
  }
  if (isnan(trend->fit.exponent.value))
    trend->fit = (GrowthFit){.size = LargestSize(series)};
  trend->fit.base += unseen;
}

static const Function *FunctionOr(const Series *series, FunctionId id, const Function *otherwise) {
  return id < series->tree->functions->len ? FunctionAt(series->tree, id) : otherwise;
}

static Trend MakeTrend(const Forecast *forecast, FunctionId id, const Charge *charge,
                       const Whole *whole) {
  const Series *series = forecast->series;
  size_t largest = LargestIndex(series);
  Trend trend = {FunctionOr(series, id, &other_time), FunctionOr(series, charge->caller, NULL),
                 FunctionOr(series, charge->callee, NULL),
                 .samples = charge->costs.samples.at[largest], .weight = 1};
  GrowthPoint points[MOST_SIZES];
  BySize calls = {0};
  for (size_t size = 0; size < series->size_count; size++) {
    points[size] = MeasureTime(series, &charge->costs.samples, size);
    trend.times.at[size] = points[size].cost;
    calls.at[size] = charge->costs.calls.at[size] / series->runs.at[size];
  }
  trend.calls_exponent = FitCounts(series, &calls, series->size_count).exponent.value;
  trend.fit = FitGrowth(points, series->size_count);
  trend.time_exponent = trend.fit.exponent;
  double kernel = charge->costs.kernel_samples.at[largest];
  bool is_in_kernel = kernel > trend.samples / 2;
  bool is_pooled = is_in_kernel && kernel < whole->least_alone;
  if (is_pooled)
    trend.fit = InSeconds(series, FitTimes(series, &whole->pool), trend.times.at[largest]);
  UseInstructions(forecast, &trend, charge, whole, is_in_kernel);
  if (trend.function == &other_time)
    AddUnseenTime(series, &trend);
  trend.share = trend.times.at[largest] / MeasureTime(series, NULL, largest).cost;

  // The kernel's time often takes a step at the largest size, when it runs out of pages at hand.
  bool grows_in_kernel = is_in_kernel && !trend.is_counted &&
                         FitGrowth(points, largest).exponent.value > forecast->limit;
  if (grows_in_kernel)
    trend.fit.exponent.low =
        fmin(trend.fit.exponent.low,
             LowestInKernel(series, is_pooled ? &whole->pool : &charge->costs.samples));
  trend.verdict = JudgeTrend(&trend, grows_in_kernel, forecast->limit);
  return trend;
}

static bool IsUnpredictable(const Trend *trend) {
  return trend->fit.is_explosive || trend->fit.is_leap;
}

// Independent errors add as the sides of a right triangle do. A function that is leaving the cache
// goes on slowing down, but only until it has left.
static Guess PredictTrend(const Series *series, const Trend *trend, double size) {
  double beyond = fmax(0, log(size / LargestSize(series)));
  Guess exponent = trend->fit.exponent;
  if (IsUnpredictable(trend) && beyond > 0)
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
  bool is_counted = series->counted_sizes >= LEAST_SIZES;
  double matters = 0;
  FOR_EACH (Trend, trend, forecast->trends)
    matters +=
        SHARE_THAT_MATTERS *
        PredictTrend(series, trend, IsUnpredictable(trend) ? LargestSize(series) : size).value;
  double stakes[VERDICT_OVER + 1] = {0};
  double timed_doubt = 0; // the stake that more runs could settle
  FOR_EACH (Trend, trend, forecast->trends) {
    // Without counts, one that is unclear is feared to be quadratic. So is one that they leave out,
    // if it has enough samples to say anything.
    Guess exponent = trend->fit.exponent;
    bool is_feared = trend->verdict == VERDICT_UNCLEAR &&
                     (!is_counted || (!trend->is_counted && trend->samples >= FEWEST_SAMPLES));
    double power = is_feared ? CLAMP(2, exponent.value, exponent.high) : exponent.value;
    double stake = IsUnpredictable(trend)
                       ? PredictTrend(series, trend, size).value
                       : trend->weight * trend->fit.scale * pow(size / trend->fit.size, power);
    stakes[trend->verdict] += isnan(stake) ? 0 : stake;
    bool may_move = !trend->is_counted && exponent.low <= forecast->limit + EXPONENT_RISE;
    timed_doubt += trend->verdict == VERDICT_UNCLEAR && may_move ? stake : 0;
  }
  forecast->has_suspect = stakes[VERDICT_OVER] + stakes[VERDICT_UNCLEAR] >= matters;

  // Without counts, a quadratic could matter and yet have too few samples to be seen.
  size_t largest = LargestIndex(series);
  double samples = series->samples.at[largest];
  bool may_miss = !is_counted && samples < PLENTY_FOR_SIZE;
  forecast->verdict = stakes[VERDICT_OVER] >= matters     ? VERDICT_OVER
                      : forecast->has_suspect || may_miss ? VERDICT_UNCLEAR
                                                          : VERDICT_WITHIN;
  forecast->needs_runs =
      forecast->verdict == VERDICT_UNCLEAR &&
      (may_miss || (timed_doubt >= matters / 4 &&
                    (samples < MOST_FOR_SIZE || series->runs.at[largest] < PLENTY_OF_RUNS)));
}

static bool IsRough(const Forecast *forecast) {
  const Series *series = forecast->series;
  double samples = series->samples.at[LargestIndex(series)];
  double plenty = forecast->subject->is_counted ? PLENTY_FOR_SHARE : PLENTY_FOR_EXPONENT;
  return series->runs.at[LargestIndex(series)] < FEWEST_RUNS || samples < FEWEST_FOR_SIZE ||
         (samples < PLENTY_FOR_SIZE && forecast->subject->samples < plenty);
}

Forecast *MakeForecast(const Series *series, Question question) {
  Forecast *forecast = NEW_ZEROED(Forecast, 1);
  *forecast = (Forecast){series, .limit = question.limit, .trends = NEW_GARRAY(Trend)};
  double size = isnan(question.size) ? USUAL_REACH * LargestSize(series) : question.size;
  double reach = fmax(1, size / LargestSize(series));

  // With a smaller share than this, not even a quadratic in a linear run will matter.
  g_autofree Charge *charges =
      ChargeCosts(series, SHARE_THAT_MATTERS / fmax(reach, USUAL_REACH), question.limit);
  Whole whole = SumCharges(series, charges);
  for (FunctionId id = 0; id <= series->tree->functions->len; id++) {
    Trend trend = MakeTrend(forecast, id, &charges[id], &whole);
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
  forecast->is_rough = IsRough(forecast);
  return forecast;
}

void FreeForecast(Forecast *forecast) {
  g_array_unref(forecast->trends);
  g_free(forecast);
}
