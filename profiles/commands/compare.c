// atpos-prof compare: runs two commands, and says which is faster and where the time went.
#include <math.h>

#include "profiles/commands/commands.h"
#include "profiles/commands/comparing.h"
#include "profiles/compare/contest.h"
#include "profiles/record/record.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

enum { TERMINAL_ROWS = 10 };

typedef struct {
  Contest contest;
  CommonOptions common;
  ComparingOptions comparing;
} Request;

enum { OPTION_METHOD = 300, OPTION_BUDGET, OPTION_PREPARE };

static const struct argp_option option_table[] = {
    {"method", OPTION_METHOD, "METHOD", 0, "One of the methods below (default: turns)", 0},
    {"budget", OPTION_BUDGET, "SECONDS", 0,
     "Stop after this long (default: " G_STRINGIFY(
         USUAL_BUDGET_SECONDS) ", or six rounds if they take longer)",
     0},
    {"prepare", OPTION_PREPARE, "SHELL", 0, "Run this, untimed, before each run", 0},
    {"format", 'f', "FORMAT", 0, "text (the default), json, html or csv", 0},
    {"output", 'o', "FILE", 0, "Write to FILE, not to standard output", 0},
    {0},
};

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  Request *request = state->input;
  Contest *contest = &request->contest;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &request->comparing;
    return 0;
  case OPTION_METHOD:
    contest->pairing.method =
        (Method)((const char *const *)CHOOSE_ROW("method", argument, method_names) - method_names);
    return 0;
  case OPTION_BUDGET:
    contest->budget_seconds = ParseNumberOption("--budget", argument, 0.001, 86400);
    return 0;
  case OPTION_PREPARE:
    contest->prepare = argument;
    return 0;
  case 'f':
    CheckComparingFormat(request->common.format = argument);
    return 0;
  case 'o':
    request->common.output = argument;
    return 0;
  case ARGP_KEY_ARG:
    if (state->arg_num >= SIDES || argument[strspn(argument, " \t\n")] == '\0')
      UsageError("give two commands, each in quotes, as in: compare './old input' './new input'");
    contest->sides[state->arg_num].command = argument;
    return 0;
  case ARGP_KEY_END:
    if (state->arg_num < SIDES)
      UsageError("give two commands, BEFORE and AFTER");
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_child children[] = {{.argp = &comparing_parser}, {0}};

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .children = children,
    .args_doc = "BEFORE AFTER",
    .doc = "Run two shell commands, and say which is faster and by how much, where the time went, "
           "and whether they print the same.\v"
           "Methods:\n"
           "  turns         in pairs, by the clock; for anything\n"
           "  together      both at once on one core, by CPU time; for gains of 1 or 2%\n"
           "  instructions  once each under valgrind; a repeatable count, for CI\n\n"
           "Example:\n"
           "  atpos-prof compare './old input' './new input'",
};

// Found out first, this does not cost the runs.
static bool CheckOutput(const Request *request, GError **error) {
  for (size_t side = 0; side < SIDES && request->common.output != NULL; side++) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(request->contest.sides[side].command, NULL, &words, NULL))
      continue;
    for (char **word = words; *word != NULL; word++)
      CheckIsNotOutput(&request->common, *word);
    if (!CheckOutputPath(request->common.output, &(Job){.arguments = (const char *const *)words},
                         error))
      return false;
  }
  return true;
}

int RunCompare(int argc, char **argv) {
  Request request = {.common.format = "text", .comparing = {.top = SIZE_MAX, .fail_over = NAN}};
  argp_parse(&parser, argc, argv, 0, NULL, &request);
  if (request.comparing.top == SIZE_MAX && g_str_equal(request.common.format, "text"))
    request.comparing.top = TERMINAL_ROWS;
  Contest *contest = &request.contest;
  contest->needs_verdict = contest->budget_seconds == 0 || !isnan(request.comparing.fail_over);

  g_autoptr(GError) failure = NULL;
  bool has_run = CheckOutput(&request, &failure) && RunContest(contest, &failure);
  ClearProgress();
  if (!has_run)
    return ReportError(failure);
  return FinishComparing(
      &request.common, &request.comparing, contest->sides[BEFORE].profile,
      contest->sides[AFTER].profile,
      (Comparison){"Before", "After", .verdict = contest->verdict, .pairing = &contest->pairing});
}
