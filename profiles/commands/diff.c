// atpos-prof diff: what changed between two profiles.
#include "profiles/commands/commands.h"
#include "profiles/commands/options.h"
#include "profiles/report/formats.h"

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

static const struct argp_option option_table[] = {
    {"top", OPTION_TOP, "N", 0, "Keep the N largest changes", 0},
    {0},
};

static const struct argp parser = {
    .options = option_table,
    .parser = ParseTopOption,
    .args_doc = "BEFORE AFTER",
    .doc = "Compare two profiles from any source, the largest change first.\v"
           "Formats: text html json csv\n\n"
           "Example:\n"
           "  atpos-prof diff naive.json tree.json --top 10",
};

int RunDiff(int argc, char **argv) {
  size_t top = SIZE_MAX;
  CommonOptions common = {.least_operands = 2, .most_operands = 2};
  ParseOptions(&parser, argc, argv, &top, &common);
  const Format *format = CHOOSE_ROW("format", common.format, formats);

  g_autoptr(Profile) before_profile = LoadOperand(&common, 0);
  g_autoptr(Profile) after_profile = LoadOperand(&common, 1);
  g_autoptr(Totals) before = SumProfile(before_profile);
  g_autoptr(Totals) after = SumProfile(after_profile);
  g_autoptr(GArray) changes = DiffProfiles(before, after);
  g_array_set_size(changes, (guint)MIN(changes->len, top));

  g_autoptr(GString) output = g_string_new(NULL);
  format->append(output, &(Comparison){common.operands[0], common.operands[1], before, after,
                                       changes, IsOutputColoured(&common)});
  return FinishWithOutput(&common, output);
}
