// atpos-prof annotate: how long each line of the source took, or how often it ran.
#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/annotation.h"
#include "profiles/support/files.h"

typedef struct {
  const char *name;
  void (*append)(GString *out, const Annotation *annotation);
} Format;

static const Format formats[] = {{"text", AppendTextAnnotation}, {"json", AppendJsonAnnotation}};

enum { DEFAULT_TOP = 10 };

static const struct argp_option option_table[] = {
    {"top", OPTION_TOP, "N", 0, "List the N hottest lines (default: 10)", 0},
    {0},
};

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  if (key != OPTION_TOP)
    return ARGP_ERR_UNKNOWN;
  *(size_t *)state->input = ParseTop(argument);
  return 0;
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "PROFILE [SOURCE|FUNCTION]",
    .doc = "Show the hot lines of a sampled program, or of one source or function, each with its "
           "share of the time. For a profile of the lines mode, show each line's count.\v"
           "Formats: text json\n\n"
           "Example:\n"
           "  cc -O2 -g -o demo demo.c\n"
           "  atpos-prof record -o demo.json -- ./demo\n"
           "  atpos-prof annotate demo.json\n"
           "  atpos-prof annotate demo.json Parse",
};

// perf's text holds no source, so the file that the user names has to do.
static void ReadNamedSource(Profile *profile, const LineView *view) {
  if (view->name == NULL || view->is_function || !g_file_test(view->name, G_FILE_TEST_IS_REGULAR))
    return;
  g_autoptr(GString) text = ReadInput(view->name, MAX_PROFILE_BYTES, NULL);
  for (guint id = 0; id < profile->sources->len && text != NULL; id++) {
    SourceFile *source = &g_array_index(profile->sources, SourceFile, id);
    if (view->is_chosen[id] && source->text == NULL) {
      source->text = g_utf8_make_valid(text->str, (gssize)text->len);
      AddWarning(profile, "%s is shown as it is now, not as it was recorded", view->name);
    }
  }
}

int RunAnnotate(int argc, char **argv) {
  size_t top = DEFAULT_TOP;
  CommonOptions common = {.least_operands = 1, .most_operands = 2};
  ParseOptions(&parser, argc, argv, &top, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);

  g_autoptr(Profile) profile = LoadFocused(&common, common.operands[0]);
  g_autoptr(GError) error = NULL;
  g_autoptr(LineView) view = SelectLines(profile, common.operands[1], &error);
  if (view == NULL)
    return FinishWithError(&common, &error);
  if (view->is_timed)
    ReadNamedSource(profile, view);
  g_autoptr(GString) output = g_string_new(NULL);
  format->append(output, &(Annotation){common.operands[0], view, top, IsOutputColoured(&common)});
  return FinishWithOutput(&common, output);
}
