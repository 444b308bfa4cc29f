// atpos-prof report: one profile, as tables, as a page or for another viewer.
#include <error.h>

#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/formats.h"

typedef struct {
  const char *name;
  bool (*append)(GString *out, const Report *report, GError **error);
  bool shows_rows;  // and so follows --top and --filter
  bool shows_calls; // if asked by --callers
} Format;

static const Format formats[] = {
    {"text", AppendTextReport, .shows_rows = true, .shows_calls = true},
    {"html", AppendHtmlReport, .shows_rows = true},
    {"json", AppendJsonReport, .shows_rows = true, .shows_calls = true},
    {"csv", AppendCsvReport, .shows_rows = true},
    {"folded", AppendFoldedReport, .shows_rows = false},
    {"speedscope", AppendSpeedscopeReport, .shows_rows = false},
    {"callgrind", AppendCallgrindReport, .shows_rows = false},
    {"dot", AppendDotReport, .shows_rows = true},
};

typedef struct {
  Selection selection;
  bool with_calls;
} Options;

enum { OPTION_SORT = 256, OPTION_BY_MODULE, OPTION_FILTER, OPTION_CALLERS };

static const struct argp_option option_table[] = {
    {"sort", OPTION_SORT, "KEY", 0, "One of the keys below (default: time)", 0},
    {"by-module", OPTION_BY_MODULE, NULL, 0, "Nest functions and types under their source files",
     0},
    {"top", OPTION_TOP, "N", 0, "Keep the first N functions and types", 0},
    {"filter", OPTION_FILTER, "TEXT", 0, "Keep the functions and types whose names contain TEXT",
     0},
    {"callers", OPTION_CALLERS, NULL, 0, "Show each function's callers and callees", 0},
    {0},
};

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  Options *options = state->input;
  switch (key) {
  case OPTION_SORT:
    options->selection.key = CHOOSE_ROW("sort key", argument, sort_keys);
    return 0;
  case OPTION_BY_MODULE:
    options->selection.by_module = true;
    return 0;
  case OPTION_TOP:
    options->selection.top = ParseCountOption("--top", argument, 1, MAX_PROFILE_PATHS);
    return 0;
  case OPTION_FILTER:
    options->selection.filter = argument;
    return 0;
  case OPTION_CALLERS:
    options->with_calls = true;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "PROFILE",
    .doc =
        "Show where the time went. PROFILE is a file from 'atpos-prof record', or gprof's text.\v"
        "Keys: time calls function errors collisions allocations type count name\n"
        "Formats: text html json csv folded speedscope callgrind dot\n\n"
        "Example:\n"
        "  atpos-prof report demo.json --top 10\n"
        "  atpos-prof report demo.json --callers --filter Find\n"
        "  atpos-prof report demo.json --format html -o demo.html",
};

static void WarnOfUnusedOptions(const Options *options, const Format *format) {
  if (!format->shows_rows && (options->selection.top > 0 || options->selection.filter != NULL))
    error(0, 0, "warning: --top and --filter do not apply to %s, which holds the whole profile",
          format->name);
  if (!format->shows_calls && options->with_calls)
    error(0, 0, "warning: --callers applies only to text and json");
}

int RunReport(int argc, char **argv) {
  Options options = {0};
  CommonOptions common = {.least_operands = 1, .most_operands = 1};
  ParseOptions(&parser, argc, argv, &options, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);
  WarnOfUnusedOptions(&options, format);

  g_autoptr(Profile) profile = LoadOperand(&common, 0);
  g_autoptr(Totals) totals = SumProfile(profile);
  g_autoptr(View) view = SelectRows(totals, options.selection);
  Report report = {common.operands[0], view, options.with_calls, IsOutputColoured(&common)};
  g_autoptr(GString) output = g_string_new(NULL);
  g_autoptr(GError) failure = NULL;
  if (!format->append(output, &report, &failure))
    return FinishWithError(&common, &failure);
  return FinishWithOutput(&common, output);
}
