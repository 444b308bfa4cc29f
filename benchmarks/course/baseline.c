#include "benchmarks/course/baseline.h"

#include "benchmarks/course/grade.h"
#include "benchmarks/course/seed.h"
#include "benchmarks/trials/scratch.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

#define NAIVE "linker/index/naive.c"

static const double scales[TASK_COUNT] = {0.03, 0.04, 0.05, 0.06, 0.1, 0.4, 0.25};

static bool BuildNaive(Baseline *baseline, GError **error) {
  if (!IsInstalled("valgrind"))
    return SetError(error, "valgrind, which counts the instructions, is not installed");
  g_autoptr(GString) source = ReadCourseFile(NAIVE, error);
  if (source == NULL || !OpenScratch(error))
    return false;
  ShowProgress("building naive");
  if (BuildEntrant("naive.c", source, TRUSTED_SECONDS, &baseline->naive, error))
    return true;
  g_prefix_error(error, NAIVE ": the compiler ($CC, or cc) cannot build it: ");
  return false;
}

bool SeedBaseline(Baseline *baseline, const char *seed, GError **error) {
  if (baseline->seed == NULL && !BuildNaive(baseline, error))
    return false;
  if (g_strcmp0(baseline->seed, seed) == 0)
    return true;
  g_free(baseline->seed);
  baseline->seed = g_strdup(seed);
  baseline->naive.allowance.seconds_used = 0;
  Dice dice = DiceOf(seed);
  baseline->checker_seed = Roll(&dice, 0, UINT32_MAX);
  for (uint32_t at = 0; at < TASK_COUNT; at++) {
    g_free(baseline->tasks[at].checksum);
    g_strfreev(baseline->tasks[at].link.arguments);
    baseline->tasks[at] = (Task){.scale = scales[at], .seed = Roll(&dice, 0, 999999)};
  }
  return true;
}

const Task *GetTask(Baseline *baseline, uint32_t number, GError **error) {
  Task *task = &baseline->tasks[number];
  if (task->checksum != NULL)
    return task;
  g_autofree char *folder = ScratchPath("task-%u", number);
  if (!GenerateLink(folder, task->scale, task->seed, &task->link, error))
    return NULL;

  // Where only its bytes are wanted, naive takes the quicker schedule.
  ShowProgress("linking with naive at scale %g", task->scale);
  bool is_counted = number == COST_TASK;
  task->checksum =
      RunLink(&baseline->naive, &task->link, is_counted ? SWEEP_OPTION : "--schedule=pending",
              is_counted ? COUNT_INSTRUCTIONS : COUNT_NOTHING, &task->instructions, error);
  if (task->checksum != NULL)
    return task;
  g_prefix_error(error, "cannot grade here%s: the link with naive ",
                 is_counted ? " (does 'valgrind --tool=cachegrind true' work?)" : "");
  return NULL;
}
