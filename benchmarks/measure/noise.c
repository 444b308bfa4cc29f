// Signs of a busy machine, and gains that noise cannot explain.
#include "benchmarks/measure/noise.h"

#include <math.h>

#include "profiles/report/units.h"
#include "profiles/support/arrays.h"

// Even on a quiet machine, starting a process and noticing its end leaves it off the CPU this long.
#define USUAL_WAIT_SECONDS 0.002

// Of the wall time of all runs together, and of one linker's middle run.
#define MOST_WAITING_IN_ALL 0.08
#define MOST_WAITING_OF_ONE 0.25

// Between the ends of the middle half of one linker's runs: a ratio, unless it is only a moment.
// An idle virtual machine reaches 1.45, through its host's other guests.
#define MOST_SPREAD 1.8
#define NEGLIGIBLE_SPREAD_SECONDS 0.01
enum { FEWEST_FOR_SPREAD = 4 };

// Two copies of one program can differ by this much, through where they lie in memory.
#define SMALLEST_GAIN 1.03

// A time may be off by these factors in ways that its own runs do not show: a neighbour on the same
// core or cache slows even the CPU time, and a few runs may all fall into one slow spell.
#define SLACK_OF_FEW_RUNS 1.3
#define SLACK_OF_NOISY_RUNS 1.25
#define SLACK_OF_FEW_NOISY_RUNS 1.5

static double WallSeconds(const Timing *timing, guint run) {
  return g_array_index(timing->seconds, double, run);
}

// The wall time without the waiting. Threads can make the CPU time the larger of the two.
static double WorkingSeconds(const Timing *timing, guint run) {
  return MIN(WallSeconds(timing, run), g_array_index(timing->usages, Usage, run).cpu_seconds);
}

static double WaitingSeconds(const Timing *timing, guint run) {
  return MAX(0, WallSeconds(timing, run) - WorkingSeconds(timing, run) - USUAL_WAIT_SECONDS);
}

// One figure for each run, the smallest first. The caller frees them.
static double *SortRuns(const Timing *timing, double (*figure)(const Timing *, guint)) {
  double *values = NEW_ZEROED(double, timing->seconds->len);
  for (guint run = 0; run < timing->seconds->len; run++)
    values[run] = figure(timing, run);
  SortNumbers(values, timing->seconds->len);
  return values;
}

typedef struct {
  double wall_seconds;
  double waiting_seconds;
  double worst_waiting; // a share of one linker's time
  const Timing *most_delayed;
  double worst_spread;
  char *spread_warning;
} Evidence;

static void WeighWaiting(Evidence *evidence, const Timing *timing) {
  guint runs = timing->seconds->len;
  for (guint run = 0; run < runs; run++) {
    evidence->wall_seconds += WallSeconds(timing, run);
    evidence->waiting_seconds += WaitingSeconds(timing, run);
  }
  g_autofree double *waits = SortRuns(timing, WaitingSeconds);
  double share = waits[(runs - 1) / 2] / timing->time.median;
  if (share > evidence->worst_waiting) {
    evidence->worst_waiting = share;
    evidence->most_delayed = timing;
  }
}

static void WeighSpread(Evidence *evidence, const Trial *trial, const Timing *timing) {
  guint runs = timing->seconds->len;
  g_autofree double *seconds = SortRuns(timing, WallSeconds);
  double low = seconds[runs / 4];
  double high = seconds[runs - 1 - runs / 4];
  if (runs < FEWEST_FOR_SPREAD || high - low < NEGLIGIBLE_SPREAD_SECONDS ||
      high / low <= MAX(MOST_SPREAD, evidence->worst_spread))
    return;
  g_autofree char *from = FormatSeconds(low);
  g_autofree char *to = FormatSeconds(high);
  evidence->worst_spread = high / low;
  g_free(evidence->spread_warning);
  evidence->spread_warning =
      g_strdup_printf("The machine's speed changed from run to run: even the middle half of %s's "
                      "runs on %s took from %s to %s.",
                      timing->linker->name, trial->link.name, from, to);
}

static char *WarnOfWaiting(const char *whose, double share) {
  return g_strdup_printf("The machine was busy or throttled: %s spent %.0f%% of the wall time "
                         "waiting, off the CPU.",
                         whose, 100 * share);
}

GPtrArray *DetectNoise(const GPtrArray *trials) {
  Evidence evidence = {.worst_waiting = MOST_WAITING_OF_ONE};
  for (guint i = 0; i < trials->len; i++) {
    FOR_EACH (Timing, timing, TrialAt(trials, i)->timings) {
      if (timing->status != STATUS_MEASURED)
        continue;
      WeighWaiting(&evidence, timing);
      WeighSpread(&evidence, TrialAt(trials, i), timing);
    }
  }

  GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
  if (evidence.waiting_seconds > MOST_WAITING_IN_ALL * evidence.wall_seconds)
    g_ptr_array_add(warnings, WarnOfWaiting("the timed links",
                                            evidence.waiting_seconds / evidence.wall_seconds));
  else if (evidence.most_delayed != NULL)
    g_ptr_array_add(warnings,
                    WarnOfWaiting(evidence.most_delayed->linker->name, evidence.worst_waiting));
  if (evidence.spread_warning != NULL)
    g_ptr_array_add(warnings, evidence.spread_warning);
  return warnings;
}

// The least and the most that the linker may take on an undisturbed machine. A busy machine can
// delay a run but never hurry it, so there the fastest run says most.
static Estimate BoundTime(const Timing *timing, bool is_noisy) {
  guint runs = timing->seconds->len;
  g_autofree double *working = SortRuns(timing, WorkingSeconds);
  g_autofree double *wall = SortRuns(timing, WallSeconds);
  bool is_few = runs < FEWEST_FOR_INTERVAL;
  if (is_noisy) {
    double slack = is_few ? SLACK_OF_FEW_NOISY_RUNS : SLACK_OF_NOISY_RUNS;
    return (Estimate){.low = working[0] / slack, .high = wall[0] * slack};
  }
  if (is_few)
    return (Estimate){.low = working[0] / SLACK_OF_FEW_RUNS,
                      .high = wall[runs - 1] * SLACK_OF_FEW_RUNS};
  return timing->time;
}

static Estimate DivideBounds(const Timing *before, const Timing *after, bool is_noisy) {
  Estimate slow = BoundTime(before, is_noisy);
  Estimate fast = BoundTime(after, is_noisy);
  return (Estimate){.low = slow.low / fast.high, .high = slow.high / fast.low};
}

// Two runs of one round share the machine's speed, so their ratio varies less than either.
static Estimate DivideByRound(const Timing *before, const Timing *after) {
  guint rounds = MIN(before->seconds->len, after->seconds->len);
  g_autofree double *ratios = NEW_ZEROED(double, rounds);
  for (guint round = 0; round < rounds; round++)
    ratios[round] = WallSeconds(before, round) / WallSeconds(after, round);
  return EstimateMedian(ratios, rounds);
}

Gain JudgeGain(const Timing *before, const Timing *after, bool is_noisy) {
  Gain gain = {NAN, NAN, NAN, NAN, false, DIFFERENCE_UNTESTED, NULL};
  if (before == NULL || before->status != STATUS_MEASURED || after->status != STATUS_MEASURED)
    return gain;
  const Timing *fewer = after->seconds->len < before->seconds->len ? after : before;
  gain.rough = fewer->seconds->len < FEWEST_FOR_INTERVAL ? fewer : NULL;
  Estimate range = is_noisy || gain.rough != NULL ? DivideBounds(before, after, is_noisy)
                                                  : DivideByRound(before, after);
  gain.ratio = before->time.median / after->time.median;
  gain.least = MIN(gain.ratio, range.low);
  gain.most = MAX(gain.ratio, range.high);
  gain.is_bound = is_noisy || (gain.ratio > 1 ? gain.ratio > range.high : gain.ratio < range.low);
  gain.claimed = gain.is_bound ? CLAMP(1, gain.least, gain.most) : gain.ratio;

  if (gain.least > SMALLEST_GAIN || gain.most < 1 / SMALLEST_GAIN)
    gain.difference = DIFFERENCE_DETECTED;
  else if (gain.rough == NULL)
    gain.difference = DIFFERENCE_UNDETECTED;
  return gain;
}
