// A back end is graded in steps, and the first that fails ends the grading: speed counts only once
// the answers are right. Every figure comes from valgrind, and every link is compared with naive's,
// the counted ones too, so nothing is gained by doing less while being measured.
#include "benchmarks/grade/back_end.h"

#include <inttypes.h>
#include <string.h>

#include "benchmarks/measure/progress.h"
#include "benchmarks/measure/statistics.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

#define CHECKER_AGREES "Agrees with the model"
#define CHECKER_DISAGREES "The back end "

typedef struct {
  Baseline *baseline;
  const Bar *bar;
  const char *name;
  const GString *source;
  double seconds;
  Entrant entrant;
  double instructions; // of COST_TASK, once they are known to be fairly earned
  GString *message;    // of the current step
  GError *error;       // the grader's own
} Grading;

static bool Build(Grading *grading) {
  g_autoptr(GError) fault = NULL;
  bool is_built =
      BuildEntrant(grading->name, grading->source, grading->seconds, &grading->entrant, &fault);
  if (!is_built)
    g_string_printf(grading->message, "It does not compile: the compiler %s", fault->message);
  else if (*grading->entrant.warnings != '\0')
    g_string_printf(grading->message, "It compiles, with warnings.%s", grading->entrant.warnings);
  else
    g_string_assign(grading->message, "It compiles.");
  return is_built;
}

static bool CheckContract(Grading *grading) {
  g_autofree char *seed = g_strdup_printf("%" PRIu32, grading->baseline->checker_seed);
  Job job = {.arguments = (const char *[]){grading->entrant.checker, seed, NULL},
             .directory = grading->entrant.folder};
  Outcome outcome;
  g_autoptr(GError) fault = NULL;
  bool succeeded = RunCapped(job, &grading->entrant.allowance, &outcome, &fault);
  const char *verdict = strstr(outcome.output, succeeded ? CHECKER_AGREES : CHECKER_DISAGREES);
  g_autofree char *printed = QuoteLines(outcome.errors);

  if (verdict == NULL)
    g_string_printf(grading->message, "The back end %s",
                    succeeded ? "ends the program before it is checked." : fault->message);
  else if (succeeded)
    g_string_assign(grading->message, verdict);
  else
    g_string_printf(grading->message, "%s%s%s%sThe contract is in include/atpos/index.h.", verdict,
                    *printed ? "It printed:" : "", printed, *printed ? "\n" : "");
  ClearOutcome(&outcome);
  return succeeded && verdict != NULL;
}

// Returns the task if the submission links it as naive does.
static const Task *LinkTask(Grading *grading, uint32_t number, Counts *counts) {
  const Task *task = GetTask(grading->baseline, number, &grading->error);
  if (task == NULL)
    return NULL;
  ShowProgress("%s: linking at scale %g", grading->name, task->scale);
  g_autoptr(GError) fault = NULL;
  g_autofree char *checksum = RunEntrant(&grading->entrant, &task->link, counts, &fault);
  if (g_strcmp0(checksum, task->checksum) == 0)
    return task;
  grading->instructions = 0;
  g_string_printf(grading->message,
                  "The link %s\nIts input was: atpos gen --scale %g --seed %" PRIu32 " DIR",
                  checksum != NULL ? "gives other bytes than naive's." : fault->message,
                  task->scale, task->seed);
  return NULL;
}

static bool CheckOutput(Grading *grading) {
  for (uint32_t number = 0; number < OUTPUT_TASKS; number++)
    if (LinkTask(grading, number, NULL) == NULL)
      return false;
  g_string_printf(grading->message, "The same bytes as naive, on %d seeds.", OUTPUT_TASKS);
  return true;
}

static bool Conclude(Grading *grading, const Task *task, const Counts *counts, bool is_met) {
  g_autofree char *hottest = NameHottest(counts);
  g_string_append_printf(grading->message, "\nMost at scale %g: %s.", task->scale, hottest);
  if (!is_met)
    g_string_append_printf(grading->message, "\n%s", grading->bar->advice);
  return is_met;
}

static bool CheckCost(Grading *grading) {
  g_auto(Counts) counts = {0};
  const Task *task = LinkTask(grading, COST_TASK, &counts);
  if (task == NULL)
    return false;
  if (grading->bar->must_sweep && !g_hash_table_contains(counts.functions, "RelaxBySweeps")) {
    g_string_assign(grading->message, "This lab is about the data structure, so back_end.schedule "
                                      "must stay SCHEDULE_SWEEP.");
    return false;
  }
  grading->instructions = counts.total;
  double gain = task->instructions / counts.total;
  g_string_printf(grading->message,
                  "%.1f million instructions to naive's %.1f: a gain of %.2f, and the bar is %g.",
                  counts.total / 1e6, task->instructions / 1e6, gain, grading->bar->least_gain);
  return Conclude(grading, task, &counts, gain >= grading->bar->least_gain);
}

static bool CheckGrowth(Grading *grading) {
  g_auto(Counts) counts = {0};
  const Task *task = LinkTask(grading, GROWTH_TASK, &counts);
  if (task == NULL)
    return false;
  double scales[] = {grading->baseline->tasks[COST_TASK].scale, task->scale};
  double costs[] = {grading->instructions, counts.total};
  double exponent = FitExponent(scales, costs, G_N_ELEMENTS(scales));
  double most = grading->bar->most_exponent;
  g_string_printf(grading->message, "%g times the input costs %.1f times as much: n^%.2f, and ",
                  scales[1] / scales[0], costs[1] / costs[0], exponent);
  if (most > 0)
    g_string_append_printf(grading->message, "the bar is n^%g.", most);
  else
    g_string_append(grading->message, "this lab sets no bar.");
  return Conclude(grading, task, &counts, most == 0 || exponent <= most);
}

typedef struct {
  const char *name;
  bool (*passes)(Grading *grading);
  uint32_t points;
  uint32_t points_without_growth; // in a lab that sets no bar for it
} Step;

static const Step steps[] = {
    {"build", Build, 0, 0},          {"contract", CheckContract, 10, 10},
    {"output", CheckOutput, 10, 10}, {"cost", CheckCost, 30, 80},
    {"growth", CheckGrowth, 50, 0},
};

bool GradeBackEnd(Baseline *baseline, const char *name, const GString *source, double seconds,
                  Grade *grade, GError **error) {
  g_autoptr(GString) message = g_string_new(NULL);
  Grading grading = {baseline, &grade->lab->bar, name, source, seconds, .message = message};
  const Step *failed = NULL;
  for (const Step *step = steps; step < steps + G_N_ELEMENTS(steps); step++) {
    uint32_t points = grading.bar->most_exponent > 0 ? step->points : step->points_without_growth;
    if (failed != NULL) {
      AddCheck(grade, step->name, points, CHECK_SKIPPED, "Not tried until '%s' passes.",
               failed->name);
      continue;
    }
    ShowProgress("%s: %s", name, step->name);
    failed = step->passes(&grading) ? NULL : step;
    AddCheck(grade, step->name, points, failed ? CHECK_FAILED : CHECK_PASSED, "%s", message->str);
  }
  grade->instructions = (uint64_t)grading.instructions;
  ClearEntrant(&grading.entrant);
  if (grading.error != NULL)
    g_propagate_error(error, grading.error);
  return grading.error == NULL;
}
