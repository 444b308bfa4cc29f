// Measurements as table cells, so that the study and the benchmark word them alike.
#ifndef BENCHMARKS_TRIALS_CELLS_H
#define BENCHMARKS_TRIALS_CELLS_H

#include "benchmarks/trials/goals.h"
#include "profiles/report/table.h"

#define NO_DIFFERENCE "no detectable difference"

// The median time, or else why there is none. The caller frees it.
char *FormatTiming(const Timing *timing, Plan plan);

void AddMedianCell(Table *table, const Timing *timing, Plan plan);

// Two columns on how far to trust the median, and their cells.
void AddSpreadColumns(Table *table);
void AddSpreadCells(Table *table, const Timing *timing);

// "at least 10", and "22.3" or "not measured". The caller frees them.
char *FormatRange(Range range);
char *FormatGoalValue(double value);

// The goals as a table, and how many were missed.
void AppendGoalTable(GString *out, const GArray *goals, bool colour);

#endif
