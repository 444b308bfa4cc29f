// A program's versions as a picture: a bar for each, as long as its time and split by function.
//
// All bars share one linear scale, so that a gain looks as large as it is. Those that are too short
// to read are drawn again below, magnified.
#ifndef PROFILES_REPORT_BARS_H
#define PROFILES_REPORT_BARS_H

#include "profiles/analysis/paired.h"
#include "profiles/analysis/totals.h"

typedef struct {
  const char *name;
  double seconds;       // NAN if it has no time, and so no bar
  const char *absence;  // then why, in a few words
  const Totals *totals; // or NULL, for a bar of one piece
  double cpu_seconds;   // the part of `seconds` that `totals` divides; the rest is waiting
  const Gain *gain;     // over the bar before; NULL in the first, and where there is none
  const char *sum;      // of the chart's `functions` in words, to stand before the time; or NULL
} Bar;

typedef struct {
  const Bar *bars;
  size_t count;
  const char *label; // what the picture shows, for those who cannot see it

  // Usually NULL: the bars then show the own time of the functions that cost or change most. Else
  // they show these, with their callees. None may call another; NULL ends
  // them.
  const char *const *functions;
  const char *functions_noun; // for a bar's `sum`, as in "16.9 ms in lookups"

  bool is_counted; // its "seconds" are instructions
} BarChart;

// Appends an <svg> that holds its own style and fills any width. Returns its height in ems.
double AppendBars(GString *out, const BarChart *chart);

#endif
