// Whether anything that matters grows too fast, and whether more runs are needed to tell.
#ifndef PROFILES_GROWTH_VERDICT_H
#define PROFILES_GROWTH_VERDICT_H

#include "profiles/growth/forecast.h"

// Sets the verdicts of a ranked forecast, its subject, and whether it wants repeats. `charges` are
// those that its trends were made of.
void JudgeForecast(Forecast *forecast, const GArray *charges);

// How long the next rounds should run sizes[size], as a multiple of the largest size's time.
double EffortFor(const Forecast *forecast, size_t size);

#endif
