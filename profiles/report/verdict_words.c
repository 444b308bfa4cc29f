// The verdict of a comparison, in words.
#include <math.h>

#include "profiles/analysis/focus.h"
#include "profiles/report/comparison.h"
#include "profiles/report/units.h"

// Reruns often differ by less than this factor, which is then not worth naming.
#define LEAST_NOTABLE_FACTOR (4.0 / 3)

#define TRY_COMPARE "'atpos-prof compare' runs the two commands in pairs, and sees far less."

// Of "went from ... to ...", by method.
static const char *const subjects[] = {"The time by the clock", "The CPU time", "The count"};

static const char *const agreement_words[RESULT_PARTS][AGREEMENT_DIFFERS + 1] = {
    [RESULT_OUTPUT] = {NULL, "The two print the same output.",
                       "Their output differs, but it also changes from run to run of one command.",
                       "The two print DIFFERENT output."},
    [RESULT_FILES] = {NULL, "They write the same file.",
                      "Their files differ, but they also change from run to run of one command.",
                      "They write DIFFERENT files."},
    [RESULT_STATUS] = {NULL, NULL, "An exit status changes from run to run.",
                       "They exit with DIFFERENT statuses."},
};

Agreement AgreementOf(const Pairing *pairing) {
  Agreement worst = AGREEMENT_NOTHING;
  for (ResultPart part = 0; part < RESULT_PARTS; part++)
    worst = MAX(worst, pairing->agreements[part]);
  return worst;
}

Agreement AgreementOfLadder(Ladder ladder) {
  Agreement worst = AGREEMENT_NOTHING;
  for (size_t i = 0; i < ladder.count; i++)
    worst = MAX(worst, AgreementOf(ladder.steps[i].pairing));
  return worst;
}

char *DescribeAgreement(const Pairing *pairing) {
  GString *text = g_string_new(AgreementOf(pairing) == AGREEMENT_NOTHING ? NOTHING_COMPARED : "");
  for (ResultPart part = 0; part < RESULT_PARTS; part++)
    if (agreement_words[part][pairing->agreements[part]] != NULL)
      g_string_append_printf(text, "%s ", agreement_words[part][pairing->agreements[part]]);
  if (pairing->missing_file != NULL)
    g_string_append_printf(text, "One does not write %s.", pairing->missing_file);
  return g_strchomp(g_string_free(text, false));
}

// The larger of a gain and its inverse.
static double FactorOf(double gain) {
  return fmax(gain, 1 / gain);
}

// A factor near 1 gets the digits that show its change.
static char *FormatFactor(double factor) {
  double change = fabs(factor - 1);
  return change < 0.1 ? g_strdup_printf("%.*f×",
                                        change < 0.0001  ? 6
                                        : change < 0.005 ? 4
                                                         : 3,
                                        factor)
                      : FormatGain(factor);
}

static void AppendFactor(GString *text, const Verdict *verdict) {
  g_autofree char *factor = FormatFactor(FactorOf(verdict->gain));
  const char *words[2][2] = {{"slower", "faster"}, {"more", "fewer"}};
  g_string_append_printf(text, ": %s %s", factor,
                         words[g_str_equal(verdict->unit, "instructions")][verdict->gain > 1]);
}

static void AppendInterval(GString *text, const char *opening, const Verdict *verdict) {
  g_autofree char *least = FormatFactor(fmin(FactorOf(verdict->low), FactorOf(verdict->high)));
  g_autofree char *most = FormatFactor(fmax(FactorOf(verdict->low), FactorOf(verdict->high)));
  if (!isnan(verdict->low))
    g_string_append_printf(text, "%s%s to %s", opening, least, most);
}

static void AppendPairedFinding(GString *text, const Verdict *verdict, const Pairing *pairing) {
  if (verdict->kind == VERDICT_FEW_RUNS) {
    g_string_append_printf(text,
                           ", but that may be noise: it takes %d rounds to tell, and the "
                           "--budget allowed %zu.",
                           FEWEST_FOR_INTERVAL, pairing->rounds);
  } else if (verdict->kind == VERDICT_NO_DIFFERENCE) {
    double unseen = 100 * (fmax(verdict->high, 1 / verdict->low) - 1);
    g_string_append_printf(
        text,
        IsVague(verdict) ? ", but there is so much noise that a change of %.*f%% could hide."
                         : ". No difference detected: a change of over %.*f%% would have shown.",
        unseen < 0.01 ? 4
        : unseen < 1  ? 2
                      : 1,
        unseen);
    if (pairing->method != METHOD_INSTRUCTIONS || pairing->rounds >= FEWEST_FOR_INTERVAL)
      g_string_append_printf(text, " To see less, use %s.", pairing->advice);
  } else {
    AppendFactor(text, verdict);
    if (pairing->rounds >= FEWEST_FOR_INTERVAL) {
      AppendInterval(text, " (95% interval: ", verdict);
      g_string_append_printf(text, ", from %zu rounds)", pairing->rounds);
    }
    g_string_append_c(text, '.');
  }
}

static void AppendRecordedFinding(GString *text, const Verdict *verdict) {
  double noise = 100 * (verdict->high / verdict->gain - 1);
  switch (verdict->kind) {
  case VERDICT_INCOMPARABLE:
    g_string_append_printf(text, "%s recordings cannot be compared: %s.",
                           text->len > 0 ? ", but these" : "These", verdict->obstacle);
    break;
  case VERDICT_FEW_RUNS:
    if (FactorOf(verdict->gain) >= LEAST_NOTABLE_FACTOR) {
      AppendFactor(text, verdict);
      g_string_append(text, ", unless that is noise");
    }
    g_string_append(text, ". One run cannot tell a change from noise. " TRY_COMPARE);
    break;
  case VERDICT_TOO_NOISY:
    g_string_append_printf(
        text, ", but noise of %.0f%% is so much that these recordings cannot tell. " TRY_COMPARE,
        noise);
    break;
  case VERDICT_NO_DIFFERENCE:
    g_string_append_printf(
        text, ". No difference detected: noise could explain up to %.0f%%. " TRY_COMPARE, noise);
    break;
  case VERDICT_DIFFERENCE:
    AppendFactor(text, verdict);
    g_string_append(text, ". That is more than noise");
    AppendInterval(text, ": the factor is likely ", verdict);
    g_string_append_c(text, '.');
    break;
  }
}

char *DescribeVerdict(const Comparison *comparison) {
  const Verdict *verdict = &comparison->verdict;
  const Pairing *pairing = comparison->pairing;
  const char *subject = verdict->is_by_clock ? "The time by the clock" : "The profiled run";
  g_autofree char *from = FormatTime(verdict->before_seconds, verdict->unit);
  g_autofree char *to = FormatTime(verdict->after_seconds, verdict->unit);
  GString *text = g_string_new(NULL);
  if (!isnan(verdict->before_seconds))
    g_string_printf(text, "%s went from %s to %s",
                    pairing != NULL ? subjects[pairing->method] : subject, from, to);
  if (pairing != NULL)
    AppendPairedFinding(text, verdict, pairing);
  else
    AppendRecordedFinding(text, verdict);
  return g_string_free(text, false);
}

char *DescribeScope(const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  if (comparison->pairing != NULL) {
    g_autofree char *agreement = DescribeAgreement(comparison->pairing);
    return g_strjoin(" ", agreement, comparison->pairing->note, NULL);
  }
  if (!AreTimesComparable(before, after))
    return g_strdup("Changes are ranked by calls or, without those, by share.");
  if (comparison->verdict.kind == VERDICT_INCOMPARABLE)
    return g_strdup("Go by the shares and calls, not by the times.");
  if (comparison->verdict.is_by_clock)
    return g_strdup(
        "The profiles do not hold that time: it went in waiting, for something that the "
        "program asked for, or for a core of a busy machine.");

  GString *text = g_string_new(NULL);
  if (GetFact(before, FOCUS_FACT) != NULL)
    g_string_append(text, "That is of the whole program, not of the focus. ");
  if (g_str_equal(before->mode, "sample"))
    g_string_append(text, "These times are CPU time. ");
  else if (g_strv_contains((const char *[]){"trace", "light", "gprof", NULL}, before->mode))
    g_string_append(text, "These times are of builds with hooks; without them, the program may "
                          "change by another factor. ");
  g_autofree char *from = FormatSeconds(before->wall_seconds);
  g_autofree char *to = FormatSeconds(after->wall_seconds);
  double wall_gain = before->wall_seconds / after->wall_seconds;
  if (FactorOf(wall_gain / comparison->verdict.gain) >= LEAST_NOTABLE_FACTOR)
    g_string_append_printf(text, "By the clock, the whole command went from %s to %s.", from, to);
  return g_strchomp(g_string_free(text, false));
}
