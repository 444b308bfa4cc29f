// atpos-prof growth: finds the function that will hurt at a larger size, from runs at small ones.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "profiles/analysis/order.h"
#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/growth/experiment.h"
#include "profiles/growth/formats.h"
#include "profiles/growth/wording.h"
#include "profiles/record/record.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/text.h"

// A gate needs proof, and counting instructions is slow.
#define USUAL_BUDGET_SECONDS 60
#define GATE_BUDGET_SECONDS 180

// Within these a whole size is exact as a double, and no prediction overflows.
#define LEAST_NUMBER 1e-9
#define MOST_NUMBER 1e15

enum { OPTION_SIZES = 256, OPTION_PREPARE, OPTION_PREDICT, OPTION_MAX_EXPONENT, OPTION_BUDGET };

typedef struct {
  const char *name;
  void (*append)(GString *out, const Forecast *forecast, bool colour);
} Format;

static const Format formats[] = {
    {"text", AppendTextForecast},
    {"json", AppendJsonForecast},
    {"html", AppendHtmlForecast},
};

typedef struct {
  Experiment experiment;
  bool is_gate;
  const Format *format;
  CommonOptions common;
} Request;

static const struct argp_option option_table[] = {
    {"sizes", OPTION_SIZES, "A,B,C...", 0, "Three or more sizes, each about twice the last", 0},
    {"prepare", OPTION_PREPARE, "SHELL", 0, "Make a size's input before each run, untimed", 0},
    {"predict", OPTION_PREDICT, "N", 0, "The size to predict (default: ten times the largest)", 0},
    {"max-exponent", OPTION_MAX_EXPONENT, "E", 0,
     "Exit 1 if a function that matters grows faster than n^E, and 3 if the runs cannot tell", 0},
    {"budget", OPTION_BUDGET, "SECONDS", 0,
     "Stop by then, and end a run that takes as long (default: " G_STRINGIFY(
         USUAL_BUDGET_SECONDS) ", and " G_STRINGIFY(GATE_BUDGET_SECONDS) " with --max-exponent)",
     0},
    {"format", 'f', "FORMAT", 0, "text, json or html (default: text)", 0},
    {"output", 'o', "FILE", 0, "Write to FILE, not to standard output", 0},
    {0},
};

static double ParseNumber(const char *option, const char *text, double least) {
  bool is_number = g_regex_match_simple("^([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][+-]?[0-9]+)?\\z", text,
                                        G_REGEX_RAW, 0);
  double number = g_ascii_strtod(text, NULL);
  if (!is_number || number < least || number > MOST_NUMBER)
    UsageError("%s takes a number %s, such as 2000 or 1.5, not '%s'", option,
               least > 0 ? "over 0" : "from 0 up", text);
  return number;
}

// A size is passed on as it was typed, as it may be part of a file's name. But atoi would read 1e6
// as 1, so that form is written out.
static Size ParseSize(const char *text) {
  Size size = {.value = ParseNumber("--sizes", text, LEAST_NUMBER)};
  if (strpbrk(text, "eE") == NULL && strlen(text) < sizeof size.text)
    g_strlcpy(size.text, text, sizeof size.text);
  else
    g_ascii_formatd(size.text, sizeof size.text, "%.16g", size.value);
  return size;
}

static int CompareSizes(const void *left, const void *right) {
  return LargerTimeFirst(((const Size *)right)->value, ((const Size *)left)->value);
}

static void ParseSizes(Experiment *experiment, const char *list) {
  g_auto(GStrv) words = g_strsplit(list, ",", 0);
  size_t count = experiment->size_count = g_strv_length(words);
  if (count > MOST_SIZES)
    UsageError("--sizes takes at most %d sizes", MOST_SIZES);
  for (size_t i = 0; i < count; i++)
    experiment->sizes[i] = ParseSize(g_strstrip(words[i]));
  qsort(experiment->sizes, count, sizeof(Size), CompareSizes);
  for (size_t i = 1; i < count; i++)
    if (experiment->sizes[i].value == experiment->sizes[i - 1].value)
      UsageError("--sizes has %s twice; give at least three different sizes",
                 experiment->sizes[i].text);
}

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  Request *request = state->input;
  Experiment *experiment = &request->experiment;
  switch (key) {
  case OPTION_SIZES:
    ParseSizes(experiment, argument);
    return 0;
  case OPTION_PREPARE:
    experiment->prepare = argument;
    return 0;
  case OPTION_PREDICT:
    experiment->question.size = ParseNumber("--predict", argument, LEAST_NUMBER);
    return 0;
  case OPTION_MAX_EXPONENT:
    experiment->question.limit = ParseNumber("--max-exponent", argument, 0);
    request->is_gate = true;
    return 0;
  case OPTION_BUDGET:
    experiment->budget_seconds = ParseNumber("--budget", argument, 0);
    return 0;
  case 'f':
    request->format = CHOOSE_ROW("format", argument, formats);
    return 0;
  case 'o':
    request->common.output = argument;
    return 0;
  case ARGP_KEY_ARGS:
    experiment->command = (const char *const *)state->argv + state->next;
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "--sizes A,B,C... -- COMMAND...",
    .doc =
        "Count and sample a command at a few small sizes, find how each function's cost grows, and "
        "predict which will lead at a large one. {n} stands for the size, in the command and in "
        "the text that prepares its input.\v"
        "Examples:\n"
        "  atpos-prof growth --sizes 1000,2000,4000 --predict 100000 -- ./demo {n}\n"
        "  atpos-prof growth --sizes 1e5,2e5,4e5 --prepare 'seq {n} >in' -- ./demo in",
};

static void CheckExperiment(const Experiment *experiment) {
  if (experiment->size_count < LEAST_SIZES)
    UsageError("give at least three sizes, as in --sizes 1000,2000,4000; two cannot tell a "
               "start-up cost from growth");
  if (experiment->command == NULL)
    UsageError("give the command to run, after --");
  g_autofree char *command = g_strjoinv(" ", (char **)experiment->command);
  if (strstr(command, SIZE_MARK) == NULL &&
      (experiment->prepare == NULL || strstr(experiment->prepare, SIZE_MARK) == NULL))
    UsageError("neither the command nor --prepare has " SIZE_MARK
               ", so every size would run the same");
}

// The verdict goes to standard error, where a log shows it whatever the format.
static int ApplyGate(const Forecast *forecast) {
  if (forecast->verdict == VERDICT_WITHIN)
    return EXIT_SUCCESS;
  g_autofree char *finding = DescribeFinding(forecast);
  g_autofree char *line = PrintableText(finding);
  if (forecast->verdict == VERDICT_OVER) {
    fprintf(stderr, "%s: over --max-exponent %g: %s\n", program_invocation_name, forecast->limit,
            line);
    return EXIT_FAILURE;
  }
  g_autofree char *remedy = DescribeRemedy(forecast);
  g_autofree char *advice = PrintableText(remedy);
  fprintf(stderr, "%s: cannot tell for --max-exponent %g: %s %s\n", program_invocation_name,
          forecast->limit, line, advice);
  return EXIT_UNDECIDED;
}

static bool CheckOutput(const Experiment *experiment, const char *path, GError **error) {
  for (size_t i = 0; path != NULL && i < experiment->size_count; i++) {
    g_auto(GStrv) words = CommandOfSize(experiment, &experiment->sizes[i]);
    if (!CheckOutputPath(path, &(Job){.arguments = (const char *const *)words}, error))
      return false;
  }
  return true;
}

int RunGrowth(int argc, char **argv) {
  Request request = {.experiment = {.question = {NAN, USUAL_LIMIT}, .budget_seconds = NAN},
                     .format = formats};
  Experiment *experiment = &request.experiment;
  argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &request);
  CheckExperiment(experiment);
  if (isnan(experiment->budget_seconds))
    experiment->budget_seconds = request.is_gate ? GATE_BUDGET_SECONDS : USUAL_BUDGET_SECONDS;
  g_autoptr(GError) error = NULL;
  if (!CheckOutput(experiment, request.common.output, &error))
    return ReportError(error);

  g_autoptr(Series) series = RunExperiment(experiment, &error);
  if (series == NULL)
    return ReportError(error);
  g_autoptr(Forecast) forecast = MakeForecast(series, experiment->question);
  g_autoptr(GString) output = g_string_new(NULL);
  request.format->append(output, forecast, IsOutputColoured(&request.common));
  int status = FinishWithOutput(&request.common, output);
  return status == EXIT_SUCCESS && request.is_gate ? ApplyGate(forecast) : status;
}
