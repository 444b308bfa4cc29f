// Lists of goals.
#include "benchmarks/trials/goals.h"

#include <math.h>

#include "profiles/support/arrays.h"

void AddGoal(GArray *goals, double value, Range range, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Goal goal = {g_strdup_vprintf(format, arguments), value, range};
  va_end(arguments);
  g_array_append_val(goals, goal);
}

bool IsMet(const Goal *goal) {
  return goal->value >= goal->range.least && goal->value <= goal->range.most;
}

unsigned CountMissed(const GArray *goals) {
  unsigned missed = 0;
  FOR_EACH (Goal, goal, goals)
    missed += !IsMet(goal);
  return missed;
}
