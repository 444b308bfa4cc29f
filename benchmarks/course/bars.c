#include "benchmarks/course/bars.h"

#include <math.h>

#include "benchmarks/course/back_end.h"
#include "benchmarks/course/mystery.h"

#define PROFILE_ADVICE "Record a link with atpos-prof, and read its report from the top."

// Progress is on a log scale, where each halving of a cost counts the same. The bar may lie above
// `from` or below it.
static bool Judge(Grading *grading, double figure, double from, double bar, const char *advice) {
  double progress = log(figure / from) / log(bar / from);
  if (progress >= 1)
    return true;
  grading->progress = progress > 0 ? progress : 0;
  g_string_append_printf(grading->message, "\nYou have come %.0f%% of the way, on a log scale. %s",
                         floor(100 * grading->progress), advice);
  return false;
}

static bool JudgeByStep(Grading *grading, double figure, const char *advice) {
  return Judge(grading, figure, grading->step->from, grading->step->bar, advice);
}

bool CheckCost(Grading *grading) {
  double count;
  const Task *task = LinkTask(grading, COST_TASK, COUNT_INSTRUCTIONS, &count);
  if (task == NULL)
    return false;
  grading->instructions = count;
  double gain = task->instructions / count;
  g_string_printf(grading->message,
                  "%.1f million instructions to naive's %.1f: a gain of %.2f, and the bar is %g.",
                  count / 1e6, task->instructions / 1e6, gain, grading->step->bar);
  return JudgeByStep(grading, gain, PROFILE_ADVICE);
}

bool CheckOwnCost(Grading *grading) {
  double count;
  const Task *task = LinkTask(grading, COST_TASK, COUNT_INSTRUCTIONS_OUTSIDE_LINKER, &count);
  if (task == NULL)
    return false;
  double gain = task->instructions / count;
  g_string_printf(
      grading->message,
      "%.2f million of them are in the back end and libraries: a gain of %.0f, and the bar is %g.",
      count / 1e6, gain, grading->step->bar);
  return JudgeByStep(grading, gain, "cachegrind counts them by function and by line.");
}

bool CheckGrowth(Grading *grading) {
  double costs[] = {grading->instructions, 0};
  const Task *task = LinkTask(grading, GROWTH_TASK, COUNT_INSTRUCTIONS, &costs[1]);
  if (task == NULL)
    return false;
  double larger = task->scale / grading->baseline->tasks[COST_TASK].scale;
  double exponent = log(costs[1] / costs[0]) / log(larger);
  g_string_printf(grading->message, "%g times the input costs %.1f times as much: n^%.2f, and ",
                  larger, costs[1] / costs[0], exponent);
  if (grading->step->bar == 0) {
    g_string_append(grading->message, "this lab sets no bar.");
    return true;
  }
  g_string_append_printf(grading->message, "the bar is n^%g.", grading->step->bar);
  return JudgeByStep(grading, MAX(exponent, 1),
                     "Profile two scales, and see which function grows faster than the input.");
}

bool CheckWindows(Grading *grading) {
  static const char *const spacings[] = {"16", "16384"};
  double costs[G_N_ELEMENTS(spacings)];
  for (size_t at = 0; at < G_N_ELEMENTS(spacings); at++) {
    const char *command[] = {grading->entrant.windows, spacings[at], NULL};
    g_autoptr(GError) fault = NULL;
    if (!RunCounted(&grading->entrant, command, COUNT_INSTRUCTIONS, &costs[at], &fault)) {
      g_string_printf(grading->message, "With items %s bytes apart, the back end %s", spacings[at],
                      fault->message);
      return false;
    }
  }
  double ratio = costs[1] / costs[0];
  g_string_printf(
      grading->message,
      "Items %s bytes apart cost %.1f times as much to find as %s apart, and the bar is %g.",
      spacings[1], ratio, spacings[0], grading->step->bar);
  return JudgeByStep(grading, ratio,
                     "Profile benchmarks/course/windows/main.c with your back end.");
}

// The count is rounded to tens of thousands, because paths and libraries move its last digits.
bool CheckMisses(Grading *grading) {
  double count;
  const Task *task = LinkTask(grading, GROWTH_TASK, COUNT_MISSES, &count);
  if (task == NULL)
    return false;
  double thousands = 10 * round(count / 1e4);
  g_string_printf(grading->message,
                  "%.0f thousand misses of the cache at scale %g, and the bar is %g.", thousands,
                  task->scale, grading->step->bar);
  return JudgeByStep(grading, thousands, "cachegrind shows them by function and by line.");
}

bool FindMysteryBar(Grading *grading) {
  const char *seed = grading->baseline->seed;
  g_string_printf(grading->message, "It is graded as the mystery of '%s'.", seed);
  if (CanWriteMysteries())
    return SealMystery(grading->baseline, &grading->seal, &grading->error);
  g_autoptr(GError) fault = NULL;
  if (!ReadSeal(grading->submission->source->str, seed, &grading->seal, &fault))
    g_string_assign(grading->message, fault->message);
  return fault == NULL;
}

bool CheckMysteryCost(Grading *grading) {
  double count;
  if (LinkTask(grading, MYSTERY_TASK, COUNT_INSTRUCTIONS, &count) == NULL)
    return false;
  const Seal *seal = &grading->seal;
  double millions = ceil(count / 1e6);
  g_string_printf(grading->message, "%.0f million instructions. It began at %u, and the bar is %u.",
                  millions, seal->start, seal->bar);
  return Judge(grading, millions, seal->start - 1, seal->bar, PROFILE_ADVICE);
}
