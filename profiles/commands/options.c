// The options, input and output that report, diff, amdahl and annotate share.
#include "profiles/commands/options.h"

#include <error.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "profiles/analysis/focus.h"
#include "profiles/import/load.h"
#include "profiles/report/descriptions.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/text.h"

enum { OPTION_ENCODING = OPTION_TOP + 1, OPTION_FOCUS };

typedef struct {
  void *own_options;
  CommonOptions *common;
} Inputs;

static const struct argp_option common_options[] = {
    {"format", 'f', "FORMAT", 0, "One of the formats below (default: text)", 0},
    {"encoding", OPTION_ENCODING, "NAME", 0, "Read text in this iconv encoding, not UTF-8", 0},
    {"focus", OPTION_FOCUS, "FUNCTION", 0, "Keep only the stacks that pass through FUNCTION", 0},
    {"output", 'o', "FILE", 0, "Write to FILE, not to standard output", 0},
    {0},
};

static void CheckEncoding(const char *encoding) {
  GIConv converter = g_iconv_open("UTF-8", encoding);
  if (converter == (GIConv)-1)
    UsageError("unknown encoding '%s'; 'iconv --list' gives the choices, such as UTF-16 and "
               "ISO-8859-1",
               encoding);
  g_iconv_close(converter);
}

static bool IsSameFile(const char *left, const char *right) {
  struct stat left_status;
  struct stat right_status;
  return stat(left, &left_status) == 0 && stat(right, &right_status) == 0 &&
         S_ISREG(left_status.st_mode) && left_status.st_dev == right_status.st_dev &&
         left_status.st_ino == right_status.st_ino;
}

void CheckIsNotOutput(const CommonOptions *common, const char *path) {
  if (common->output != NULL && IsSameFile(path, common->output))
    UsageError("-o %s would overwrite its own input", common->output);
}

static void CheckOperands(const CommonOptions *common, size_t count) {
  if (count < common->least_operands)
    UsageError(common->least_operands == 1 ? "name a profile" : "name two profiles");
  for (size_t i = 0; i < count; i++)
    CheckIsNotOutput(common, common->operands[i]);
}

static error_t ParseCommonOption(int key, char *argument, struct argp_state *state) {
  const Inputs *inputs = state->input;
  CommonOptions *common = inputs->common;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = inputs->own_options;
    return 0;
  case 'f':
    common->format = argument;
    return 0;
  case OPTION_ENCODING:
    CheckEncoding(argument);
    common->encoding = argument;
    return 0;
  case OPTION_FOCUS:
    common->focus = argument;
    return 0;
  case 'o':
    common->output = argument;
    return 0;
  case ARGP_KEY_ARG:
    if (state->arg_num >= common->most_operands && common->passes_on_the_rest)
      return ARGP_ERR_UNKNOWN;
    if (state->arg_num >= common->most_operands)
      UsageError("'%s' is one argument too many", argument);
    common->operands[state->arg_num] = argument;
    return 0;
  case ARGP_KEY_END:
    CheckOperands(common, state->arg_num);
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

void ParseOptions(const struct argp *parser, int argc, char **argv, void *own_options,
                  CommonOptions *common) {
  const struct argp_child children[] = {{.argp = parser}, {0}};
  const struct argp both = {
      .options = common_options, .parser = ParseCommonOption, .children = children};
  common->format = "text";
  argp_parse(&both, argc, argv, 0, NULL, &(Inputs){own_options, common});
}

size_t ParseTop(const char *argument) {
  return ParseCountOption("--top", argument, 1, MAX_PROFILE_PATHS);
}

Profile *LoadWhole(const CommonOptions *common, const char *path) {
  GError *failure = NULL;
  Profile *profile = LoadProfile(path, common->encoding, &failure);
  if (profile == NULL)
    exit(ReportError(failure));
  // Nor may the output replace the program or a source that the profile is about.
  FOR_EACH (SourceFile, source, profile->sources)
    CheckIsNotOutput(common, source->path);
  FOR_EACH (Function, function, profile->functions) {
    CheckIsNotOutput(common, function->module != NULL ? function->module : "");
    CheckIsNotOutput(common, function->object != NULL ? function->object : "");
  }
  return profile;
}

Profile *LoadFocused(const CommonOptions *common, const char *path) {
  if (common->focus == NULL)
    return LoadWhole(common, path);
  GError *failure = NULL;
  g_autoptr(Profile) whole = LoadWhole(common, path);
  Profile *part = FocusProfile(whole, common->focus, &failure);
  g_prefix_error(&failure, "%s: ", path);
  if (failure != NULL)
    exit(ReportError(failure));
  return part;
}

static void Warn(const char *path, const char *warning) {
  g_autofree char *printable = PrintableText(warning);
  error(0, 0, "warning: %s: %s", path, printable);
}

void WarnBesideOutput(const char *path, const Totals *totals) {
  for (guint i = 0; i < totals->profile->warnings->len; i++)
    if (!IsAboutSource(totals->profile->warnings->pdata[i]))
      Warn(path, totals->profile->warnings->pdata[i]);
  g_autofree char *rough = DescribeRoughTimes(totals);
  if (rough != NULL)
    Warn(path, rough);
}

bool IsOutputColoured(const CommonOptions *common) {
  return common->output == NULL && WantsColour();
}

int FinishWithOutput(const CommonOptions *common, const GString *output) {
  g_autoptr(GError) failure = NULL;
  if (!WriteOutput(common->output, output->str, output->len, &failure))
    return ReportError(failure);
  return EXIT_SUCCESS;
}

int FinishWithError(const CommonOptions *common, GError **failure) {
  g_prefix_error(failure, "%s: ", common->operands[0]);
  return ReportError(*failure);
}
