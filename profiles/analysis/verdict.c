// The gain is the ratio of two mean times. Its margin, on a logarithmic scale, has three parts:
//
//   spread    from run to run within each recording, by Welch's t-test
//   drift     of the machine between the recordings, which more runs do not average out
//   crowding  where time is taken by the clock, how much longer one side waited for a core
//
// There is a difference if the gain is further from 1 than that margin.
#include "profiles/analysis/verdict.h"

#include <math.h>

#include "profiles/analysis/student.h"
#include "profiles/analysis/totals.h"
#include "profiles/support/arrays.h"

#define LEAST_DRIFT 1.05

// A margin wider than the first factor, or one that hides a change by the second, is no basis for
// "no difference".
#define WIDEST_USEFUL_MARGIN 1.5
#define LARGEST_DISMISSED_CHANGE 1.15

// Noise does not make a run this many times as long, so such a change needs no second run...
#define BEYOND_ALL_NOISE 3.0

// ...unless the run is shorter than this: a cold cache or one late sample can then do it.
#define SHORT_RUN_SECONDS 0.1
#define SHORT_RUN_SAMPLES 100

// Samples hold CPU time, which a new sleep does not add to. So the clock has the last word where it
// shows a slow-down that is this many times as large.
#define FAR_SLOWER_BY_CLOCK 1.5

typedef struct {
  double count;
  double variance; // of the mean, as a fraction of the mean's square; NAN of a single run
  double mean, shortest, longest;
} Runs;

bool AreTimesComparable(const Profile *before, const Profile *after) {
  return !isnan(before->total_seconds) && !isnan(after->total_seconds) &&
         g_str_equal(before->unit, after->unit);
}

unsigned CountRuns(const Profile *profile) {
  return MAX(profile->runs->len, 1);
}

static Runs SummariseRuns(const Profile *profile, bool is_by_clock) {
  double mean = is_by_clock ? profile->wall_seconds : profile->total_seconds;
  Runs runs = {CountRuns(profile), NAN, mean, mean, mean};
  if (runs.count < 2)
    return runs;
  double squares = 0;
  FOR_EACH (RunTotals, run, profile->runs) {
    double seconds = is_by_clock ? run->wall_seconds : run->total_seconds;
    squares += pow(seconds / mean - 1, 2);
    runs.shortest = fmin(runs.shortest, seconds);
    runs.longest = fmax(runs.longest, seconds);
  }
  runs.variance = squares / (runs.count - 1) / runs.count;
  return runs;
}

static double SpreadMargin(Runs left, Runs right) {
  double variance = left.variance + right.variance;
  if (!(variance > 0))
    return variance;
  double degrees = pow(variance, 2) / (pow(left.variance, 2) / (left.count - 1) +
                                       pow(right.variance, 2) / (right.count - 1));
  return StudentQuantile(CONFIDENCE, degrees) * sqrt(variance);
}

// The t-test takes runs to be independent, but a slow spell of the machine can last a whole
// recording. A machine that varies much within a recording varies much between two, so this adds
// each side's standard deviation.
static double DriftMargin(Runs left, Runs right) {
  return log(LEAST_DRIFT) + sqrt(left.variance * left.count) + sqrt(right.variance * right.count);
}

// How many times as long the run took for having to share its cores: a thread that is neither
// blocked nor on a core is waiting for one. CPU time, as samples measure it, is not stretched.
static double Crowding(const Profile *profile) {
  Row run = SumRun(profile);
  double elapsed = profile->total_seconds + run.hook_seconds;
  double needed = profile->cpu_seconds + run.blocked_seconds;
  return needed > 0 ? fmax(elapsed / needed, 1) : 1;
}

static bool DiffersInFact(const Profile *before, const Profile *after, const char *key) {
  return g_strcmp0(GetFact(before, key), GetFact(after, key)) != 0;
}

static const char *FindObstacle(const Profile *before, const Profile *after) {
  if (!AreTimesComparable(before, after))
    return "they have no times in one unit";
  if (!g_str_equal(before->mode, after->mode))
    return "they were recorded in different modes, which do not measure the same time";
  if (DiffersInFact(before, after, "exit_status"))
    return "the two commands ended with different exit statuses";
  if (GetFact(before, "machine") != NULL && GetFact(after, "machine") != NULL &&
      DiffersInFact(before, after, "machine"))
    return "they were recorded on different machines";
  return NULL;
}

// Cycles and other events say how long a run was only by their number of samples.
static bool IsLongRun(const Profile *profile, Runs runs, const char *unit) {
  if (g_str_equal(unit, "seconds"))
    return runs.shortest >= SHORT_RUN_SECONDS;
  return (profile->samples != UNKNOWN_COUNT ? (double)profile->samples / runs.count
                                            : runs.shortest) >= SHORT_RUN_SAMPLES;
}

static Verdict JudgeTimes(const Profile *before, const Profile *after, bool is_by_clock) {
  Runs old = SummariseRuns(before, is_by_clock);
  Runs new = SummariseRuns(after, is_by_clock);
  const char *unit = is_by_clock ? "seconds" : g_intern_string(before->unit);
  Verdict verdict = {VERDICT_INCOMPARABLE, NULL, unit, old.mean, new.mean, NAN, NAN, NAN,
                     is_by_clock};
  if (!(old.mean > 0 && new.mean > 0)) {
    verdict.obstacle = "one of them holds no time";
    return verdict;
  }
  verdict.gain = old.mean / new.mean;
  double crowding = fabs(log(Crowding(before) / Crowding(after)));
  double margin = SpreadMargin(old, new) + DriftMargin(old, new) + crowding;

  double change = fabs(log(verdict.gain));
  bool is_beyond_margin = change > margin;
  Runs slower = verdict.gain > 1 ? old : new;
  Runs faster = verdict.gain > 1 ? new : old;
  if (!is_beyond_margin && IsLongRun(verdict.gain > 1 ? before : after, slower, unit) &&
      slower.shortest > faster.longest * BEYOND_ALL_NOISE * exp(crowding)) {
    verdict.kind = VERDICT_DIFFERENCE;
    return verdict;
  }
  verdict.low = verdict.gain / exp(margin);
  verdict.high = verdict.gain * exp(margin);
  if (is_beyond_margin)
    verdict.kind = VERDICT_DIFFERENCE;
  else if (isnan(margin))
    verdict.kind = VERDICT_FEW_RUNS;
  else if (margin > log(WIDEST_USEFUL_MARGIN) || change - crowding > log(LARGEST_DISMISSED_CHANGE))
    verdict.kind = VERDICT_TOO_NOISY;
  else
    verdict.kind = VERDICT_NO_DIFFERENCE;
  return verdict;
}

Verdict JudgeRecordings(const Profile *before, const Profile *after) {
  Verdict verdict = JudgeTimes(before, after, false);
  const char *obstacle = FindObstacle(before, after);
  if (obstacle != NULL) {
    if (!AreTimesComparable(before, after))
      verdict.before_seconds = verdict.after_seconds = NAN;
    verdict.kind = VERDICT_INCOMPARABLE;
    verdict.obstacle = obstacle;
    verdict.gain = verdict.low = verdict.high = NAN;
    return verdict;
  }
  Verdict clock = JudgeTimes(before, after, true);
  double shown = verdict.kind == VERDICT_DIFFERENCE ? fmin(verdict.gain, 1) : 1;
  bool leads = clock.kind == VERDICT_DIFFERENCE && clock.gain * FAR_SLOWER_BY_CLOCK <= shown;
  return leads ? clock : verdict;
}

Verdict VerdictOfGain(Gain gain, double before, double after, const char *unit) {
  static const VerdictKind kinds[] = {[DIFFERENCE_UNTESTED] = VERDICT_FEW_RUNS,
                                      [DIFFERENCE_UNDETECTED] = VERDICT_NO_DIFFERENCE,
                                      [DIFFERENCE_DETECTED] = VERDICT_DIFFERENCE};
  return (Verdict){
      kinds[gain.difference], NULL, unit, before, after, gain.ratio, gain.low, gain.high, false};
}

bool IsVague(const Verdict *verdict) {
  double typical = verdict->before_seconds / verdict->after_seconds;
  return fmax(fmax(verdict->high, typical), 1 / fmin(verdict->low, typical)) > WIDEST_USEFUL_MARGIN;
}

bool IsDecided(const Verdict *verdict) {
  return verdict->kind == VERDICT_NO_DIFFERENCE || verdict->kind == VERDICT_DIFFERENCE;
}
