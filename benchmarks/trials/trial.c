// What is particular to timing linkers: their programs are checked, and a slow one drops out.
#include "benchmarks/trials/trial.h"

#include <math.h>
#include <unistd.h>

#include "benchmarks/trials/elf_file.h"
#include "profiles/analysis/profile.h"
#include "profiles/run/rounds.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/process.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

// A mislinked program may loop for ever, and print while it does.
enum { EXECUTION_SECONDS = 120, EXECUTION_OUTPUT_BYTES = 1024 * 1024 };

#define ERROR_OF_FEW_RUNS 0.1

static const char *const status_names[] = {
    [STATUS_MEASURED] = "measured",
    [STATUS_TIMED_OUT] = "timed out",
    [STATUS_NOT_RUN] = "not run",
    [STATUS_FAILED] = "failed",
    [STATUS_NOT_INSTALLED] = "not installed",
};

const char *StatusName(Status status) {
  return status_names[status];
}

static void Fail(Timing *timing, const GError *error) {
  timing->status = STATUS_FAILED;
  timing->failure = g_strdup(error->message);
}

static GStrv ReadyCommand(const Trial *trial, const Timing *timing, const char *output) {
  // Overwriting a file and making one cost different amounts, and linkers differ in which they do.
  unlink(output);
  const char *program = LinkerProgram(timing->linker, trial->link.toolchain);
  return LinkCommand(&trial->link, program, timing->linker->options, output);
}

// Changes the status if the link does not succeed.
static Run LinkOnce(const Trial *trial, Timing *timing, const char *output) {
  g_auto(GStrv) words = ReadyCommand(trial, timing, output);
  Runner runner = {.timeout_seconds = trial->plan.timeout_seconds};
  Run run;
  g_autoptr(GError) error = NULL;
  if (TimeTask(&runner, &(Task){.words = (const char **)words}, &run, &error))
    timing->peak_bytes = MAX(timing->peak_bytes, run.outcome.peak_bytes);
  else if (run.outcome.timed_out)
    timing->status = STATUS_TIMED_OUT;
  else
    Fail(timing, error);
  timing->spent_seconds += run.outcome.wall_seconds;
  return run;
}

static bool Execute(const Trial *trial, Timing *timing, GError **error) {
  const Link *link = &trial->link;
  // The same bytes need not be run twice.
  FOR_EACH (Timing, earlier, trial->timings)
    timing->was_executed |=
        earlier->was_executed && g_str_equal(earlier->checksum, timing->checksum);
  if (timing->was_executed || link->expected_output == NULL ||
      !IsInstalled(link->toolchain->emulator))
    return true;
  g_autofree char *folder = ScratchPath(".");
  Job job = {.arguments = (const char *[]){link->toolchain->emulator, timing->output, NULL},
             .directory = folder, // for a core dump
             .timeout_seconds = EXECUTION_SECONDS,
             .file_limit_bytes = EXECUTION_OUTPUT_BYTES};
  g_autofree char *printed = ReadJobOutput(&job, error);
  if (printed == NULL) {
    g_prefix_error(error, "its program does not run: ");
    return false;
  }
  timing->was_executed = g_str_equal(printed, link->expected_output);
  g_autofree char *expected = g_strdup(link->expected_output);
  return timing->was_executed || SetError(error, "its program printed \"%.200s\", not \"%s\"",
                                          g_strchomp(printed), g_strchomp(expected));
}

static void WarmUp(const Trial *trial, Timing *timing) {
  ShowProgress("%s: linking with %s", trial->link.name, timing->linker->name);
  Run run = LinkOnce(trial, timing, timing->output);
  if (timing->status != STATUS_MEASURED)
    return;
  g_autoptr(GError) error = NULL;
  timing->code_bytes = ReadElfFacts(timing->output).code_bytes;
  timing->checksum = ChecksumProgram(timing->output, &error);
  if (timing->checksum == NULL || !Execute(trial, timing, &error))
    Fail(timing, error);
  // Cold caches are nothing to so long a run, so it counts as the first round.
  if (run.outcome.wall_seconds >= trial->plan.budget_seconds)
    g_array_append_val(timing->runs, run);
}

static Status StatusAtStart(const Link *link, const Linker *linker, const Timing *smaller) {
  if (!IsInstalled(LinkerProgram(linker, link->toolchain)))
    return STATUS_NOT_INSTALLED;
  if (smaller != NULL && (smaller->status == STATUS_TIMED_OUT || smaller->status == STATUS_NOT_RUN))
    return STATUS_NOT_RUN;
  return STATUS_MEASURED;
}

Trial *StartTrial(const Link *link, const GArray *linkers, Plan plan, const Trial *smaller) {
  Trial *trial = g_new(Trial, 1);
  *trial = (Trial){.link = *link, .plan = plan, .timings = NEW_GARRAY(Timing)};
  for (guint i = 0; i < linkers->len; i++) {
    const Linker *linker = &g_array_index(linkers, Linker, i);
    Timing timing = {
        .linker = linker,
        .status = StatusAtStart(link, linker, smaller != NULL ? TimingAt(smaller, i) : NULL),
        .runs = NEW_GARRAY(Run),
        .most_runs = plan.runs,
        .output = ScratchPath("linked-by-%s", linker->name),
    };
    if (timing.status == STATUS_MEASURED)
      WarmUp(trial, &timing);
    g_array_append_val(trial->timings, timing);
  }
  return trial;
}

static bool RunsInRound(const Timing *timing, Plan plan, unsigned round) {
  return timing->status == STATUS_MEASURED && timing->runs->len == round &&
         round < timing->most_runs &&
         (round < plan.least_runs || timing->spent_seconds < plan.budget_seconds);
}

// The trials take turns too, each with two rounds at a time, whose orders mirror each other.
static const Trial *TrialOfRound(const GPtrArray *trials, size_t round) {
  return TrialAt(trials, round / 2 % trials->len);
}

static unsigned RoundInTrial(const GPtrArray *trials, size_t round) {
  return (unsigned)(round / 2 / trials->len * 2 + round % 2);
}

static bool WantsRound(void *trials, size_t round) {
  return RoundInTrial(trials, round - round % 2) < TrialAt(trials, 0)->plan.runs;
}

static bool TakeTurn(void *trials, size_t linker, size_t round, G_GNUC_UNUSED GError **error) {
  const Trial *trial = TrialOfRound(trials, round);
  unsigned own_round = RoundInTrial(trials, round);
  Timing *timing = linker < trial->timings->len ? TimingAt(trial, linker) : NULL;
  if (timing != NULL && RunsInRound(timing, trial->plan, own_round)) {
    ShowProgress("%s: timing %s, round %u", trial->link.name, timing->linker->name, own_round + 1);
    g_autofree char *output = ScratchPath("timed");
    Run run = LinkOnce(trial, timing, output);
    g_array_append_val(timing->runs, run);
  }
  return true;
}

// Linux splits a run's CPU time between the program and itself by where the clock ticks fell, and a
// fast link sees one or two. So the split is taken from all runs together.
static Usage TypicalUsage(const GArray *runs) {
  if (runs->len == 0)
    return (Usage){NAN, NAN, UNKNOWN_COUNT};
  Usage sum = {0};
  FOR_EACH (Run, run, runs) {
    sum.cpu_seconds += run->outcome.cpu_seconds;
    sum.system_seconds += run->outcome.system_seconds;
    sum.page_faults += run->outcome.page_faults;
  }
  double median = EstimateTime(runs, true).median;
  return (Usage){median, median * sum.system_seconds / sum.cpu_seconds,
                 sum.page_faults / runs->len};
}

static void EstimateTimes(const Trial *trial) {
  FOR_EACH (Timing, timing, trial->timings) {
    if (timing->status != STATUS_MEASURED) {
      g_array_set_size(timing->runs, 0);
      timing->peak_bytes = timing->code_bytes = UNKNOWN_COUNT;
    }
    timing->time = EstimateTime(timing->runs, false);
    timing->usage = TypicalUsage(timing->runs);
  }
}

void FinishTrials(const GPtrArray *trials) {
  RunRounds(&(Rounds){TrialAt(trials, 0)->timings->len, (void *)trials, WantsRound, TakeTurn},
            NULL);
  for (guint i = 0; i < trials->len; i++)
    EstimateTimes(TrialAt(trials, i));
}

bool CheckTrial(const Trial *trial, GError **error) {
  const Timing *first = NULL;
  FOR_EACH (Timing, timing, trial->timings) {
    if (timing->status == STATUS_FAILED)
      return SetError(error, "%s failed on %s: %s", timing->linker->name, trial->link.name,
                      timing->failure);
    if (timing->linker->is_peer || timing->checksum == NULL)
      continue;
    if (first == NULL)
      first = timing;
    if (!g_str_equal(first->checksum, timing->checksum))
      return SetError(error, "the outputs differ on %s: %s wrote SHA-256 %.16s, and %s wrote %.16s",
                      trial->link.name, first->linker->name, first->checksum, timing->linker->name,
                      timing->checksum);
  }
  return true;
}

const Timing *FindTiming(const Trial *trial, const char *name) {
  FOR_EACH (Timing, timing, trial->timings)
    if (g_str_equal(timing->linker->name, name))
      return timing;
  return NULL;
}

const Timing *FindMeasured(const Trial *trial, const char *name) {
  const Timing *timing = FindTiming(trial, name);
  return timing != NULL && timing->status == STATUS_MEASURED ? timing : NULL;
}

Gain CompareTimings(const Timing *before, const Timing *after) {
  if (before == NULL || after == NULL)
    return JudgePairs(NULL, NULL, 0);
  return JudgeRuns(before->runs, after->runs, false);
}

typedef struct {
  const Trial *trial;
  const Timing *timings[2];
  GArray *runs[2];
  double spent_seconds;
} Duet;

static bool WantsDuet(void *context, size_t round) {
  const Duet *duet = context;
  Plan plan = duet->trial->plan;
  return round < FEWEST_FOR_INTERVAL ||
         (round < plan.runs && duet->spent_seconds < plan.budget_seconds);
}

static bool PlayDuet(void *context, G_GNUC_UNUSED size_t contestant, size_t round, GError **error) {
  Duet *duet = context;
  ShowProgress("%s: timing %s and %s together, round %zu", duet->trial->link.name,
               duet->timings[0]->linker->name, duet->timings[1]->linker->name, round + 1);
  g_auto(GStrv) first = ReadyCommand(duet->trial, duet->timings[0], duet->timings[0]->output);
  g_auto(GStrv) second = ReadyCommand(duet->trial, duet->timings[1], duet->timings[1]->output);
  Task tasks[] = {{.words = (const char **)first}, {.words = (const char **)second}};
  Runner runner = {.timeout_seconds = duet->trial->plan.timeout_seconds};
  Run runs[2];
  if (!TimeTogether(&runner, tasks, 2, runs, error))
    return false;
  for (size_t side = 0; side < 2; side++)
    g_array_append_val(duet->runs[side], runs[side]);
  duet->spent_seconds += runs[0].outcome.wall_seconds;
  return true;
}

Gain CompareTogether(const Trial *trial, const Timing *before, const Timing *after) {
  g_autoptr(GArray) old = NEW_GARRAY(Run);
  g_autoptr(GArray) new = NEW_GARRAY(Run);
  Duet duet = {trial, {before, after}, {old, new}, 0};
  return RunRounds(&(Rounds){1, &duet, WantsDuet, PlayDuet}, NULL) ? JudgeRuns(old, new, true)
                                                                   : CompareTimings(NULL, NULL);
}

// The standard error of the median as a share of it, from its interval if there is one.
static double RelativeError(const Timing *timing) {
  Estimate time = timing->time;
  double error = (time.high - time.low) / time.median / (2 * DEVIATIONS_FOR_CONFIDENCE);
  return isnan(error) ? ERROR_OF_FEW_RUNS : error;
}

Guess GuessGrowth(const GPtrArray *series, const char *name) {
  g_autofree GrowthPoint *points = NEW_ZEROED(GrowthPoint, series->len);
  size_t count = 0;
  for (guint i = 0; i < series->len; i++) {
    const Trial *trial = TrialAt(series, i);
    const Timing *timing = FindMeasured(trial, name);
    double cost = timing != NULL ? timing->time.median - trial->start_seconds : NAN;
    if (cost > 0)
      points[count++] = (GrowthPoint){.size = trial->link.size,
                                      .cost = cost,
                                      .noise = RelativeError(timing) * timing->time.median / cost};
  }
  return FitGrowth(points, count).exponent;
}
