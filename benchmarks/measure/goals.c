// Lists of goals.
#include "benchmarks/measure/goals.h"

#include <math.h>

#include "profiles/support/arrays.h"

static const struct {
  const char *back_end;
  const char *over;
  double speed_up;
} speed_up_goals[] = {{"hash", "naive", 200},
                      {"tree", "naive", 150},
                      {"btree", "hash", 1.3},
                      {"btree", "tree", 2},
                      {"flat", "naive", 1000}};

void AddGoal(GArray *goals, double value, Range range, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Goal goal = {g_strdup_vprintf(format, arguments), value, range};
  va_end(arguments);
  g_array_append_val(goals, goal);
}

void AddSpeedUpGoals(GArray *goals, const Trial *trial) {
  for (size_t i = 0; i < G_N_ELEMENTS(speed_up_goals); i++) {
    const Timing *slow = FindTiming(trial, speed_up_goals[i].over);
    const Timing *fast = FindTiming(trial, speed_up_goals[i].back_end);
    if (slow != NULL && fast != NULL)
      AddGoal(goals, slow->time.median / fast->time.median, AT_LEAST(speed_up_goals[i].speed_up),
              "%s: speed-up over %s", fast->linker->name, slow->linker->name);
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
