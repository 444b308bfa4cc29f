// Fits each function's share of the time, ranks the predictions, and weighs the evidence.
#include "profiles/growth/forecast.h"

#include <math.h>

#include "profiles/growth/charges.h"
#include "profiles/support/arrays.h"

// Without a size to predict, look this many times further than was measured.
#define USUAL_REACH 10

// A trend is within the limit, or over it, if the opposite has no more than this chance: if its
// whole interval lies on one side. A false alarm stops somebody's work, so for "over" the chance is
// shared out among all the suspects.
#define DOUBT 0.025

// To look again and again is to give luck more tries. So stopping early takes this much less doubt.
#define DOUBT_TO_STOP (DOUBT / 10)

// What no fit can know, at the ends of a range. The machine's speed drifts. And beyond the measured
// sizes the exponent may change, mostly upwards, as the data leave one cache after another.
#define MACHINE_DRIFT 0.2
#define EXPONENT_FALL 0.1
#define EXPONENT_RISE 0.25

enum {
  LEAST_ROUNDS = 3,
  MOST_EFFORT = 3,
  FEWEST_FOR_TREND = 6, // samples at some size; with fewer, a function's time goes to its caller
  PLENTY_FOR_TREND = 60,
  PLENTY_FOR_LEADER = 500, // samples at all sizes
  PLENTY_FOR_SIZE = 2000,
};

static const Function other_time = {.name = "[other]", .symbol = "[other]"};

static Trend *TrendAt(const Forecast *forecast, guint index) {
  return forecast->trends->pdata[index];
}

static size_t Largest(const Forecast *forecast) {
  return forecast->series->size_count - 1;
}

// The kernel measures the run's time exactly, and the samples only share it out. So the noise of
// sampling shrinks with the share that is left to other functions.
static void ConvertSamples(const Forecast *forecast, const Counts *samples, GrowthPoint *points) {
  const Series *series = forecast->series;
  double overhead = MeasureOverhead(series);
  for (size_t size = 0; size < series->size_count; size++) {
    double all = series->samples.at[size];
    double run_seconds = forecast->runs[size].cost;
    double sample_cost = fmax(run_seconds - overhead, run_seconds / 2) / fmax(all, 1);
    points[size] = forecast->runs[size];
    points[size].cost = sample_cost * samples->at[size];
    points[size].sample_cost = sample_cost * (all - samples->at[size] + 1) / (all + 1);
  }
}

static void AddFit(const Forecast *forecast, Trend *trend, const GrowthPoint *points) {
  GrowthFit *fit = FitGrowth(points, forecast->series->size_count);
  if (fit != NULL)
    trend->fits[trend->fit_count++] = fit;
}

static void FitParts(const Forecast *forecast, Trend *trend, const Charge *charge) {
  GrowthPoint points[MOST_SIZES];
  ConvertSamples(forecast, &charge->under_caller.samples, points);
  AddFit(forecast, trend, points);
  Counts rest = {0};
  for (size_t size = 0; size <= Largest(forecast); size++)
    rest.at[size] = fmax(0, charge->own.samples.at[size] - charge->under_caller.samples.at[size]);
  ConvertSamples(forecast, &rest, points);
  AddFit(forecast, trend, points);
}

// Adds what is left of each run after all its samples have been converted.
static void AddUnsampledTime(const Forecast *forecast, GrowthPoint *points) {
  GrowthPoint sampled[MOST_SIZES];
  ConvertSamples(forecast, &forecast->series->samples, sampled);
  for (size_t size = 0; size <= Largest(forecast); size++)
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

static Trend *NewTrend(const Forecast *forecast, const Charge *charge) {
  const Function *function = FunctionOrNull(forecast, charge->function);
  Trend *trend = NEW_ZEROED(Trend, 1);
  trend->function = function != NULL ? function : &other_time;
  trend->caller = FunctionOrNull(forecast, charge->caller);
  trend->callee = FunctionOrNull(forecast, charge->callee);
  trend->is_split = charge->is_split;
  trend->may_split = charge->may_split && !charge->is_split;
  const PathCounts *counts = charge->is_split ? &charge->under_caller : &charge->own;
  trend->samples = SumOfCounts(&counts->samples);
  trend->takeover_size = NAN;

  ConvertSamples(forecast, &charge->own.samples, trend->points);
  if (function == NULL)
    AddUnsampledTime(forecast, trend->points);
  if (charge->is_split)
    FitParts(forecast, trend, charge);
  else
    AddFit(forecast, trend, trend->points);
  trend->exponent = trend->fit_count > 0 ? GuessExponent(trend->fits[0]) : (Guess){NAN, NAN, NAN};
  trend->calls_exponent = FitCalls(forecast->series, &counts->calls);
  return trend;
}

static void FreeTrend(void *data) {
  Trend *trend = data;
  for (size_t i = 0; trend != NULL && i < trend->fit_count; i++)
    FreeGrowthFit(trend->fits[i]);
  g_free(trend);
}

// If each cost keeps to its curve.
static Guess Extrapolate(const Forecast *forecast, const Trend *trend, double size) {
  if (trend != NULL)
    return GuessCost((const GrowthFit *const *)trend->fits, trend->fit_count, size);
  g_autoptr(GPtrArray) fits = g_ptr_array_new();
  for (guint i = 0; i < forecast->trends->len; i++)
    for (size_t j = 0; j < TrendAt(forecast, i)->fit_count; j++)
      g_ptr_array_add(fits, TrendAt(forecast, i)->fits[j]);
  return GuessCost((const GrowthFit *const *)fits->pdata, fits->len, size);
}

// Independent errors add as the sides of a right triangle do.
Guess PredictSeconds(const Forecast *forecast, const Trend *trend, double size) {
  Guess seconds = Extrapolate(forecast, trend, size);
  if (seconds.value == 0)
    return seconds;
  double beyond = fmax(0, log(size / LargestSize(forecast->series)));
  double below = hypot(log(seconds.value / seconds.low), EXPONENT_FALL * beyond);
  double above = hypot(log(seconds.high / seconds.value), EXPONENT_RISE * beyond);
  return (Guess){seconds.value, seconds.value / exp(hypot(below, MACHINE_DRIFT)),
                 seconds.value * exp(hypot(above, MACHINE_DRIFT))};
}

double ShareNow(const Forecast *forecast, const Trend *trend) {
  return trend->points[Largest(forecast)].cost / forecast->runs[Largest(forecast)].cost;
}

static int ComparePredictions(const void *left, const void *right) {
  double a = (*(Trend *const *)left)->seconds.value;
  double b = (*(Trend *const *)right)->seconds.value;
  return (a < b) - (a > b);
}

static void Rank(Forecast *forecast, double size) {
  forecast->size = size;
  forecast->seconds = PredictSeconds(forecast, NULL, size);
  for (guint i = 0; i < forecast->trends->len; i++)
    TrendAt(forecast, i)->seconds = PredictSeconds(forecast, TrendAt(forecast, i), size);
  g_ptr_array_sort(forecast->trends, ComparePredictions);
}

// The size at which it is judged what matters.
static double Horizon(const Forecast *forecast) {
  return fmax(forecast->size, LargestSize(forecast->series));
}

// What the verdict rests on.
typedef struct {
  double seconds_that_matter; // at the horizon
  double doubt_of_over;
} Standard;

static double ChanceOver(const Forecast *forecast, const Trend *trend) {
  return trend->fit_count > 0 ? ChanceOfExponentOver(trend->fits[0], forecast->limit) : 0;
}

// The time at the horizon of the part that the exponent is about.
static Guess StakeOf(const Forecast *forecast, const Trend *trend) {
  return GuessCost((const GrowthFit *const *)trend->fits, MIN(trend->fit_count, 1),
                   Horizon(forecast));
}

static Standard SetStandard(const Forecast *forecast) {
  double matters = SHARE_THAT_MATTERS * Extrapolate(forecast, NULL, Horizon(forecast)).value;
  int suspects = 0;
  for (guint i = 0; i < forecast->trends->len; i++)
    suspects += ChanceOver(forecast, TrendAt(forecast, i)) > DOUBT &&
                StakeOf(forecast, TrendAt(forecast, i)).high >= matters;
  return (Standard){matters, DOUBT / MAX(suspects, 1)};
}

static Verdict JudgeTrend(const Forecast *forecast, const Trend *trend, Standard standard) {
  double chance = ChanceOver(forecast, trend);
  return chance <= DOUBT                        ? VERDICT_WITHIN
         : chance >= 1 - standard.doubt_of_over ? VERDICT_OVER
                                                : VERDICT_UNCLEAR;
}

// Functions that are unclear one by one may be clear together. This finds the function that grows
// the fastest with its callees, among those that are over the limit and matter.
static Trend *FindSpreadCost(const Forecast *forecast, const GArray *charges, Standard standard) {
  Trend *fastest = NULL;
  FOR_EACH (Charge, charge, charges) {
    double callees = SumOfCounts(&charge->with_callees) - SumOfCounts(&charge->own.samples);
    if (callees < PLENTY_FOR_TREND)
      continue;
    Charge whole = *charge;
    whole.own.samples = charge->with_callees;
    whole.is_split = false;
    whole.caller = whole.callee = NO_FUNCTION;
    Trend *trend = NewTrend(forecast, &whole);
    trend->has_callees = true;
    trend->verdict = JudgeTrend(forecast, trend, standard);
    bool is_fastest = trend->verdict == VERDICT_OVER &&
                      StakeOf(forecast, trend).value >= standard.seconds_that_matter &&
                      (fastest == NULL || trend->exponent.low >= fastest->exponent.low);
    FreeTrend(is_fastest ? fastest : trend);
    fastest = is_fastest ? trend : fastest;
  }
  return fastest;
}

// Whether a quadratic could matter, and yet have too few samples for a trend.
static bool LacksSamples(const Forecast *forecast, Standard standard) {
  double samples = forecast->series->samples.at[Largest(forecast)];
  double unseen_seconds = forecast->runs[Largest(forecast)].cost * FEWEST_FOR_TREND / samples;
  double reach = Horizon(forecast) / LargestSize(forecast->series);
  return samples < PLENTY_FOR_SIZE &&
         unseen_seconds * reach * reach >= standard.seconds_that_matter;
}

// The time at the horizon that hangs on some trends, and the one on which most of it hangs.
typedef struct {
  double seconds;
  const Trend *largest;
} Stake;

static Stake SumOverLimit(const Forecast *forecast) {
  Stake stake = {0};
  double most = 0;
  for (guint i = 0; i < forecast->trends->len; i++) {
    const Trend *trend = TrendAt(forecast, i);
    double seconds = trend->verdict == VERDICT_OVER ? StakeOf(forecast, trend).value : 0;
    stake.seconds += seconds;
    stake.largest = seconds > most ? trend : stake.largest;
    most = fmax(most, seconds);
  }
  return stake;
}

// What the unclear trends may come to. Each counts with the top of its range, times the chance that
// it is over. One that could be large counts with half of that top, however unlikely it is.
static Stake SumUnclear(const Forecast *forecast, bool only_if_repeats_help) {
  Stake stake = {0};
  double most = 0;
  for (guint i = 0; i < forecast->trends->len; i++) {
    const Trend *trend = TrendAt(forecast, i);
    if (trend->verdict != VERDICT_UNCLEAR ||
        (only_if_repeats_help && !WouldRepeatsHelp(trend->fits[0])))
      continue;
    double seconds = StakeOf(forecast, trend).high;
    stake.seconds += ChanceOver(forecast, trend) * seconds;
    stake.largest = seconds > most ? trend : stake.largest;
    most = fmax(most, seconds);
  }
  stake.seconds = fmax(stake.seconds, most / 2);
  return stake;
}

// Whether the functions that will take the most time are known well enough to predict it.
static bool AreLeadersSharp(const Forecast *forecast) {
  if (forecast->series->samples.at[Largest(forecast)] >= PLENTY_FOR_SIZE)
    return true;
  for (guint i = 0; i < forecast->trends->len; i++)
    if (TrendAt(forecast, i)->may_split &&
        TrendAt(forecast, i)->seconds.value >= SHARE_THAT_MATTERS * forecast->seconds.value)
      return false;
  return TrendAt(forecast, 0)->samples >= PLENTY_FOR_LEADER;
}

static bool WantsRepeats(const Forecast *forecast, Standard standard) {
  if (forecast->series->rounds->len < LEAST_ROUNDS || forecast->lacks_samples ||
      !AreLeadersSharp(forecast))
    return true;
  const Trend *subject = forecast->subject;
  if (forecast->verdict == VERDICT_OVER && ChanceOver(forecast, subject) < 1 - DOUBT_TO_STOP &&
      WouldRepeatsHelp(subject->fits[0]))
    return true;

  // Once there is a culprit, all that is left to find is a worse one.
  return SumUnclear(forecast, true).seconds >=
         fmax(standard.seconds_that_matter, SumOverLimit(forecast).seconds / 2);
}

static void Judge(Forecast *forecast, const GArray *charges) {
  Standard standard = SetStandard(forecast);
  for (guint i = 0; i < forecast->trends->len; i++)
    TrendAt(forecast, i)->verdict = JudgeTrend(forecast, TrendAt(forecast, i), standard);
  Stake over = SumOverLimit(forecast);
  Stake unclear = SumUnclear(forecast, false);
  forecast->lacks_samples = LacksSamples(forecast, standard);
  if (over.seconds >= standard.seconds_that_matter) {
    forecast->verdict = VERDICT_OVER;
    forecast->subject = over.largest;
  } else if (over.seconds + unclear.seconds >= standard.seconds_that_matter) {
    forecast->spread = FindSpreadCost(forecast, charges, standard);
    forecast->verdict = forecast->spread != NULL ? VERDICT_OVER : VERDICT_UNCLEAR;
    forecast->subject = forecast->spread != NULL ? forecast->spread : unclear.largest;
  } else {
    forecast->verdict = forecast->lacks_samples ? VERDICT_UNCLEAR : VERDICT_WITHIN;
    forecast->subject = TrendAt(forecast, 0);
  }
  forecast->wants_repeats = WantsRepeats(forecast, standard);
}

// The largest size shows which functions there are. After that the small sizes are short of
// samples, as a cost that grows fast has little of their time.
double EffortFor(const Forecast *forecast, size_t size) {
  const Series *series = forecast->series;
  return forecast->lacks_samples ? 1 : fmin(LargestSize(series) / series->sizes[size], MOST_EFFORT);
}

// Only a trend that is ahead at the largest size has to be overtaken.
static bool HasOvertakenAll(const Forecast *forecast, const Trend *trend, double size) {
  double seconds = Extrapolate(forecast, trend, size).value;
  for (guint i = 0; i < forecast->trends->len; i++) {
    const Trend *rival = TrendAt(forecast, i);
    if (ShareNow(forecast, rival) > ShareNow(forecast, trend) &&
        Extrapolate(forecast, rival, size).value >= seconds)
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
  double least_samples = series->samples.at[Largest(forecast)] * SHARE_THAT_MATTERS *
                         LargestSize(series) / Horizon(forecast);
  g_autoptr(GArray) charges =
      ChargeSamples(series, CLAMP(least_samples, FEWEST_FOR_TREND, PLENTY_FOR_TREND));
  FOR_EACH (Charge, charge, charges)
    if (charge->function == NO_FUNCTION || SumOfCounts(&charge->own.samples) > 0 ||
        SumOfCounts(&charge->own.calls) > 0)
      g_ptr_array_add(forecast->trends, NewTrend(forecast, charge));
  Rank(forecast, forecast->size);
  Judge(forecast, charges);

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
