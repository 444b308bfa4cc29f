// atpos-prof diff: what changed between two profiles.
#include <error.h>
#include <math.h>
#include <stdlib.h>

#include "profiles/analysis/focus.h"
#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/comparison.h"
#include "profiles/support/error.h"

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

typedef struct {
  size_t top;
  double fail_over; // in percent, or NAN
} Options;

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
  Options *options = state->input;
  if (key == OPTION_TOP)
    options->top = ParseTop(argument);
  else if (key == OPTION_FAIL_OVER)
    options->fail_over = ParsePercent(argument);
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "BEFORE AFTER",
    .doc = "Say whether a program became faster or slower, and show the largest changes first. "
           "Only several runs of each side can tell a small change from noise.\v"
           "Formats: text html json csv\n\n"
           "Example:\n"
           "  atpos-prof record --runs 5 -o before.json -- ./old\n"
           "  atpos-prof record --runs 5 -o after.json -- ./new\n"
           "  atpos-prof diff before.json after.json --top 10",
};

// The change may have removed the function, or brought it in, so one side may lack it.
static bool FocusBoth(Profile **before, Profile **after, const char *name, GError **failure) {
  g_autoptr(GError) other_failure = NULL;
  g_autoptr(Profile) whole_before = *before;
  g_autoptr(Profile) whole_after = *after;
  *before = FocusProfile(whole_before, name, failure);
  *after = FocusProfile(whole_after, name, &other_failure);
  if (!whole_before->has_stacks || !whole_after->has_stacks) {
    g_clear_error(failure);
    return SetError(failure, "--focus needs call stacks in both profiles");
  }
  if (other_failure == NULL)
    g_clear_error(failure);
  return *failure == NULL;
}

static int ApplyGate(const Verdict *verdict, double fail_over) {
  if (!IsDecided(verdict)) {
    g_autofree char *reason = DescribeVerdict(verdict);
    error(0, 0, "warning: --fail-over cannot judge. %s", reason);
  }
  double slower_by = 100 * (1 / verdict->gain - 1);
  if (verdict->kind != VERDICT_DIFFERENCE || slower_by <= fail_over)
    return EXIT_SUCCESS;
  error(0, 0, "slower by %.1f%%, which is more than noise and over the limit of %g%%", slower_by,
        fail_over);
  return EXIT_FAILURE;
}

int RunDiff(int argc, char **argv) {
  Options options = {.top = SIZE_MAX, .fail_over = NAN};
  CommonOptions common = {.least_operands = 2, .most_operands = 2};
  ParseOptions(&parser, argc, argv, &options, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);

  g_autoptr(Profile) before_profile = LoadWhole(&common, common.operands[0]);
  g_autoptr(Profile) after_profile = LoadWhole(&common, common.operands[1]);
  Verdict verdict = JudgeChange(before_profile, after_profile);
  g_autoptr(GError) failure = NULL;
  if (common.focus != NULL && !FocusBoth(&before_profile, &after_profile, common.focus, &failure))
    return FinishWithError(&common, &failure);
  g_autoptr(Totals) before = SumProfile(before_profile);
  g_autoptr(Totals) after = SumProfile(after_profile);
  g_autoptr(GArray) changes = DiffProfiles(before, after);

  g_autoptr(GString) output = g_string_new(NULL);
  format->append(output, &(Comparison){common.operands[0], common.operands[1], before, after,
                                       verdict, changes, options.top, IsOutputColoured(&common)});
  if (format->append == AppendCsvComparison) {
    g_autofree char *sentence = DescribeVerdict(&verdict);
    WarnBesideOutput(common.operands[0], before);
    WarnBesideOutput(common.operands[1], after);
    error(0, 0, "%s", sentence);
  }
  int status = FinishWithOutput(&common, output);
  return status != EXIT_SUCCESS || isnan(options.fail_over)
             ? status
             : ApplyGate(&verdict, options.fail_over);
}
