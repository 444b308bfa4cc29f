// One function's trend, from the samples that it answers for.
#ifndef PROFILES_GROWTH_TREND_H
#define PROFILES_GROWTH_TREND_H

#include "profiles/growth/charges.h"
#include "profiles/growth/forecast.h"

// Samples at some size. With fewer than the first, a function's time always goes to its caller, and
// with the second never.
enum { FEWEST_FOR_TREND = 6, PLENTY_FOR_TREND = 60 };

// It has its points and exponents, and no prediction or verdict yet.
Trend *NewTrend(const Forecast *forecast, const Charge *charge);
void FreeTrend(void *data);

#endif
