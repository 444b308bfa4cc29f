// atpos-prof report: one profile, as tables, as a page or for another viewer.
#include <error.h>
#include <math.h>

#include "profiles/analysis/join.h"
#include "profiles/analysis/source_text.h"
#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/formats.h"

typedef struct {
  const char *name;
  bool (*append)(GString *out, const Report *report, GError **error);
  bool shows_rows;  // and so follows --top and --filter
  bool shows_calls; // if asked by --callers
  bool shows_warnings;
} Format;

static const Format formats[] = {
    {"text", AppendTextReport, .shows_rows = true, .shows_calls = true, .shows_warnings = true},
    {"html", AppendHtmlReport, .shows_rows = true, .shows_warnings = true},
    {"json", AppendJsonReport, .shows_rows = true, .shows_calls = true, .shows_warnings = true},
    {"csv", AppendCsvReport, .shows_rows = true},
    {"folded", AppendFoldedReport, .shows_rows = false},
    {"speedscope", AppendSpeedscopeReport, .shows_rows = false},
    {"callgrind", AppendCallgrindReport, .shows_rows = false},
    {"dot", AppendDotReport, .shows_rows = true},
};

typedef struct {
  Selection selection;
  bool with_calls;
  bool omits_source;
  const char *calls_from; // or NULL
} Options;

enum {
  OPTION_SORT = 256,
  OPTION_BY_MODULE,
  OPTION_FILTER,
  OPTION_CALLERS,
  OPTION_CALLS_FROM,
  OPTION_NO_SOURCE
};

static const struct argp_option option_table[] = {
    {"sort", OPTION_SORT, "KEY", 0, "One of the keys below (default: time)", 0},
    {"by-module", OPTION_BY_MODULE, NULL, 0, "Nest functions and types under their source files",
     0},
    {"top", OPTION_TOP, "N", 0, "Keep the first N functions and types", 0},
    {"filter", OPTION_FILTER, "TEXT", 0, "Keep the functions and types whose names contain TEXT",
     0},
    {"callers", OPTION_CALLERS, NULL, 0, "Show each function's callers and callees", 0},
    {"calls-from", OPTION_CALLS_FROM, "PROFILE", 0,
     "Take the calls from a recording of the same work with hooks, and show the time a call", 0},
    {"no-source", OPTION_NO_SOURCE, NULL, 0, "Leave all source text out of the page", 0},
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
    options->selection.top = ParseTop(argument);
    return 0;
  case OPTION_FILTER:
    options->selection.filter = argument;
    return 0;
  case OPTION_CALLERS:
    options->with_calls = true;
    return 0;
  case OPTION_NO_SOURCE:
    options->omits_source = true;
    return 0;
  case OPTION_CALLS_FROM:
    options->calls_from = argument;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "PROFILE",
    .doc = "Show where the time went. PROFILE is a file from 'atpos-prof record', folded stacks, "
           "or the text of 'perf script' or gprof.\v"
           "Keys: time total calls function errors collisions allocations type count name\n"
           "Formats: text html json csv folded speedscope callgrind dot\n\n"
           "Example:\n"
           "  atpos-prof report demo.json --top 10\n"
           "  atpos-prof report demo.json --callers --filter Find\n"
           "  atpos-prof report demo.json --focus Parse --sort total\n"
           "  atpos-prof report demo.json --calls-from counts.json\n"
           "  atpos-prof report demo.json --format html -o demo.html",
};

static void WarnOfUnusedOptions(const Options *options, const Format *format) {
  if (!format->shows_rows && (options->selection.top > 0 || options->selection.filter != NULL))
    error(0, 0, "warning: --top and --filter do not apply to %s, which holds every function",
          format->name);
  if (!format->shows_calls && options->with_calls)
    error(0, 0, "warning: --callers applies only to text and json");
}

// A count of zero everywhere is as good as none: only a program with probes gives those.
static const char *WhatSortLacks(const Totals *totals, const SortKey *key) {
  Row run = SumRun(totals->profile);
  Ordering ordering = key->functions;
  if (ordering == BY_CALLS && run.calls == UNKNOWN_COUNT)
    return "record a build by 'atpos-prof cc' to count calls";
  if ((ordering == BY_ERRORS && run.errors == 0) ||
      (ordering == BY_COLLISIONS && run.collisions == 0) ||
      ((ordering == BY_ALLOCATIONS || g_str_equal(key->name, "type")) && totals->types->len == 0))
    return "the probes of <atpos/probe.h> count them, in a build by 'atpos-prof cc'";
  if ((ordering == BY_TIME && isnan(run.self_seconds)) ||
      (ordering == BY_TOTAL && totals->profile->total_basis == BASIS_UNKNOWN))
    return "'atpos-prof record' of an ordinary build gives times and stacks";
  return NULL;
}

int RunReport(int argc, char **argv) {
  Options options = {0};
  CommonOptions common = {.least_operands = 1, .most_operands = 1};
  ParseOptions(&parser, argc, argv, &options, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);
  WarnOfUnusedOptions(&options, format);
  if (options.calls_from != NULL)
    CheckIsNotOutput(&common, options.calls_from);

  g_autoptr(GError) failure = NULL;
  g_autoptr(Profile) profile = LoadFocused(&common, common.operands[0]);
  if (options.calls_from != NULL) {
    g_autoptr(Profile) counted = LoadFocused(&common, options.calls_from);
    if (!JoinCalls(profile, counted, options.calls_from, &failure))
      return FinishWithError(&common, &failure);
  }
  if (options.omits_source)
    StripSources(profile);
  g_autoptr(Totals) totals = SumProfile(profile);
  const SortKey *key = options.selection.key;
  const char *remedy = key != NULL ? WhatSortLacks(totals, key) : NULL;
  if (remedy != NULL)
    error(0, 0, "warning: --sort %s: this profile has no such figure; %s", key->name, remedy);
  g_autoptr(View) view = SelectRows(totals, options.selection);
  Report report = {common.operands[0], view, options.with_calls, IsOutputColoured(&common)};
  g_autoptr(GString) output = g_string_new(NULL);
  if (!format->append(output, &report, &failure))
    return FinishWithError(&common, &failure);
  if (!format->shows_warnings)
    WarnBesideOutput(common.operands[0], totals);
  return FinishWithOutput(&common, output);
}
