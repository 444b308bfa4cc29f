// The verdict of a comparison, in words.
#include <math.h>

#include "profiles/analysis/focus.h"
#include "profiles/report/comparison.h"
#include "profiles/report/units.h"

// Reruns often differ by less than this factor, which is then not worth naming.
#define LEAST_NOTABLE_FACTOR (4.0 / 3)

#define TRY_COMPARE "'atpos-prof compare' runs the two commands in pairs, and sees far less."

static const struct {
  const char *subject; // of "went from ... to ..."
  const char *finer;   // what would see a smaller change
} method_words[] = {
    [METHOD_TURNS] = {"The time by the clock",
                      " To see less, use a longer --budget, or --method together."},
    [METHOD_TOGETHER] = {"The CPU time", " To see less, use --method instructions."},
    [METHOD_INSTRUCTIONS] = {"The count", ""},
};

static const char *const agreement_words[] = {
    [OUTPUT_SAME] = "The two print the same output.",
    [OUTPUT_NONE] = "Neither prints any output to compare.",
    [OUTPUT_DIFFERS] = "The two print DIFFERENT output.",
    [OUTPUT_VARIES] = "Their output differs, but it also changes from run to run of one command.",
};

// The larger of a gain and its inverse.
static double FactorOf(double gain) {
  return fmax(gain, 1 / gain);
}

// A factor near 1 gets the digits that show its change.
static char *FormatFactor(double factor) {
  double change = fabs(factor - 1);
  return change < 0.1 ? g_strdup_printf("%.*f×", change < 0.005 ? 4 : 3, factor)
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
    g_string_append_printf(text,
                           ". No difference detected: a change of over %.*f%% would have shown.%s",
                           unseen < 1 ? 2 : 1, unseen, method_words[pairing->method].finer);
  } else {
    AppendFactor(text, verdict);
    if (pairing->method != METHOD_INSTRUCTIONS) {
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
                    pairing != NULL ? method_words[pairing->method].subject : subject, from, to);
  if (pairing != NULL)
    AppendPairedFinding(text, verdict, pairing);
  else
    AppendRecordedFinding(text, verdict);
  return g_string_free(text, false);
}

char *DescribeScope(const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  if (comparison->pairing != NULL)
    return g_strdup(agreement_words[comparison->pairing->agreement]);
  if (!AreTimesComparable(before, after))
    return g_strdup("Changes are ranked by calls.");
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
