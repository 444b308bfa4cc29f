// Times the release builds: every contender in every way on the study's link, and the back ends on
// a series of smaller ones. All of them take turns, so that they share the machine's slow spells.
#include <inttypes.h>
#include <math.h>

#include "benchmarks/study/study.h"
#include "benchmarks/trials/machine.h"
#include "benchmarks/trials/noise.h"
#include "benchmarks/workload/gen.h"
#include "profiles/support/arrays.h"
#include "profiles/support/process.h"
#include "profiles/support/scratch.h"

// The series doubles the scale from point to point, and ends at the study's own if that is small.
enum { SERIES_POINTS = 4, SERIES_SPAN = 1 << (SERIES_POINTS - 1) };
#define LARGEST_SERIES_SCALE 1.0
#define SERIES_SCALE_BESIDE_FILES 0.2

enum { START_RUNS = 9 };

static void NoteFacts(Study *study, const Link *link) {
  const Request *request = study->request;
  study->facts = DescribeSetting();
  AppendFact(study->facts, "target", link->toolchain->name);
  if (IsGenerated(request)) {
    g_autofree char *scale = g_strdup_printf("%g", request->scale);
    g_autofree char *seed = g_strdup_printf("%" PRIu64, request->seed);
    AppendFact(study->facts, "scale", scale);
    AppendFact(study->facts, "seed", seed);
  } else {
    g_autofree char *version = ReadFirstLine(link->toolchain->c_compiler, "--version", NULL);
    AppendFact(study->facts, "cross compiler", version != NULL ? version : "unknown");
  }
  g_array_append_vals(study->facts, request->facts->data, request->facts->len);
}

// An array of Linker: each contender under its own schedule.
static GArray *ListBackEnds(const Study *study) {
  GArray *linkers = NEW_GARRAY(Linker);
  FOR_EACH (Contender, contender, study->contenders)
    g_array_append_val(linkers, contender->under[contender->schedule]);
  return linkers;
}

// Those, and then the other ways to run them.
static GArray *ListAllLinkers(const Study *study) {
  GArray *linkers = ListBackEnds(study);
  FOR_EACH (Contender, contender, study->contenders) {
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
      if (schedule != contender->schedule)
        g_array_append_val(linkers, contender->under[schedule]);
    if (contender->threaded.name != NULL)
      g_array_append_val(linkers, contender->threaded);
  }
  return linkers;
}

static const Timing *FirstMeasured(const Trial *trial) {
  FOR_EACH (Timing, timing, trial->timings)
    if (timing->status == STATUS_MEASURED)
      return timing;
  return NULL;
}

// The next trial overwrites the programs.
static bool KeepProgram(Study *study, GError **error) {
  study->witness = FirstMeasured(study->trial);
  return study->witness == NULL ||
         (study->program = ReadProgram(study->witness->output, error)) != NULL;
}

static Trial *StartPoint(const Study *study, double scale, const Trial *smaller, GError **error) {
  g_autofree char *folder = ScratchPath("scale-%g", scale);
  Link link;
  if (!GenerateLink(folder, scale, study->request->seed, &link, error))
    return NULL;
  // These points only have to show a slope, so they get few runs.
  Plan plan = study->request->plan;
  plan.runs = MIN(plan.runs, FEWEST_FOR_INTERVAL);
  plan.least_runs = 0;
  plan.budget_seconds /= SERIES_SPAN;
  Trial *trial = StartTrial(&link, ListBackEnds(study), plan, smaller);
  return CheckTrial(trial, error) ? trial : NULL;
}

// Adds the trials that it starts to `trials`.
static bool StartSeries(Study *study, GPtrArray *trials, GError **error) {
  double largest = IsGenerated(study->request)
                       ? CLAMP(study->request->scale, MIN_SCALE * SERIES_SPAN, LARGEST_SERIES_SCALE)
                       : SERIES_SCALE_BESIDE_FILES;
  study->series = g_ptr_array_new();
  Trial *trial = NULL;
  for (int divisor = SERIES_SPAN; divisor >= 1; divisor /= 2) {
    double scale = largest / divisor;
    trial =
        scale == study->trial->link.size ? study->trial : StartPoint(study, scale, trial, error);
    if (trial == NULL)
      return false;
    g_ptr_array_add(study->series, trial);
    if (trial != study->trial)
      g_ptr_array_add(trials, trial);
  }
  return true;
}

// Of a linker that does nothing.
static bool TimeStart(const Study *study, const GPtrArray *trials, GError **error) {
  Job job = {.arguments = (const char *[]){Baseline(study)->linker->program, "--describe", NULL},
             .captures = true};
  double seconds = INFINITY;
  for (int run = 0; run < START_RUNS; run++) {
    Outcome outcome;
    bool has_run = RunJob(&job, &outcome, error);
    seconds = MIN(seconds, outcome.wall_seconds);
    ClearOutcome(&outcome);
    if (!has_run)
      return false;
  }
  for (guint i = 0; i < trials->len; i++)
    ((Trial *)trials->pdata[i])->start_seconds = seconds;
  return true;
}

// Only the steps are compared closely. For the rest of the grid, the fewest rounds will do.
static void AssignTimings(Study *study) {
  FOR_EACH (Step, step, study->steps)
    step->timing = FindTiming(study->trial, step->name);
  FOR_EACH (Step, step, study->thread_steps)
    step->timing = FindTiming(study->trial, step->name);
  FOR_EACH (Timing, timing, study->trial->timings) {
    bool is_step = FindStep(study, timing->linker->name) != NULL;
    FOR_EACH (Step, step, study->thread_steps)
      is_step |= step->timing == timing;
    if (!is_step)
      timing->most_runs = MIN(timing->most_runs, FEWEST_FOR_INTERVAL);
  }
}

// Sharing a core can distort a gain, so the result counts only if the rounds in turn allow it.
static void SettleIfUnclear(const Study *study, Step *step) {
  const Step *before = FindStep(study, step->builds_on);
  Gain in_turn = CompareTimings(before != NULL ? before->timing : NULL, step->timing);
  if (before == NULL || in_turn.difference != DIFFERENCE_UNDETECTED)
    return;
  Gain together = CompareTogether(study->trial, before->timing, step->timing);
  if (together.low <= in_turn.high && together.high >= in_turn.low)
    step->together = together;
}

bool TimeStudy(Study *study, const Link *link, GError **error) {
  NoteFacts(study, link);
  study->trial = StartTrial(link, ListAllLinkers(study), study->request->plan, NULL);
  g_autoptr(GPtrArray) trials = g_ptr_array_new();
  g_ptr_array_add(trials, study->trial);
  if (!CheckTrial(study->trial, error) || !KeepProgram(study, error) ||
      !StartSeries(study, trials, error) || !TimeStart(study, trials, error))
    return false;

  AssignTimings(study);
  FinishTrials(trials);
  for (guint i = 0; i < trials->len; i++)
    if (!CheckTrial(TrialAt(trials, i), error))
      return false;
  FOR_EACH (Step, step, study->steps)
    SettleIfUnclear(study, step);
  study->noise = WarnOfWaiting(study->trial);
  return true;
}
