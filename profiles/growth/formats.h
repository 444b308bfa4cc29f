// The forms in which a forecast is written, one file each. docs/growth.md lists the JSON keys.
#ifndef PROFILES_GROWTH_FORMATS_H
#define PROFILES_GROWTH_FORMATS_H

#include "profiles/growth/forecast.h"

void AppendTextForecast(GString *out, const Forecast *forecast, bool colour);
void AppendJsonForecast(GString *out, const Forecast *forecast, bool colour);
void AppendHtmlForecast(GString *out, const Forecast *forecast, bool colour);

#endif
