// Counts the work of one question to each step's index. That hardly depends on the machine, and is
// the reason behind the times.
//
// valgrind follows the calls of the sample build, so a back end needs no marks to be counted.
#include <glib/gstdio.h>
#include <math.h>

#include "benchmarks/study/study.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/scratch.h"
#include "profiles/record/counter.h"
#include "profiles/support/arrays.h"
#include "profiles/support/progress.h"

// In a smaller study, counting at COUNTED_SCALE would take as long as timing does.
#define LONG_STUDY_SCALE 0.5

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

static void ForgetWork(GArray *steps) {
  FOR_EACH (Step, step, steps)
    for (Question question = 0; question < QUESTION_COUNT; question++)
      step->work[question] = unknown_work;
}

// Where a step's link leaves its counts.
static const char *CountsFolder(const Step *step) {
  return Keep(ScratchPath("counts-of-%s", step->name));
}

static Job PlanCounting(const Study *study, const Step *step, const Link *link) {
  g_mkdir(CountsFolder(step), S_IRWXU);
  const char *output = Keep(ScratchPath("counted-by-%s", step->name));
  g_auto(GStrv) command = ProfiledCommand(step, "sample", link, output);
  Counting counting = {.follows_calls = true, .simulates = true};
  g_auto(GStrv) counted = CountingCommand((const char **)command, counting, CountsFolder(step));
  // The baseline takes longest, and so gets a core to itself.
  GStrv arguments = CONCAT_WORDS(step == Baseline(study) ? NULL : WORDS("nice"), counted);
  return (Job){.arguments = (const char **)arguments,
               .name = "valgrind",
               .timeout_seconds = study->request->plan.timeout_seconds,
               .captures = true};
}

static void ReadWork(Study *study, Step *step, const Job *job, const Outcome *outcome) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Counts) counts =
      CheckOutcome(job, outcome, &error) ? ReadCounts(CountsFolder(step), &error) : NULL;
  for (Question question = 0; counts != NULL && question < QUESTION_COUNT; question++)
    step->work[question] = MeanWork(counts, operations[question].functions);
  if (counts == NULL && study->uncounted == NULL)
    study->uncounted = SAY("The work of %s was not counted: %s", step->name, error->message);
}

// A count does not mind a busy machine, so all steps are counted at once.
static bool CountSteps(Study *study, const Link *link, GError **error) {
  g_autoptr(GArray) jobs = NEW_GARRAY(Job);
  FOR_EACH (Step, step, study->steps) {
    if (IsMeasured(step)) {
      Job job = PlanCounting(study, step, link);
      g_array_append_val(jobs, job);
    }
  }
  ShowProgress("%s: counting the work of each step", link->name);
  g_autofree Outcome *outcomes = NEW_ZEROED(Outcome, jobs->len);
  bool has_run = RunJobs((Job *)(void *)jobs->data, jobs->len, outcomes, error);
  guint at = 0;
  FOR_EACH (Step, step, study->steps) {
    if (!IsMeasured(step))
      continue;
    Job *job = &g_array_index(jobs, Job, at);
    if (has_run)
      ReadWork(study, step, job, &outcomes[at]);
    ClearOutcome(&outcomes[at++]);
    g_strfreev((GStrv)job->arguments);
  }
  return has_run;
}

bool CountWork(Study *study, GError **error) {
  const Request *request = study->request;
  bool is_quick = request->scale < LONG_STUDY_SCALE && request->check == NULL;
  study->counted_scale = MIN(request->scale, is_quick ? COUNTED_SCALE / 2 : COUNTED_SCALE);
  ForgetWork(study->steps);
  ForgetWork(study->thread_steps);
  if (!CanCountCalls()) {
    study->uncounted =
        "The work of one call is left out, because valgrind miscounts calls on this processor.";
    return true;
  }
  const char *folder = Keep(ScratchPath("counted-workload"));
  Link link;
  return GenerateLink(folder, study->counted_scale, request->seed, &link, error) &&
         CountSteps(study, &link, error);
}
