// Decides which runs to make and when to stop. run.c makes them.
#include "profiles/compare/contest.h"

#include <math.h>

#include "profiles/analysis/merge.h"
#include "profiles/record/record.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/progress.h"

// Of the budget.
#define PART_FOR_SAMPLING 0.15

// Two counts of one program differ a little, with the length of its name and environment.
#define NOISE_OF_COUNTS 1.0002

// Where running together misleads. The first two are CPU time over time by the clock.
#define SIGN_OF_THREADS 1.2
#define SIGN_OF_WAITING 0.7
#define UNEQUAL_FACTOR 1.5
#define NEGLIGIBLE_SECONDS 0.01
enum { NEGLIGIBLE_BYTES = 1 << 20 };

typedef struct {
  Contest *contest;
  double budget_seconds;
  GTimer *timer;
  Run first[SIDES];                 // made in turn, whatever the method
  GArray *wall[SIDES], *cpu[SIDES]; // double: the seconds of each round
  Gain gain;
} Tally;

static double Elapsed(const Tally *tally) {
  return g_timer_elapsed(tally->timer, NULL);
}

static double *Values(const GArray *seconds) {
  return (double *)(void *)seconds->data;
}

static double Median(const GArray *seconds) {
  return EstimateMedian(Values(seconds), seconds->len).median;
}

// CPU time says nothing of waiting or threads, so the clock judges whenever the two take turns.
static GArray **JudgedTimes(Tally *tally) {
  return tally->contest->pairing.method == METHOD_TOGETHER ? tally->cpu : tally->wall;
}

static Agreement CompareOutputs(const Run runs[SIDES]) {
  if (!g_str_equal(runs[BEFORE].checksum, runs[AFTER].checksum))
    return OUTPUT_DIFFERS;
  return *runs[BEFORE].checksum == '\0' ? OUTPUT_NONE : OUTPUT_SAME;
}

static void KeepRound(Tally *tally, const Run runs[SIDES]) {
  Pairing *pairing = &tally->contest->pairing;
  pairing->rounds++;
  for (size_t side = 0; side < SIDES; side++) {
    g_array_append_val(tally->wall[side], runs[side].wall_seconds);
    g_array_append_val(tally->cpu[side], runs[side].cpu_seconds);
    pairing->peak_bytes[side] = MAX(pairing->peak_bytes[side], runs[side].peak_bytes);
    if (!g_str_equal(runs[side].checksum, tally->first[side].checksum))
      pairing->agreement = OUTPUT_VARIES;
  }
  GArray **times = JudgedTimes(tally);
  tally->gain = JudgePairs(Values(times[BEFORE]), Values(times[AFTER]), pairing->rounds);
}

static bool WantsRound(const Tally *tally) {
  size_t rounds = tally->gain.rounds;
  if (rounds == 0 || (rounds < FEWEST_FOR_INTERVAL && tally->contest->needs_verdict))
    return true;
  double next_end = Elapsed(tally) + Elapsed(tally) / (double)rounds;
  return !IsSettled(tally->gain) && next_end <= (1 - PART_FOR_SAMPLING) * tally->budget_seconds;
}

static bool TimeRounds(Tally *tally, GError **error) {
  Contest *contest = tally->contest;
  bool is_together = contest->pairing.method == METHOD_TOGETHER;
  ShowProgress("timing round 1");
  if (!RunInTurn(contest, tally->first, error))
    return false;
  contest->pairing.agreement = CompareOutputs(tally->first);
  if (!is_together)
    KeepRound(tally, tally->first);
  while (WantsRound(tally)) {
    g_autofree char *gain = FormatGain(tally->gain.ratio);
    ShowProgress("timing round %zu, after %.0f of %g s; the gain so far: %s",
                 tally->gain.rounds + 1, Elapsed(tally), tally->budget_seconds, gain);
    Run runs[SIDES];
    if (!(is_together ? RunAtOnce : RunInTurn)(contest, runs, error))
      return false;
    KeepRound(tally, runs);
  }
  GArray **times = JudgedTimes(tally);
  contest->verdict =
      VerdictOfGain(tally->gain, Median(times[BEFORE]), Median(times[AFTER]), "seconds");
  contest->verdict.is_by_clock = !is_together;
  return true;
}

// The side that has had less time goes next, so a fast command gets as many samples as a slow one.
// Each gets one run even if the budget is spent.
static bool SampleRounds(const Tally *tally, GError **error) {
  Side *sides = tally->contest->sides;
  g_auto(Recorder) recorder = {.mode = "sample", .is_pooled = true};
  double end =
      fmin(tally->budget_seconds, Elapsed(tally) + PART_FOR_SAMPLING * tally->budget_seconds);
  double spent[SIDES] = {0};
  double last[SIDES] = {0};
  for (;;) {
    size_t side = spent[AFTER] < spent[BEFORE] ? AFTER : BEFORE;
    double start = Elapsed(tally);
    if (spent[side] > 0 && start + last[side] > end)
      return true;
    ShowProgress("sampling %s", sides[side].command);
    const Job *job = PrepareJob(tally->contest, side, error);
    if (job == NULL)
      return false;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Profile) run = RecordWith(&recorder, job, &failure);
    if (run != NULL)
      AddToSum(sides[side].profile, run);
    else
      AddWarning(sides[side].profile, "it was timed, but not sampled: %s", failure->message);
    last[side] = run != NULL ? Elapsed(tally) - start : INFINITY;
    spent[side] += last[side];
  }
}

static void WarnOfRunningTogether(Profile *profile, const Run *run, const Run *other) {
  const char *reason = NULL;
  if (run->cpu_seconds > SIGN_OF_THREADS * run->wall_seconds + NEGLIGIBLE_SECONDS)
    reason = "it uses several threads, and gets one core";
  else if (run->cpu_seconds < SIGN_OF_WAITING * run->wall_seconds - NEGLIGIBLE_SECONDS)
    reason =
        "it spends much of its run waiting, perhaps only for a core, and waiting is not counted";
  else if (run->cpu_seconds > UNEQUAL_FACTOR * other->cpu_seconds + NEGLIGIBLE_SECONDS)
    reason = "it takes far longer than the other, and so runs mostly alone";
  else if ((double)run->peak_bytes > UNEQUAL_FACTOR * (double)other->peak_bytes + NEGLIGIBLE_BYTES)
    reason = "it uses far more memory than the other, with which it shares the cache";
  if (reason != NULL)
    AddWarning(profile, "--method together may mislead, so use turns: %s", reason);
}

// A function's time is its share of the timed runs, so that the report has one total.
static void FinishProfile(const Tally *tally, size_t side) {
  Profile *profile = tally->contest->sides[side].profile;
  bool is_together = tally->contest->pairing.method == METHOD_TOGETHER;
  if (profile->total_seconds < profile->cpu_seconds / 2 - NEGLIGIBLE_SECONDS &&
      profile->warnings->len == 0)
    AddWarning(profile,
               "its time is right, but too little of it was sampled to show its functions; it "
               "may be linked statically, or over in a few milliseconds");
  double cpu_seconds = Median(tally->cpu[side]);
  ScaleTimes(profile, profile->cpu_seconds > 0 ? cpu_seconds / profile->cpu_seconds : 0);
  profile->cpu_seconds = cpu_seconds;
  profile->wall_seconds = is_together ? tally->first[side].wall_seconds : Median(tally->wall[side]);
  if (is_together)
    WarnOfRunningTogether(profile, &tally->first[side], &tally->first[side ^ 1]);
}

static bool TimeAndSample(Contest *contest, GError **error) {
  g_autoptr(GTimer) timer = g_timer_new();
  Tally tally = {contest,
                 contest->budget_seconds > 0 ? contest->budget_seconds : USUAL_BUDGET_SECONDS,
                 timer, .gain = JudgePairs(NULL, NULL, 0)};
  for (size_t side = 0; side < SIDES; side++) {
    tally.wall[side] = NEW_GARRAY(double);
    tally.cpu[side] = NEW_GARRAY(double);
    contest->sides[side].profile = NewSumOfRuns();
  }
  bool has_run = TimeRounds(&tally, error) && SampleRounds(&tally, error);
  for (size_t side = 0; side < SIDES; side++) {
    if (has_run)
      FinishProfile(&tally, side);
    g_array_unref(tally.wall[side]);
    g_array_unref(tally.cpu[side]);
  }
  return has_run;
}

// Times and memory under valgrind are valgrind's, so one plain run of each gives those.
static bool Count(Contest *contest, GError **error) {
  Run plain[SIDES];
  Run counted[SIDES];
  if (!RunInTurn(contest, plain, error) || !RunCounting(contest, counted, error))
    return false;
  contest->pairing.rounds = 1;
  contest->pairing.agreement = CompareOutputs(plain);
  for (size_t side = 0; side < SIDES; side++) {
    contest->sides[side].profile->wall_seconds = plain[side].wall_seconds;
    contest->sides[side].profile->cpu_seconds = plain[side].cpu_seconds;
    contest->pairing.peak_bytes[side] = plain[side].peak_bytes;
  }
  double before = contest->sides[BEFORE].profile->total_seconds;
  double after = contest->sides[AFTER].profile->total_seconds;
  Gain gain = {before / after, before / after / NOISE_OF_COUNTS, before / after * NOISE_OF_COUNTS,
               1, DIFFERENCE_DETECTED};
  if (gain.low <= 1 && gain.high >= 1)
    gain.difference = DIFFERENCE_UNDETECTED;
  contest->verdict = VerdictOfGain(gain, before, after, "instructions");
  return true;
}

bool RunContest(Contest *contest, GError **error) {
  if (!(contest->pairing.method == METHOD_INSTRUCTIONS ? Count : TimeAndSample)(contest, error))
    return false;
  for (size_t side = 0; side < SIDES; side++)
    SetFact(contest->sides[side].profile, "command", contest->sides[side].command);
  return true;
}
