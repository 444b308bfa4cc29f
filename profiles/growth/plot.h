// A forecast's times against its sizes, on log-log axes, where a power law is a straight line.
#ifndef PROFILES_GROWTH_PLOT_H
#define PROFILES_GROWTH_PLOT_H

#include "profiles/growth/forecast.h"

// The insides of an <svg> and of a <ul>, which profiles/growth/page.css styles.
void AppendGrowthPlot(GString *out, GString *legend, const Forecast *forecast);

#endif
