// The options, output and gate that diff and compare share.
#include "profiles/commands/comparing.h"

#include <error.h>
#include <math.h>
#include <stdlib.h>

#include "profiles/commands/gate.h"
#include "profiles/report/comparison.h"
#include "profiles/support/progress.h"
#include "profiles/support/text.h"

typedef struct {
  const char *name;
  void (*append_recordings)(GString *out, const Comparison *comparison); // or NULL for the next
  void (*append_ladder)(GString *out, Ladder ladder);
  bool is_brief_for_two; // whether two commands look like two recordings
} Format;

static const Format formats[] = {
    {"text", AppendTextComparison, AppendTextLadder, true},
    {"html", AppendHtmlComparison, AppendHtmlLadder, false},
    {"markdown", AppendMarkdownComparison, AppendMarkdownLadder, false},
    {"json", AppendJsonComparison, AppendJsonLadder, true},
    {"csv", NULL, AppendCsvLadder, false},
};

// A shell's own statuses start here: for a program that cannot be run, or that a signal ended.
enum { FIRST_SHELL_STATUS = 126 };

enum { OPTION_FAIL_OVER = 256, OPTION_NO_SOURCE };

static const struct argp_option option_table[] = {
    {"top", OPTION_TOP, "N", 0, "Keep the N largest changes", 0},
    {"fail-over", OPTION_FAIL_OVER, "PERCENT", 0,
     "Exit 0 only if a slow-down is shown to be within PERCENT; 1 if over, 3 if that is unclear",
     0},
    {"ignore-failure", 'i', "STATUSES", OPTION_ARG_OPTIONAL,
     "Exit statuses that are no failure, as in 1 or 1,2 (default: any but a crash)", 0},
    {"no-source", OPTION_NO_SOURCE, NULL, 0, "Leave all source text out of the page", 0},
    {0},
};

static void ParseStatuses(const char *text, bool *allowed) {
  if (text == NULL) {
    memset(allowed, true, FIRST_SHELL_STATUS);
    return;
  }
  g_auto(GStrv) statuses = g_strsplit(text + (*text == '='), ",", -1);
  for (char **status = statuses; *status != NULL; status++)
    allowed[ParseCountOption("--ignore-failure", *status, 0, EXIT_STATUS_COUNT - 1)] = true;
}

static double ParsePercent(const char *text) {
  char *end = NULL;
  double percent = g_ascii_strtod(text, &end);
  if (end == text || !isfinite(percent) || percent < 0 || (*end != '\0' && !g_str_equal(end, "%")))
    UsageError("--fail-over takes a percentage of 0 or more, such as 10 or 2.5, not '%s'", text);
  return percent;
}

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  ComparingOptions *options = state->input;
  if (key == ARGP_KEY_INIT)
    *options = (ComparingOptions){.top = SIZE_MAX, .fail_over = NAN};
  else if (key == 'i')
    ParseStatuses(argument, options->allowed_statuses);
  else if (key == OPTION_NO_SOURCE)
    options->omits_source = true;
  else if (key == OPTION_TOP)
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

// A spreadsheet has no place for words.
static void SpeakBesideOutput(const Comparison *step) {
  g_autofree char *verdict = DescribeVerdict(step);
  g_autofree char *scope = step->pairing != NULL ? DescribeScope(step) : NULL;
  g_autofree char *words = g_strjoin(" ", verdict, scope, NULL);
  g_autofree char *printable = PrintableText(words);
  WarnBesideOutput(step->after_title, step->after);
  error(0, 0, "%s", printable);
}

int FinishComparing(const CommonOptions *common, const ComparingOptions *options, Ladder ladder) {
  for (Comparison *step = ladder.steps; step < ladder.steps + ladder.count; step++) {
    step->changes = DiffProfiles(step->before, step->after);
    TestChanges(step->changes, step->before->profile, step->after->profile, &step->verdict);
    step->top = options->top;
    step->colour = IsOutputColoured(common);
  }
  const Format *format = CHOOSE_ROW("format", common->format, formats);
  g_autoptr(GString) output = g_string_new(NULL);
  if (format->append_recordings != NULL &&
      (ladder.steps->pairing == NULL || (ladder.count == 1 && format->is_brief_for_two)))
    format->append_recordings(output, ladder.steps);
  else
    format->append_ladder(output, ladder);
  if (format->append_recordings == NULL) {
    WarnBesideOutput(ladder.steps->before_title, ladder.steps->before);
    for (size_t i = 0; i < ladder.count; i++)
      SpeakBesideOutput(&ladder.steps[i]);
  }
  int status = FinishWithOutput(common, output);
  if (common->output != NULL && ladder.steps->pairing != NULL && CanShowProgress()) {
    AppendTextLadder(g_string_truncate(output, 0), ladder);
    fputs(output->str, stderr);
  }
  return status != EXIT_SUCCESS || isnan(options->fail_over) ? status : ApplyGate(options, ladder);
}
