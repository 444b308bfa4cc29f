// atpos-prof annotate: how often each line of the source ran.
#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/annotation.h"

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

static const struct argp parser = {
    .options = option_table,
    .parser = ParseTopOption,
    .args_doc = "PROFILE [SOURCE]",
    .doc = "Show SOURCE, or every source, with each line's count, and then the hottest lines.\v"
           "Formats: text json\n\n"
           "Example:\n"
           "  atpos-prof cc --mode lines -o demo demo.c\n"
           "  atpos-prof record --mode lines -o lines.json -- ./demo\n"
           "  atpos-prof annotate lines.json demo.c",
};

int RunAnnotate(int argc, char **argv) {
  size_t top = DEFAULT_TOP;
  CommonOptions common = {.least_operands = 1, .most_operands = 2};
  ParseOptions(&parser, argc, argv, &top, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);

  g_autoptr(Profile) profile = LoadOperand(&common, 0);
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) sources = ChooseSources(profile, common.operands[1], &error);
  if (sources == NULL)
    return FinishWithError(&common, &error);
  g_autoptr(GString) output = g_string_new(NULL);
  format->append(output, &(Annotation){profile, sources, top, IsOutputColoured(&common)});
  return FinishWithOutput(&common, output);
}
