#include "benchmarks/grade/baseline.h"

#include "benchmarks/grade/grade.h"
#include "benchmarks/grade/seed.h"
#include "benchmarks/measure/progress.h"
#include "benchmarks/measure/scratch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

enum { NAIVE_SECONDS = 600, MOST_NAIVE_BYTES = 1 << 20 };

static const double scales[TASK_COUNT] = {0.03, 0.04, 0.05, 0.06, 0.1, 0.4};

bool OpenBaseline(const char *seed, Baseline *baseline, GError **error) {
  if (!IsInstalled("valgrind"))
    return SetError(error, "valgrind, which counts the instructions, is not installed");
  Dice dice = DiceOf(seed);
  *baseline = (Baseline){.checker_seed = Roll(&dice, 0, UINT32_MAX)};
  for (uint32_t at = 0; at < TASK_COUNT; at++)
    baseline->tasks[at] = (Task){.scale = scales[at], .seed = Roll(&dice, 0, 999999)};

  g_autofree char *path = CoursePath("linker/index/naive.c");
  g_autoptr(GString) source = ReadInput(path, MOST_NAIVE_BYTES, error);
  if (source == NULL || !OpenScratch(error))
    return false;
  ShowProgress("building naive");
  if (BuildEntrant("naive.c", source, NAIVE_SECONDS, &baseline->naive, error))
    return true;
  g_prefix_error(error, "%s: the compiler ($CC, or cc) cannot build it: ", path);
  return false;
}

const Task *GetTask(Baseline *baseline, uint32_t number, GError **error) {
  Task *task = &baseline->tasks[number];
  if (task->checksum != NULL)
    return task;
  g_autofree char *folder = ScratchPath("task-%u", number);
  if (!GenerateLink(folder, task->scale, task->seed, &task->link, error))
    return NULL;

  ShowProgress("linking with naive at scale %g", task->scale);
  g_auto(Counts) counts = {0};
  task->checksum =
      RunEntrant(&baseline->naive, &task->link, number == COST_TASK ? &counts : NULL, error);
  task->instructions = counts.total;
  if (task->checksum != NULL)
    return task;
  g_prefix_error(error, "cannot grade here%s: the link with naive ",
                 number == COST_TASK ? " (does 'valgrind --tool=cachegrind true' work?)" : "");
  return NULL;
}
