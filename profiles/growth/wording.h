// A forecast in words and tables, which the terminal and the page share. The caller frees each
// result.
#ifndef PROFILES_GROWTH_WORDING_H
#define PROFILES_GROWTH_WORDING_H

#include "profiles/growth/forecast.h"
#include "profiles/report/table.h"

char *FormatSize(double size);         // "32,000", "0.125"
double RoundExponent(double exponent); // to two decimals

// Which function will lead, and the verdict.
char *DescribeFinding(const Forecast *forecast);

// What would settle an unclear verdict.
char *DescribeRemedy(const Forecast *forecast);

// Sentences on the cause, the whole run, and which sizes would settle what is unclear.
GPtrArray *ListDetails(const Forecast *forecast);

// The recorder's warnings, and what else limits the forecast.
GPtrArray *ListWarnings(const Forecast *forecast);

// The sizes that would settle an unclear verdict: those of the series, and two more.
GArray *SuggestSizes(const Forecast *forecast);

// How much was run, and how long it took.
char *DescribeSeries(const Series *series);

// The first `most` trends, and a row that sums up the others.
Table *NewTrendTable(const Forecast *forecast, size_t most);
char *DescribeTrendTable(const Forecast *forecast);

Table *NewRunTable(const Forecast *forecast);

#endif
