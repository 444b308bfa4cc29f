// Judges each trend by its interval, and then the whole by how much time hangs on each verdict.
#include "profiles/growth/verdict.h"

#include <math.h>

#include "profiles/growth/trend.h"
#include "profiles/support/arrays.h"

// A trend is within the limit, or over it, if the opposite has no more than this chance: if its
// whole interval lies on one side. A false alarm stops somebody's work, so for "over" the chance is
// shared out among all the suspects.
#define DOUBT 0.025

// To look again and again is to give luck more tries. So stopping early takes this much less doubt.
#define DOUBT_TO_STOP (DOUBT / 10)

enum {
  LEAST_ROUNDS = 3,
  MOST_EFFORT = 3,
  PLENTY_FOR_LEADER = 400,  // samples at all sizes
  PLENTY_FOR_SERIES = 5000, // the same
  PLENTY_FOR_SIZE = 2000,   // samples at the largest
};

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
  if (chance <= DOUBT)
    return VERDICT_WITHIN;
  return chance >= 1 - standard.doubt_of_over && !trend->may_be_cache ? VERDICT_OVER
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
  double samples = forecast->series->samples.at[LargestIndex(forecast->series)];
  double unseen_seconds =
      forecast->runs[LargestIndex(forecast->series)].cost * FEWEST_FOR_TREND / samples;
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
  Stake stake = {.largest = TrendAt(forecast, 0)};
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

static bool IsUnclear(const Trend *trend) {
  return trend->verdict == VERDICT_UNCLEAR;
}

static bool IsUnclearForLackOfRuns(const Trend *trend) {
  return IsUnclear(trend) && !trend->may_be_all_misses && WouldRepeatsHelp(trend->fits[0]);
}

// What some unclear trends may come to. Each counts with the top of its range, times the chance
// that it is over. One that could be large counts with half of that top, however unlikely it is.
static Stake SumUnclear(const Forecast *forecast, bool (*is_counted)(const Trend *trend)) {
  Stake stake = {.largest = TrendAt(forecast, 0)};
  double highest = 0;
  double most = 0;
  for (guint i = 0; i < forecast->trends->len; i++) {
    const Trend *trend = TrendAt(forecast, i);
    if (!is_counted(trend))
      continue;
    Guess seconds = StakeOf(forecast, trend);
    double chance = ChanceOver(forecast, trend);
    stake.seconds += chance * seconds.high;
    highest = fmax(highest, seconds.high);
    stake.largest = chance * seconds.value > most ? trend : stake.largest;
    most = fmax(most, chance * seconds.value);
  }
  stake.seconds = fmax(stake.seconds, highest / 2);
  return stake;
}

// Whether the functions that will take the most time are known well enough to predict it.
static bool AreLeadersSharp(const Forecast *forecast) {
  if (SumOfCounts(&forecast->series->samples) >= PLENTY_FOR_SERIES)
    return true;
  for (guint i = 0; i < forecast->trends->len; i++) {
    const Trend *trend = TrendAt(forecast, i);
    if (trend->may_split && trend->verdict != VERDICT_OVER &&
        trend->seconds.value >= SHARE_THAT_MATTERS * forecast->seconds.value)
      return false;
  }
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
  return SumUnclear(forecast, IsUnclearForLackOfRuns).seconds >=
         fmax(standard.seconds_that_matter, SumOverLimit(forecast).seconds / 2);
}

void JudgeForecast(Forecast *forecast, const GArray *charges) {
  Standard standard = SetStandard(forecast);
  for (guint i = 0; i < forecast->trends->len; i++)
    TrendAt(forecast, i)->verdict = JudgeTrend(forecast, TrendAt(forecast, i), standard);
  Stake over = SumOverLimit(forecast);
  Stake unclear = SumUnclear(forecast, IsUnclear);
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
