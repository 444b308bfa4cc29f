// Counts the work of one question to each step's index. That hardly depends on the machine, and is
// the reason behind the times.
//
// valgrind follows the calls of the sample build, so a back end needs no marks to be counted.
#include <math.h>

#include "benchmarks/study/study.h"
#include "benchmarks/trials/scratch.h"
#include "profiles/record/counter.h"
#include "profiles/support/arrays.h"
#include "profiles/support/progress.h"

static const char *const functions_of[QUESTION_COUNT][3] = {
    [QUESTION_LOOKUP] = {"FindRelocAtPos", "FindSymbolAtPos"},
    [QUESTION_POSITION] = {"GetRelocPosition", "GetTargetPosition"},
    [QUESTION_CUT] = {"CutRange"},
};

static const Work unknown_work = {NAN, NAN, NAN, NAN, NAN, NAN};

static Work MeanWork(const Counts *counts, const char *const *names) {
  Work sum = {0};
  for (; *names != NULL; names++) {
    const CountedFunction *function = g_hash_table_lookup(counts->functions, *names);
    if (function == NULL)
      continue;
    sum.calls += (double)function->calls;
    sum.instructions += function->total.instructions;
    sum.reads += function->total.reads;
    sum.misses += function->total.first_level_misses;
    sum.last_level_misses += function->total.last_level_misses;
    sum.wrong_branches += function->total.wrong_branches;
  }
  double calls = sum.calls > 0 ? sum.calls : NAN;
  return (Work){sum.calls,          sum.instructions / calls,      sum.reads / calls,
                sum.misses / calls, sum.last_level_misses / calls, sum.wrong_branches / calls};
}

static Counts *CountLink(Study *study, const Step *step, const Link *link) {
  ShowProgress("%s: counting the work of %s", link->name, step->name);
  g_autofree char *output = ScratchPath("counted");
  g_auto(GStrv) arguments = ProfiledCommand(step, "sample", link, output);
  Job job = {.arguments = (const char **)arguments,
             .timeout_seconds = study->request->plan.timeout_seconds,
             .captures = true};
  g_autoptr(GError) error = NULL;
  Counts *counts =
      CountJob(&job, (Counting){.follows_calls = true, .simulates = true}, NULL, &error);
  if (counts == NULL && study->uncounted == NULL)
    study->uncounted =
        g_strdup_printf("The work of %s was not counted: %s", step->name, error->message);
  return counts;
}

bool CountWork(Study *study, GError **error) {
  study->counted_scale = MIN(study->request->scale, COUNTED_SCALE);
  g_autofree char *folder = ScratchPath("counted-workload");
  Link link;
  if (!GenerateLink(folder, study->counted_scale, study->request->seed, &link, error))
    return false;
  FOR_EACH (Step, step, study->steps) {
    g_autoptr(Counts) counts = IsMeasured(step) ? CountLink(study, step, &link) : NULL;
    for (Question question = 0; question < QUESTION_COUNT; question++)
      step->work[question] =
          counts != NULL ? MeanWork(counts, functions_of[question]) : unknown_work;
  }
  FOR_EACH (Step, step, study->thread_steps)
    for (Question question = 0; question < QUESTION_COUNT; question++)
      step->work[question] = unknown_work;
  return true;
}
