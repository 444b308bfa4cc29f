// What a series says about larger sizes: each function's trend, and whether any grows too fast.
#ifndef PROFILES_GROWTH_FORECAST_H
#define PROFILES_GROWTH_FORECAST_H

#include "profiles/growth/series.h"

// The limit where the user sets none. It lies well over n log n, and well under a quadratic.
#define USUAL_LIMIT 1.5

typedef struct {
  double size;  // to predict, or NAN to have one chosen
  double limit; // of the exponent
} Question;

typedef enum { VERDICT_WITHIN, VERDICT_UNCLEAR, VERDICT_OVER } Verdict;

typedef struct {
  const Function *function;
  const Function *caller, *callee; // as in a Charge, or NULL
  BySize times;                    // of one run
  double samples;                  // at the largest size
  double share;                    // of the run there

  // The exponents are NAN for a function that has calls, but whose time is counted in its callers.
  GrowthFit fit; // of its instructions if `is_counted`, or else of its time; in seconds either way
  bool is_counted;
  double weight;     // how many times its time it counts for, if it has more of the instructions
  bool leaves_cache; // its time grows faster than its instructions
  Guess time_exponent;
  double calls_exponent; // or NAN
  Guess seconds;         // at the predicted size; INFINITY if it grows faster than any power
  Verdict verdict;
} Trend;

// It points into its series, so adding a run ends its life.
typedef struct {
  const Series *series;
  double size; // that is predicted
  double limit;
  Guess seconds;  // of the whole run at that size
  GArray *trends; // Trend, the largest prediction first; they add up to the whole run

  Verdict verdict;      // of all that matters, taken together
  const Trend *subject; // the trend that decides it, or else the first
  bool has_suspect;     // whether some trends that matter are over the limit, or may be
  bool is_rough;        // whether more runs would narrow the ranges by much
  bool needs_runs;      // whether they could settle a verdict that is unclear
} Forecast;

Forecast *MakeForecast(const Series *series, Question question);
void FreeForecast(Forecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecast, FreeForecast)

// One trend's time at any size, or the whole run's if `only` is NULL.
Guess PredictSeconds(const Forecast *forecast, const Trend *only, double size);

// The size from which a trend will lead. NAN if it leads now, or may never.
Guess FindTakeover(const Forecast *forecast, const Trend *trend);

static inline Trend *TrendAt(const Forecast *forecast, size_t index) {
  return &g_array_index(forecast->trends, Trend, index);
}

#endif
