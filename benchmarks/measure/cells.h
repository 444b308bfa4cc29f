// Measurements as table cells, so that the study and the benchmark word them alike.
#ifndef BENCHMARKS_MEASURE_CELLS_H
#define BENCHMARKS_MEASURE_CELLS_H

#include "benchmarks/measure/goals.h"
#include "profiles/report/table.h"

#define NO_DIFFERENCE "no detectable difference"

// The median time, or else why there is none. The caller frees it.
char *FormatTiming(const Timing *timing, Plan plan);

// The columns "time", "95% interval", "runs" and "peak memory", and their cells.
void AddTimingColumns(Table *table);
void AddTimingCells(Table *table, const Timing *timing, Plan plan);

// A ratio of two times, unless they do not differ by more than noise.
void AddRatioCell(Table *table, double ratio, Difference difference);

// The goals as a table, and how many were missed.
void AppendGoalTable(GString *out, const GArray *goals, bool colour);

#endif
