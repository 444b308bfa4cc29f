// What the kit claims, as ranges that measured ratios must fall in. A ratio of two runs made side
// by side holds on another machine; a time would not.
#ifndef BENCHMARKS_TRIALS_GOALS_H
#define BENCHMARKS_TRIALS_GOALS_H

#include "benchmarks/trials/trial.h"

typedef struct {
  double least; // or -INFINITY
  double most;  // or INFINITY
} Range;

#define AT_LEAST(bound) ((Range){bound, INFINITY})
#define AT_MOST(bound) ((Range){-INFINITY, bound})

typedef struct {
  char *what;
  double value; // NAN if it could not be measured, which misses the goal
  Range range;
} Goal;

void AddGoal(GArray *goals, double value, Range range, const char *format, ...) G_GNUC_PRINTF(4, 5);

bool IsMet(const Goal *goal);
unsigned CountMissed(const GArray *goals);

#endif
