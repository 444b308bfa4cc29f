// The first check that fails ends the grading: speed counts only once the answers are right. Every
// run is compared with the baseline's, the counted ones too, so nothing is gained by doing less
// while being measured.
//
// A failure is the student's only if the baseline, tried again just then, does not fail too. So a
// machine that has broken, or a lab whose output varies, stops the grader and costs nobody points.
#include "benchmarks/course/checks.h"

#include <math.h>

#include "benchmarks/course/mystery.h"
#include "benchmarks/course/texts.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

// Points start this far beyond the starter's own figure, so that an idle edit earns none.
#define LEAST_GAIN 1.05
#define LEAST_FALL_OF_EXPONENT 0.05

enum { MOST_SHOWN_BYTES = 80 };

typedef struct {
  Entrant *baseline;
  Entrant entrant;
  const Submission *submission;
  Grade *grade;
  GError *error; // not the student's

  Step step; // the current one, which the rest is about
  GString *message;
  size_t extra_bytes; // the most that one run printed beyond what the baseline did
  double figure;
  double progress; // towards a bar that was missed, from 0 to 1
} Grading;

#define SAY(grading, ...) g_string_append_printf((grading)->message, __VA_ARGS__)

// ---- Right answers -----------------------------------------------------------------------------

static const Run *AskBaseline(Grading *grading, const char *size, bool is_counted) {
  Step step = grading->step;
  step.run = step.oracle != NULL && !is_counted ? step.oracle : step.run;
  step.measure = is_counted ? step.measure : NULL;
  Values values = {.seed = grading->grade->seed, .n = size};
  return RunStep(grading->baseline, &step, values, &grading->error);
}

static void ConfirmFailure(Grading *grading, const char *size, const GString *expected) {
  g_autoptr(GString) before = g_string_new_len(expected->str, (gssize)expected->len);
  g_hash_table_remove_all(grading->baseline->runs);
  const Run *again = AskBaseline(grading, size, false);
  if (again != NULL && !g_string_equal(again->result, before))
    SetError(&grading->error,
             "%s/lab.ini:%u: the starter's own output differs from run to run, so nothing can be "
             "compared with it; does it hold a time, an address or a path?",
             grading->grade->lab->folder, grading->step.line);
}

static void ShowDifference(Grading *grading, const GString *given, const GString *expected) {
  size_t start = 0;
  size_t line = 1;
  size_t at = 0;
  for (; at < MIN(given->len, expected->len) && given->str[at] == expected->str[at]; at++)
    if (given->str[at] == '\n') {
      line++;
      start = at + 1;
    }
  if (at - start > MOST_SHOWN_BYTES / 2)
    start = at - MOST_SHOWN_BYTES / 2;
  SAY(grading, "Its output differs from the starter's in line %zu:", line);
  for (const GString *side = given; side != NULL; side = side == given ? expected : NULL)
    SAY(grading, "\n  %-10s %.*s", side == given ? "yours:" : "starter's:",
        (int)MIN(strcspn(side->str + start, "\n"), MOST_SHOWN_BYTES), side->str + start);
}

static void ShowFailure(Grading *grading, const Run *run, const GString *expected, Values values) {
  const Step *step = &grading->step;
  g_autofree char *output = QuoteLines(run->outcome.exit_status == 1 ? run->outcome.output : "");
  g_autofree char *errors = QuoteLines(run->outcome.errors);
  if (run->failure != NULL)
    SAY(grading, "It %s.%s%s", run->failure, output, errors);
  else if (step->writes != NULL)
    SAY(grading, "It writes other bytes to '%s' than the starter does.", step->writes);
  else
    ShowDifference(grading, run->result, expected);
  g_autofree char *both =
      step->prepare ? g_strjoin(" && ", step->prepare, step->run, NULL) : g_strdup(step->run);
  g_autofree char *command = ExpandCommand(both, values);
  SAY(grading, "\nThe command was: %s", command);
}

static size_t PrintedBytes(const Run *run) {
  return run->outcome.output_bytes + strlen(run->outcome.errors);
}

// The submission's run, if it gives the baseline's result.
static const Run *RunRightly(Grading *grading, const char *size) {
  const Run *right = AskBaseline(grading, size, !isnan(grading->step.gain));
  Values values = {.seed = grading->grade->seed, .n = size};
  const Run *run =
      right != NULL ? RunStep(&grading->entrant, &grading->step, values, &grading->error) : NULL;
  if (run == NULL)
    return NULL;
  bool is_complaint = run->failure != NULL && !run->outcome.timed_out;
  if (!is_complaint && PrintedBytes(run) > PrintedBytes(right))
    grading->extra_bytes = MAX(grading->extra_bytes, PrintedBytes(run) - PrintedBytes(right));
  if (run->failure == NULL && g_string_equal(run->result, right->result))
    return run;
  grading->grade->instructions = 0;
  ShowFailure(grading, run, right->result, values);
  ConfirmFailure(grading, size, right->result);
  return NULL;
}

// ---- Bars --------------------------------------------------------------------------------------

static void SayCount(Grading *grading, const char *before, double count) {
  if (count >= 1e6)
    SAY(grading, "%s%.*f million", before, count >= 1e7 ? 1 : 2, count / 1e6);
  else if (count >= 1e5)
    SAY(grading, "%s%.0f thousand", before, count / 1e3);
  else
    SAY(grading, "%s%.0f", before, count);
}

// Progress is on a log scale, where each halving of a cost counts the same.
static bool Judge(Grading *grading, double figure, double from, double bar, bool is_floor) {
  grading->figure = figure;
  double room = is_floor ? figure / bar : bar / figure;
  if (room >= 1) {
    SAY(grading, " The margin is %.2f times.", room);
    return true;
  }
  double way = is_floor ? bar / from : from / bar;
  grading->progress = way > 1 ? MAX(1 + log(room) / log(way), 0) : 0;
  if (grading->step.points > 0)
    SAY(grading, "\nYou have come %.0f%% of the way, on a log scale.",
        floor(100 * grading->progress));
  return false;
}

// The baseline is counted only where a figure needs it, since it may be very slow.
static double CountBaseline(Grading *grading, const char *size) {
  const Run *run = grading->error == NULL ? AskBaseline(grading, size, true) : NULL;
  return run != NULL ? MAX(run->count, 1) : 1;
}

static bool JudgeCount(Grading *grading, const char *size, double count) {
  const Step *step = &grading->step;
  const Lab *lab = grading->grade->lab;
  SayCount(grading, "", count);
  SAY(grading, " %s", step->measure->words);
  if (step->outside != NULL)
    SAY(grading, " outside %s", step->outside);
  if (!isnan(step->gain)) {
    double before = CountBaseline(grading, size);
    SAY(grading, " to %s's ", lab->baseline ? strrchr(lab->baseline, '/') + 1 : "the starter");
    SayCount(grading, "", before);
    SAY(grading, ": a gain of %.2f, and the bar is %g.", before / count, step->gain);
    return Judge(grading, before / count, isnan(step->from) ? LEAST_GAIN : step->from, step->gain,
                 true);
  }
  if (isnan(step->most)) {
    SAY(grading, ", and this check sets no bar.");
    return true;
  }
  SayCount(grading, ", and the bar is ", step->most);
  SAY(grading, ".");
  bool needs_from = isnan(step->from) && count > step->most;
  return Judge(grading, count, needs_from ? CountBaseline(grading, size) / LEAST_GAIN : step->from,
               step->most, false);
}

static bool JudgeGrowth(Grading *grading, char **sizes, double costlier) {
  const Step *step = &grading->step;
  double larger = g_ascii_strtod(sizes[1], NULL) / g_ascii_strtod(sizes[0], NULL);
  double exponent = log(costlier) / log(larger);
  SAY(grading, "From n = %s to %s, its %s grow %.1f times: n^%.2f, and ", sizes[0], sizes[1],
      step->measure->words, costlier, exponent);
  if (isnan(step->exponent)) {
    SAY(grading, "this check sets no bar.");
    return true;
  }
  SAY(grading, "the bar is n^%g.", step->exponent);
  double from = pow(larger, step->from);
  if (isnan(step->from) && exponent > step->exponent && step->points > 0)
    from = CountBaseline(grading, sizes[1]) / CountBaseline(grading, sizes[0]) /
           pow(larger, LEAST_FALL_OF_EXPONENT);
  return Judge(grading, costlier, from, pow(larger, step->exponent), false);
}

// ---- Steps -------------------------------------------------------------------------------------

static bool Passes(Grading *grading) {
  const Step *step = &grading->step;
  g_auto(GStrv) sizes = g_regex_split_simple(" *, *", step->sizes ? step->sizes : "1", 0, 0);
  double counts[2] = {0};
  for (size_t at = 0; sizes[at] != NULL; at++) {
    const Run *run = RunRightly(grading, sizes[at]);
    if (run == NULL)
      return false;
    counts[at > 0] = MAX(run->count, 1);
  }
  if (step->measure == NULL) {
    SAY(grading, "The same output as the starter's.");
    return true;
  }
  if (g_str_equal(step->name, "cost") && step->measure == FindMeasure("instructions") &&
      step->mystery == NULL)
    grading->grade->instructions = (uint64_t)counts[0];
  return sizes[1] != NULL ? JudgeGrowth(grading, sizes, counts[1] / counts[0])
                          : JudgeCount(grading, sizes[0], counts[0]);
}

static void OfferProgram(Grading *grading) {
  const Submission *submission = grading->submission;
  if (submission->debug_program == NULL) {
    SAY(grading, "\nAdd --debug PROGRAM to get this failure as a program for gdb.");
    return;
  }
  g_autofree char *file = g_canonicalize_filename(submission->path, NULL);
  g_autofree char *program = g_canonicalize_filename(submission->debug_program, NULL);
  g_autofree char *command =
      ExpandCommand(grading->step.debug, (Values){grading->grade->seed, NULL, file, program});
  Task task = {command, grading->entrant.folder, TRUSTED_SECONDS, .is_build = true};
  g_autoptr(Run) run = RunCapped(task, &grading->error);
  if (run != NULL)
    SAY(grading, "\n%s%s", run->outcome.output, run->outcome.errors);
}

// Whether the grading goes on. Any progress earns a point, and only reaching the bar earns the
// last.
static bool TakeStep(Grading *grading) {
  const Step *step = &grading->step;
  ShowProgress("%s: %s", grading->submission->path, step->name);
  g_string_truncate(grading->message, 0);
  grading->progress = grading->figure = 0;
  grading->extra_bytes = 0;
  bool passes = Passes(grading);
  bool misses_bar = !passes && grading->figure > 0;
  if (step->hint != NULL && (step->measure != NULL ? misses_bar : !passes))
    SAY(grading, "\n%s", step->hint);
  if (!passes && step->debug != NULL && grading->error == NULL)
    OfferProgram(grading);
  if (grading->extra_bytes > 0 && (!passes || step->measure != NULL))
    SAY(grading,
        "\nIt prints %zu bytes more than the starter, and printing counts: take out any "
        "printf that you added.",
        grading->extra_bytes);
  Check *check = AddCheck(grading->grade, step->name, (uint32_t)step->points,
                          passes ? CHECK_PASSED : CHECK_FAILED, "%s", grading->message->str);
  check->figure = grading->figure;
  if (!passes && step->points > 0)
    check->earned = (uint32_t)ceil(grading->progress * (step->points - 1));
  return passes || (misses_bar && g_strcmp0(step->stops, "no") == 0);
}

static bool Build(Grading *grading) {
  ShowProgress("%s: build", grading->submission->path);
  if (!BuildEntrant(&grading->entrant, grading->submission->source, &grading->error))
    return false;
  const Run *build = grading->entrant.build;
  g_autofree char *errors = QuoteLines(build->outcome.errors);
  if (build->failure == NULL)
    return AddCheck(grading->grade, "build", 0, CHECK_PASSED, "It compiles%s.%s",
                    *errors != '\0' ? ", with warnings" : "", errors) != NULL;
  AddCheck(grading->grade, "build", 0, CHECK_FAILED, "It does not compile: the build %s.%s",
           build->failure, errors);
  g_auto(Entrant) control = {0};
  BuildBaseline(grading->grade->lab, &control, &grading->error);
  return false;
}

bool TryChecks(Entrant *baseline, const Submission *submission, Grade *grade, GError **error) {
  g_autoptr(GString) message = g_string_new(NULL);
  Grading grading = {baseline,
                     {grade->lab, .seconds = submission->seconds},
                     submission,
                     grade,
                     .message = message};
  const char *failed = Build(&grading) ? NULL : "build";
  FOR_EACH (Step, step, grade->lab->steps) {
    grading.step = *step;
    if (grading.error != NULL)
      break;
    if (failed != NULL)
      AddCheck(grade, step->name, (uint32_t)step->points, CHECK_SKIPPED,
               "Not tried until '%s' passes.", failed);
    else if (step->run == NULL)
      MarkDiagnosis(step, submission->source->str, grade, &grading.error);
    else if ((step->mystery != NULL &&
              !SetMysteryBar(&grading.step, submission->source->str, grade, &grading.error)) ||
             !TakeStep(&grading))
      failed = step->name;
  }
  ClearEntrant(&grading.entrant);
  if (grading.error != NULL)
    g_propagate_error(error, grading.error);
  return grading.error == NULL;
}
