// atpos-prof diff: what changed between two profiles.
#include <math.h>

#include "profiles/analysis/focus.h"
#include "profiles/analysis/source_text.h"
#include "profiles/commands/commands.h"
#include "profiles/commands/comparing.h"
#include "profiles/support/error.h"

static const char documentation[] =
    "Say whether a program became faster or slower between two recordings, and show the largest "
    "changes first. Where you can still run both, 'compare' sees far smaller ones.\v"
    "Formats: text html markdown json csv\n\n"
    "Example:\n"
    "  atpos-prof record --runs 5 -o before.json -- ./old\n"
    "  atpos-prof record --runs 5 -o after.json -- ./new\n"
    "  atpos-prof diff before.json after.json --top 10";

// The change may have removed the function, or brought it in, so one side may lack it.
static bool FocusBoth(Profile **before, Profile **after, const char *name, GError **failure) {
  g_autoptr(GError) other_failure = NULL;
  g_autoptr(Profile) whole_before = *before;
  g_autoptr(Profile) whole_after = *after;
  *before = FocusProfile(whole_before, name, failure);
  *after = FocusProfile(whole_after, name, &other_failure);
  if (!whole_before->has_stacks || !whole_after->has_stacks) {
    g_clear_error(failure);
    return SetError(failure, "--focus needs call stacks in both profiles");
  }
  if (other_failure == NULL)
    g_clear_error(failure);
  return *failure == NULL;
}

int RunDiff(int argc, char **argv) {
  ComparingOptions options;
  CommonOptions common = {.least_operands = 2, .most_operands = 2};
  struct argp parser = comparing_parser;
  parser.args_doc = "BEFORE AFTER";
  parser.doc = documentation;
  ParseOptions(&parser, argc, argv, &options, &common);
  CheckComparingFormat(common.format);
  if (common.focus != NULL && !isnan(options.fail_over))
    UsageError("--fail-over judges the whole run, and so cannot go with --focus");

  g_autoptr(Profile) before = LoadWhole(&common, common.operands[0]);
  g_autoptr(Profile) after = LoadWhole(&common, common.operands[1]);
  Verdict verdict = JudgeRecordings(before, after);
  g_autoptr(GError) failure = NULL;
  if (common.focus != NULL && !FocusBoth(&before, &after, common.focus, &failure))
    return FinishWithError(&common, &failure);
  if (options.omits_source) {
    StripSources(before);
    StripSources(after);
  }
  Comparison comparison = {common.operands[0], common.operands[1], SumProfile(before),
                           SumProfile(after), .verdict = verdict};
  return FinishComparing(&common, &options, (Ladder){&comparison, .count = 1});
}
