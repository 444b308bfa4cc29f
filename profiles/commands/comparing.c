// The options, output and gate that diff and compare share.
#include "profiles/commands/comparing.h"

#include <error.h>
#include <math.h>
#include <stdlib.h>

#include "profiles/report/comparison.h"

typedef struct {
  const char *name;
  void (*append)(GString *out, const Comparison *comparison);
} Format;

static const Format formats[] = {
    {"text", AppendTextComparison},
    {"html", AppendHtmlComparison},
    {"json", AppendJsonComparison},
    {"csv", AppendCsvComparison},
};

enum { OPTION_FAIL_OVER = 256 };

static const struct argp_option option_table[] = {
    {"top", OPTION_TOP, "N", 0, "Keep the N largest changes", 0},
    {"fail-over", OPTION_FAIL_OVER, "PERCENT", 0,
     "Exit 1 if AFTER is slower by more than PERCENT, and by more than noise", 0},
    {0},
};

static double ParsePercent(const char *text) {
  char *end = NULL;
  double percent = g_ascii_strtod(text, &end);
  if (end == text || !isfinite(percent) || percent < 0 || (*end != '\0' && !g_str_equal(end, "%")))
    UsageError("--fail-over takes a percentage of 0 or more, such as 10 or 2.5, not '%s'", text);
  return percent;
}

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  ComparingOptions *options = state->input;
  if (key == OPTION_TOP)
    options->top = ParseTop(argument);
  else if (key == OPTION_FAIL_OVER)
    options->fail_over = ParsePercent(argument);
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

const struct argp comparing_parser = {.options = option_table, .parser = ParseOption};

void CheckComparingFormat(const char *name) {
  CHOOSE_ROW("format", name, formats);
}

static double PercentSlower(double gain) {
  return 100 * (1 / gain - 1);
}

static int ApplyGate(const Comparison *comparison, double fail_over) {
  const Verdict *verdict = &comparison->verdict;
  if (verdict->kind == VERDICT_DIFFERENCE && PercentSlower(verdict->gain) > fail_over) {
    error(0, 0, "slower by %.*f%%, which is more than noise and over the limit of %g%%",
          PercentSlower(verdict->gain) < 1 ? 2 : 1, PercentSlower(verdict->gain), fail_over);
    return EXIT_FAILURE;
  }
  g_autofree char *reason = DescribeVerdict(comparison);
  if (!IsDecided(verdict))
    error(0, 0, "warning: --fail-over cannot judge. %s", reason);
  else if (PercentSlower(verdict->low) > fail_over)
    error(0, 0,
          "warning: the noise is wider than the gate of %g%%: a slow-down of up to %.1f%% may "
          "have passed. %s",
          fail_over, PercentSlower(verdict->low), reason);
  return EXIT_SUCCESS;
}

int FinishComparing(const CommonOptions *common, const ComparingOptions *options,
                    const Profile *before, const Profile *after, Comparison comparison) {
  g_autoptr(Totals) before_totals = SumProfile(before);
  g_autoptr(Totals) after_totals = SumProfile(after);
  g_autoptr(GArray) changes = DiffProfiles(before_totals, after_totals);
  TestChanges(changes, before, after, &comparison.verdict);
  comparison.before = before_totals;
  comparison.after = after_totals;
  comparison.changes = changes;
  comparison.top = options->top;
  comparison.colour = IsOutputColoured(common);

  const Format *format = CHOOSE_ROW("format", common->format, formats);
  g_autoptr(GString) output = g_string_new(NULL);
  format->append(output, &comparison);
  if (format->append == AppendCsvComparison) {
    g_autofree char *sentence = DescribeVerdict(&comparison);
    WarnBesideOutput(comparison.before_title, before_totals);
    WarnBesideOutput(comparison.after_title, after_totals);
    error(0, 0, "%s", sentence);
  }
  int status = FinishWithOutput(common, output);
  return status != EXIT_SUCCESS || isnan(options->fail_over)
             ? status
             : ApplyGate(&comparison, options->fail_over);
}
