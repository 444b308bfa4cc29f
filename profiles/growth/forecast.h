// What a series says about larger sizes: each function's trend, and whether any grows too fast.
#ifndef PROFILES_GROWTH_FORECAST_H
#define PROFILES_GROWTH_FORECAST_H

#include "profiles/growth/series.h"

// The limit where the user sets none. It lies well over n log n, and well under a quadratic.
#define USUAL_LIMIT 1.5

// A cost matters if it will have this share of the run.
#define SHARE_THAT_MATTERS 0.1

typedef struct {
  double size;  // to predict, or NAN to have one chosen
  double limit; // of the exponent
} Question;

typedef enum { VERDICT_WITHIN, VERDICT_UNCLEAR, VERDICT_OVER } Verdict;

typedef struct {
  const Function *function;
  const Function *caller; // or NULL
  const Function *callee; // or NULL: a library's function that has most of the time
  bool is_split;          // the exponents are those of the part under `caller`
  bool may_split;         // more samples may show that
  bool may_be_cache;      // it may be linear, and only seem faster as its data leave a cache
  bool may_be_all_misses; // so whatever its exponent turns out to be
  bool has_callees;       // the time of all its callees is included

  GrowthPoint points[MOST_SIZES];
  double samples;
  GrowthFit *fits[2]; // the second is for the rest of a function that is split
  size_t fit_count;   // 0 for a function that has calls, but whose time is counted in its callers

  Guess exponent;        // NAN without a fit
  double calls_exponent; // or NAN
  Guess seconds;         // at the predicted size
  double takeover_size;  // from which it leads, or NAN; only for the first trend and the subject
  Verdict verdict;
} Trend;

// It points into its series, so adding a run ends its life.
typedef struct {
  const Series *series;
  GrowthPoint runs[MOST_SIZES]; // the whole run's time
  double size;                  // that is predicted
  double limit;
  Guess seconds;           // of the whole run at that size
  double seconds_if_cache; // the same if all that may be a cache is one, and goes on linearly
  GPtrArray *trends;       // Trend, the largest prediction first; they add up to the whole run

  // Of all that matters, taken together.
  Verdict verdict;
  const Trend *subject; // the trend that decides the verdict, or else the first
  Trend *spread;        // the subject, if that is a function with its callees; or NULL
  bool lacks_samples;   // so few that a cost that matters could have gone unseen
  bool wants_repeats;   // more runs of the same sizes would give a better answer
} Forecast;

Forecast *MakeForecast(const Series *series, Question question);
void FreeForecast(Forecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecast, FreeForecast)

// One trend's time at any size, or the whole run's if `trend` is NULL.
Guess PredictSeconds(const Forecast *forecast, const Trend *trend, double size);

// The same if each cost keeps to its curve, so with a narrower range.
Guess Extrapolate(const Forecast *forecast, const Trend *trend, double size);

// Its share of the run at the largest size that was measured.
double ShareNow(const Forecast *forecast, const Trend *trend);

static inline Trend *TrendAt(const Forecast *forecast, size_t index) {
  return forecast->trends->pdata[index];
}

// The size at which it is judged what matters.
static inline double Horizon(const Forecast *forecast) {
  return MAX(forecast->size, LargestSize(forecast->series));
}

#endif
