// Each check gives a GateResult, and the worst of them decides.
#include "profiles/commands/gate.h"

#include <error.h>
#include <math.h>
#include <stdlib.h>

#include "profiles/report/comparison.h"
#include "profiles/support/text.h"

// Single runs that differ threefold have no interval, but noise is not more than this of it.
#define NOISE_OF_SINGLE_RUNS 2.0

#define ADVICE_FOR_RECORDINGS "'atpos-prof compare', or more runs with 'record --runs'"

static double PercentSlower(double gain) {
  return 100 * (1 / gain - 1);
}

static GateResult Judge(const Verdict *verdict, double limit) {
  bool is_bare = verdict->kind == VERDICT_DIFFERENCE && isnan(verdict->low);
  return is_bare ? JudgeGate(verdict->gain / NOISE_OF_SINGLE_RUNS,
                             verdict->gain * NOISE_OF_SINGLE_RUNS, limit)
                 : JudgeGate(verdict->low, verdict->high, limit);
}

static GateResult CheckTime(const Verdict *verdict, const char *before, const Comparison *step,
                            double limit) {
  GateResult result = Judge(verdict, limit);
  g_autofree char *old = PrintableText(before);
  g_autofree char *new = PrintableText(step->after_title);
  const char *advice = step->pairing != NULL ? step->pairing->advice : ADVICE_FOR_RECORDINGS;
  if (result == GATE_OVER)
    error(0, 0, "'%s' is slower than '%s' by %.*f%%, which is over the limit of %g%%", new, old,
          PercentSlower(verdict->gain) < 1 ? 2 : 1, PercentSlower(verdict->gain), limit);
  else if (result == GATE_UNDECIDED && verdict->obstacle != NULL)
    error(0, 0, "the gate cannot tell: %s; record both alike", verdict->obstacle);
  else if (result == GATE_UNDECIDED && isnan(verdict->low))
    error(0, 0, "the gate cannot tell from so few runs; use %s", advice);
  else if (result == GATE_UNDECIDED)
    error(0, 0,
          "the gate cannot tell: against '%s', '%s' takes from %+.2f%% to %+.2f%%, and the limit "
          "of %g%% lies between; use %s",
          old, new, PercentSlower(verdict->high), PercentSlower(verdict->low), limit, advice);
  return result;
}

static GateResult CheckPairedRuns(const ComparingOptions *options, Ladder ladder, size_t index) {
  const Comparison *step = &ladder.steps[index];
  if (AgreementOf(step->pairing) >= AGREEMENT_VARIES && !options->ignores_output) {
    g_autofree char *name = PrintableText(step->after_title);
    error(0, 0,
          "'%s' does not give the same result, so its time proves nothing; if that is meant, "
          "add --ignore-output",
          name);
    return GATE_OVER;
  }
  GateResult result = CheckTime(&step->verdict, step->before_title, step, options->fail_over);
  if (result == GATE_WITHIN && step->pairing->is_slower_uncounted) {
    error(0, 0, "the gate cannot tell from counts. %s Use --method turns.", step->pairing->note);
    return GATE_UNDECIDED;
  }
  if (index == 0 || result == GATE_OVER)
    return result;
  GateResult in_all =
      CheckTime(&step->pairing->over_first, ladder.steps->before_title, step, options->fail_over);
  return MAX(result, in_all);
}

static bool HasFailed(const ComparingOptions *options, const char *title, const Profile *profile) {
  const char *status = GetFact(profile, "exit_status");
  if (status == NULL || options->allowed_statuses[(uint8_t)strtol(status, NULL, 10)])
    return false;
  g_autofree char *text = PrintableText(status);
  error(0, 0, "%s: its command failed, with status %s", title, text);
  return true;
}

// CPU time alone cannot pass a gate, since a new sleep adds none.
static GateResult CheckRecordings(const ComparingOptions *options, const Comparison *step) {
  const Profile *before = step->before->profile;
  const Profile *after = step->after->profile;
  if (HasFailed(options, step->before_title, before) ||
      HasFailed(options, step->after_title, after))
    return GATE_OVER;
  GateResult result = CheckTime(&step->verdict, step->before_title, step, options->fail_over);
  double slower = PercentSlower(before->wall_seconds / after->wall_seconds);
  if (result != GATE_WITHIN || !(slower > options->fail_over))
    return result;
  error(0, 0,
        "the gate cannot tell: by the clock, the run took %.1f%% longer; use 'atpos-prof compare'",
        slower);
  return GATE_UNDECIDED;
}

int ApplyGate(const ComparingOptions *options, Ladder ladder) {
  static const int statuses[] = {
      [GATE_WITHIN] = EXIT_SUCCESS, [GATE_UNDECIDED] = EXIT_UNDECIDED, [GATE_OVER] = EXIT_FAILURE};
  GateResult worst = GATE_WITHIN;
  for (size_t i = 0; i < ladder.count; i++) {
    GateResult result = ladder.steps[i].pairing != NULL
                            ? CheckPairedRuns(options, ladder, i)
                            : CheckRecordings(options, &ladder.steps[i]);
    worst = MAX(worst, result);
  }
  return statuses[worst];
}
