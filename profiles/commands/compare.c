// atpos-prof compare: runs commands, and says which is faster and where the time went.
#include <math.h>

#include "profiles/commands/commands.h"
#include "profiles/commands/comparing.h"
#include "profiles/commands/tasks.h"
#include "profiles/compare/steps.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

enum { TERMINAL_ROWS = 10 };

typedef struct {
  Contest contest;
  CommonOptions common;
  ComparingOptions comparing;
  TaskOptions tasks;
} Request;

enum { OPTION_METHOD = 300, OPTION_BUDGET, OPTION_IGNORE_OUTPUT };

static const struct argp_option option_table[] = {
    {"method", OPTION_METHOD, "METHOD", 0, "One of the methods below (default: turns)", 0},
    {"budget", OPTION_BUDGET, "SECONDS", 0,
     "Stop after this long (default: " G_STRINGIFY(
         USUAL_BUDGET_SECONDS) " for two commands, or six rounds if they take longer)",
     0},
    {"ignore-output", OPTION_IGNORE_OUTPUT, NULL, 0, "Let results that differ pass the gate", 0},
    {"format", 'f', "FORMAT", 0, "text (the default), html, markdown, json or csv", 0},
    {"output", 'o', "FILE", 0, "Write to FILE, not to standard output", 0},
    {0},
};

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  Request *request = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &request->comparing;
    state->child_inputs[1] = &request->tasks;
    return 0;
  case OPTION_METHOD:
    request->contest.method =
        (Method)((const char *const *)CHOOSE_ROW("method", argument, method_names) - method_names);
    return 0;
  case OPTION_BUDGET:
    request->contest.budget_seconds = ParseNumberOption("--budget", argument, 0.001, 86400);
    return 0;
  case OPTION_IGNORE_OUTPUT:
    request->comparing.ignores_output = true;
    return 0;
  case 'f':
    CheckComparingFormat(request->common.format = argument);
    return 0;
  case 'o':
    request->common.output = argument;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_child children[] = {
    {.argp = &comparing_parser}, {.argp = &tasks_parser}, {0}};

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .children = children,
    .args_doc = "COMMAND COMMAND...\n-L VAR A,B,... COMMAND",
    .doc = "Run shell commands in rounds, and say what each gains over the one before, where the "
           "time went, and whether their results are the same.\v"
           "Methods:\n"
           "  turns         in turns, by the clock; for anything\n"
           "  together      all at once on one core, by CPU time; for gains of 1 or 2%\n"
           "  instructions  under valgrind; a repeatable count, for CI\n\n"
           "Example:\n"
           "  atpos-prof compare './old input' './new input'\n"
           "  atpos-prof compare -L n 0,1,2 --setup 'cc -O{n} -o demo{n} demo.c' ./demo{n}",
};

// Found out first, this does not cost the runs.
static bool CheckOutput(const Request *request, GError **error) {
  const char *output = request->common.output;
  FOR_EACH (Task, task, request->tasks.tasks) {
    g_autofree char *text = g_strjoin("\n", task->shell, task->setup ?: "", task->prepare, NULL);
    if (output != NULL && g_strv_contains(task->files, output))
      UsageError("-o %s is also a --same-file", output);
    if (output == NULL ||
        CheckOutputPath(output, &(Job){.arguments = WORDS("/bin/sh", "-c", text)}, error))
      continue;
    if (g_file_test(output, G_FILE_TEST_IS_REGULAR))
      UsageError("%s", (*error)->message);
    return false;
  }
  return true;
}

int RunCompare(int argc, char **argv) {
  Request request = {.common.format = "text"};
  argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &request);
  const char *format = request.common.format;
  if (request.comparing.top == SIZE_MAX && g_strv_contains(WORDS("text", "markdown"), format))
    request.comparing.top = TERMINAL_ROWS;
  Contest *contest = &request.contest;
  contest->tasks = &g_array_index(request.tasks.tasks, Task, 0);
  contest->count = request.tasks.tasks->len;
  contest->fail_over = request.comparing.fail_over;
  g_auto(Recorder) recorder = {.mode = "sample",
                               .is_pooled = true,
                               .omits_lines = !g_str_equal(format, "html"),
                               .omits_source = request.comparing.omits_source};
  contest->runner.recorder = &recorder;
  contest->runner.allowed_statuses = request.comparing.allowed_statuses;

  g_autoptr(GError) failure = NULL;
  bool has_run = CheckOutput(&request, &failure) && RunContest(contest, &failure);
  ClearProgress();
  if (!has_run)
    return ReportError(failure);
  Ladder ladder = MakeLadder(contest, (const char *const *)request.tasks.task_names->pdata);
  ladder.subject = request.tasks.commands->len == 1 ? request.tasks.commands->pdata[0] : NULL;
  return FinishComparing(&request.common, &request.comparing, ladder);
}
