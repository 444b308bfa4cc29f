// A back end is graded in steps, and the first that fails ends the grading: speed counts only once
// the answers are right. Every figure comes from valgrind, and every link is compared with naive's,
// the counted ones too, so nothing is gained by doing less while being measured.
#include "benchmarks/course/back_end.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

#define CHECKER_ROUNDS "400"
#define CHECKER_AGREES "Agrees with the model"
#define CHECKER_DISAGREES "The back end "
#define FAILING_CALLS "failing.c"

enum { MOST_PROGRAM_BYTES = 64 << 20 };

static bool Build(Grading *grading) {
  g_autoptr(GError) fault = NULL;
  const Submission *submission = grading->submission;
  g_autofree char *name = g_path_get_basename(submission->path);
  bool is_built =
      BuildEntrant(name, submission->source, submission->seconds, &grading->entrant, &fault);
  if (!is_built)
    g_string_printf(grading->message, "It does not compile: the compiler %s", fault->message);
  else if (*grading->entrant.warnings != '\0')
    g_string_printf(grading->message, "It compiles, with warnings.%s", grading->entrant.warnings);
  else
    g_string_assign(grading->message, "It compiles.");
  return is_built;
}

// A program of an earlier grading opens as this one does. Anything else is the student's work.
static bool MayReplace(const char *path, const GString *program, GError **error) {
  g_autoptr(GString) old = g_file_test(path, G_FILE_TEST_EXISTS)
                               ? ReadInput(path, MOST_PROGRAM_BYTES, NULL)
                               : g_string_new(program->str);
  return (old != NULL && strncmp(old->str, program->str, strcspn(program->str, "\n")) == 0) ||
         SetError(error, "%s exists already, and may hold your work", path);
}

// The checker has left the calls in the entrant's folder.
static void OfferProgram(Grading *grading) {
  const char *program = grading->submission->debug_program;
  if (program == NULL) {
    g_string_append(grading->message,
                    "\nAdd --debug PROGRAM to get these calls as a program for gdb and ASan.");
    return;
  }
  g_autofree char *written = g_build_filename(grading->entrant.folder, FAILING_CALLS, NULL);
  g_autofree char *calls = g_strconcat(program, ".c", NULL);
  g_autoptr(GError) fault = NULL;
  g_autoptr(GString) text = ReadInput(written, MOST_PROGRAM_BYTES, &fault);
  if (text != NULL && MayReplace(calls, text, &fault) &&
      WriteOutput(calls, text->str, text->len, &fault) &&
      BuildForDebugging(grading->submission->path, calls, program, &fault))
    g_string_append_printf(grading->message,
                           "\nWrote %s, and built %s from it. Run that by itself or in gdb.", calls,
                           program);
  else
    g_string_append_printf(grading->message, "\nCannot build %s: %s", program, fault->message);
}

static bool CheckContract(Grading *grading) {
  g_autofree char *seed = g_strdup_printf("%" PRIu32, grading->baseline->checker_seed);
  Job job = {.arguments = WORDS(grading->entrant.checker, seed, CHECKER_ROUNDS, FAILING_CALLS),
             .directory = grading->entrant.folder};
  g_auto(Outcome) outcome = {0};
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
  if (!succeeded && verdict != NULL)
    OfferProgram(grading);
  return succeeded && verdict != NULL;
}

const Task *LinkTask(Grading *grading, uint32_t number, Event event, double *count) {
  const Task *task = GetTask(grading->baseline, number, &grading->error);
  if (task == NULL)
    return NULL;
  ShowProgress("%s: linking at scale %g", grading->submission->path, task->scale);
  const char *schedule = grading->lab->allows_any_schedule ? NULL : SWEEP_OPTION;
  g_autoptr(GError) fault = NULL;
  g_autofree char *checksum =
      RunLink(&grading->entrant, &task->link, schedule, event, count, &fault);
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
    if (LinkTask(grading, number, COUNT_NOTHING, NULL) == NULL)
      return false;
  g_string_printf(grading->message, "The same bytes as naive, on %d seeds.", OUTPUT_TASKS);
  return true;
}

static const Step first_steps[] = {
    {"build", Build, .points = 0},
    {"contract", CheckContract, .points = 10},
    {"output", CheckOutput, .points = 10},
    {0},
};

// Any progress earns a point, and only reaching the bar earns the last.
static void TakeStep(Grading *grading, const Step *step, Grade *grade) {
  const Check *failure = FirstFailure(grade);
  if (failure != NULL) {
    AddCheck(grade, step->name, step->points, CHECK_SKIPPED, "Not tried until '%s' passes.",
             failure->name);
    return;
  }
  ShowProgress("%s: %s", grading->submission->path, step->name);
  grading->step = step;
  grading->progress = 0;
  Verdict verdict = step->passes(grading) ? CHECK_PASSED : CHECK_FAILED;
  Check *check = AddCheck(grade, step->name, step->points, verdict, "%s", grading->message->str);
  if (verdict == CHECK_FAILED && step->points > 0)
    check->earned = (uint32_t)ceil(grading->progress * (step->points - 1));
}

bool GradeBackEnd(Baseline *baseline, const Submission *submission, Grade *grade, GError **error) {
  g_autoptr(GString) message = g_string_new(NULL);
  Grading grading = {baseline, submission, grade->lab, .message = message};
  for (const Step *step = first_steps; step->name != NULL; step++)
    TakeStep(&grading, step, grade);
  for (const Step *step = grade->lab->steps; step->name != NULL; step++)
    TakeStep(&grading, step, grade);
  grade->instructions = (uint64_t)grading.instructions;
  ClearEntrant(&grading.entrant);
  if (grading.error != NULL)
    g_propagate_error(error, grading.error);
  return grading.error == NULL;
}
