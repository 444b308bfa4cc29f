// Lists of goals.
#include "benchmarks/measure/goals.h"

#include <math.h>

#include "profiles/support/arrays.h"

static const struct {
  const char *back_end;
  double speed_up;
} speed_up_goals[] = {{"hash", 200}, {"tree", 200}, {"flat", 1000}};

void AddGoal(GArray *goals, double value, Range range, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Goal goal = {g_strdup_vprintf(format, arguments), value, range};
  va_end(arguments);
  g_array_append_val(goals, goal);
}

void AddSpeedUpGoals(GArray *goals, const Trial *trial) {
  const Timing *naive = FindTiming(trial, "naive");
  for (size_t i = 0; i < G_N_ELEMENTS(speed_up_goals) && naive != NULL; i++) {
    const Timing *timing = FindTiming(trial, speed_up_goals[i].back_end);
    if (timing != NULL)
      AddGoal(goals, naive->time.median / timing->time.median, AT_LEAST(speed_up_goals[i].speed_up),
              "%s: speed-up over naive", timing->linker->name);
  }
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
