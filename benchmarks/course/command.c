// atpos grade
#include <stdlib.h>

#include "benchmarks/commands.h"
#include "benchmarks/course/bars.h"
#include "benchmarks/course/grader.h"
#include "benchmarks/course/mystery.h"
#include "benchmarks/course/present.h"
#include "benchmarks/course/quiz.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

// Enough for a slow machine that gives the grader half a core.
#define DEFAULT_SECONDS 120

// A step is {name, check, points, from, bar}. docs/teaching.md gives the room that the bars leave.
static const Lab all_labs[] = {
    {"read", .ask = AskAboutProfile},
    {"stopwatch", .ask = AskAboutStopwatch},
    {"callers", .ask = AskAboutCallers},
    {"lookups", .old_name = "cursor",
     .steps = {{"cost", CheckCost, 80, 1.05, 2.5}, {"growth", CheckGrowth, 0, 0, 0}}},
    {"growth", .ask = AskAboutGrowth},
    {"mystery", .is_mystery = true,
     .steps = {{"repair", FindMysteryBar, 0, 0, 0}, {"cost", CheckMysteryCost, 80, 0, 0}}},
    {"cuts", .old_name = "hash",
     .steps = {{"cost", CheckCost, 40, 0.15, 3}, {"growth", CheckGrowth, 40, 1.7, 1.3}}},
    {"windows", .old_name = "tree",
     .steps = {{"cost", CheckCost, 30, 2, 3},
               {"growth", CheckGrowth, 20, 1.7, 1.3},
               {"windows", CheckWindows, 30, 6, 2}}},
    {"cache", .starter = "windows",
     .steps = {{"cost", CheckCost, 0, 2, 3},
               {"windows", CheckWindows, 0, 6, 2},
               {"misses", CheckMisses, 80, 600, 450}}},
    {"open", .allows_any_schedule = true,
     .steps = {{"cost", CheckCost, 30, 13, 30},
               {"growth", CheckGrowth, 10, 1.7, 1.3},
               {"back_end", CheckOwnCost, 40, 100, 170}}},
};

// The lab keeps the name that it was asked for by. For any other name, lists the labs and exits 2.
static Lab ChooseLab(const char *name) {
  const char *folder = name;
  for (const Lab *lab = all_labs; lab < all_labs + G_N_ELEMENTS(all_labs); lab++)
    if (g_strcmp0(lab->old_name, name) == 0)
      folder = lab->name;
  Lab lab = *(const Lab *)CHOOSE_ROW("lab", folder, all_labs);
  lab.name = name;
  lab.folder = folder;
  return lab;
}

typedef struct {
  Lab lab;
  Grader grader;
  const char *path;
  bool wants_json;
  bool wants_starter;
  bool wants_key;
} GradeOptions;

enum {
  OPTION_JSON = 256,
  OPTION_START,
  OPTION_SEED,
  OPTION_OWN_SEEDS,
  OPTION_TIMEOUT,
  OPTION_KEY,
  OPTION_DEBUG
};

static const struct argp_option option_table[] = {
    {"json", OPTION_JSON, NULL, 0, "print Gradescope's results.json", 0},
    {"start", OPTION_START, NULL, 0, "write the file to start from as FILE, which must be new", 0},
    {"seed", OPTION_SEED, "WORD", 0,
     "for an answers file, the seed that it must name, or that --start draws the questions from; "
     "for a mystery, whose it is; for any other back end, picks the calls and the workloads",
     0},
    {"own-seeds", OPTION_OWN_SEEDS, NULL, 0,
     "in a FOLDER of answers or mysteries, each student's seed must be the student's name", 0},
    {"debug", OPTION_DEBUG, "PROGRAM", 0,
     "if the contract is broken, write the failing calls as PROGRAM.c, and build PROGRAM from them "
     "and FILE, for gdb and with ASan",
     0},
    {"key", OPTION_KEY, NULL, 0,
     "print the faults of a seed's mystery, as a patch that repairs them; for instructors", 0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0,
     "the time that one back end may take, in all (default " G_STRINGIFY(DEFAULT_SECONDS) ")", 0},
    {0},
};

// A seed has to come back unchanged from an answers file.
static const char *ParseSeed(const char *text) {
  if (!g_regex_match_simple("^[\\w@.+-]+( [\\w@.+-]+)*\\z", text, G_REGEX_RAW, 0))
    UsageError("--seed takes letters from A to Z, digits and @.+-_, not '%s'", text);
  return text;
}

static error_t ParseOption(int key, char *value, struct argp_state *state) {
  GradeOptions *options = state->input;
  if (key == OPTION_JSON)
    options->wants_json = true;
  else if (key == OPTION_START)
    options->wants_starter = true;
  else if (key == OPTION_KEY)
    options->wants_key = true;
  else if (key == OPTION_DEBUG)
    options->grader.debug_program = value;
  else if (key == OPTION_SEED)
    options->grader.seed = ParseSeed(value);
  else if (key == OPTION_OWN_SEEDS)
    options->grader.has_own_seeds = true;
  else if (key == OPTION_TIMEOUT)
    options->grader.seconds = ParseNumberOption("--timeout", value, 0.1, 86400);
  else if (key == ARGP_KEY_ARG && state->arg_num == 0)
    options->lab = ChooseLab(value);
  else if (key == ARGP_KEY_ARG && state->arg_num == 1)
    options->path = value;
  else if (key == ARGP_KEY_ARG)
    UsageError("name one file; to grade several, name their folder");
  else if (key == ARGP_KEY_END && options->path == NULL && !options->wants_key)
    UsageError("name a lab and a file");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "LAB FILE\nLAB FOLDER\nmystery --seed WORD --key",
    .doc =
        "Grade a submission to one of the labs, or a folder of them into CSV.\v"
        "Labs: read, stopwatch, callers and growth take an answers file. lookups, mystery, cuts, "
        "windows, cache and open take a back end as one C file, which is built with $CC or cc, "
        "checked against a model and against naive's output, and measured under valgrind.\n\n"
        "The exit status is 0 for a pass and 1 for a fail; for a FOLDER, 0 once all are graded. "
        "The grader runs the submitted code, so grade other people's in a container.\n\n"
        "Example:\n"
        "  atpos grade lookups --start my_lookups.c\n"
        "  atpos grade lookups my_lookups.c\n"
        "  atpos grade mystery --seed ada --start ada.c\n"
        "  atpos grade read submissions --own-seeds > read.csv",
};

static void RejectMixtures(const GradeOptions *options, bool is_folder) {
  const Grader *grader = &options->grader;
  const Lab *lab = grader->lab;
  bool grades_one = !is_folder && !options->wants_starter && !options->wants_key;
  if (options->wants_key && (!lab->is_mystery || options->path != NULL || options->wants_starter))
    UsageError("--key is for the lab 'mystery', and takes no file");
  if (options->wants_json && !grades_one)
    UsageError("--json is for grading one file");
  if (grader->debug_program != NULL && (!grades_one || lab->ask != NULL))
    UsageError("--debug is for grading one back end");
  if (grader->has_own_seeds &&
      (!is_folder || options->wants_starter || !IsPersonal(lab) || grader->seed != NULL))
    UsageError("--own-seeds is for a folder of answers files or mysteries, in place of --seed");
  if (options->wants_starter && lab->ask != NULL && grader->seed == NULL)
    UsageError("the questions depend on your seed: add --seed, with the one that you were given "
               "or any word");
  if (lab->is_mystery && grader->seed == NULL && !grader->has_own_seeds)
    UsageError("each seed has a mystery of its own: add --seed");
}

static GString *StarterText(Grader *grader, GError **error) {
  const Lab *lab = grader->lab;
  if (lab->ask != NULL)
    return WriteSheet(lab, grader->seed, error);
  if (lab->is_mystery)
    return WriteMystery(&grader->baseline, grader->seed, error);
  g_autofree char *path =
      g_strdup_printf("docs/labs/%s/start.c", lab->starter != NULL ? lab->starter : lab->folder);
  return ReadCourseFile(path, error);
}

static bool WriteStarter(Grader *grader, const char *path, GError **error) {
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return SetError(error, "%s: exists already, and may hold your work; remove it to start again",
                    path);
  g_autoptr(GString) text = StarterText(grader, error);
  ClearProgress();
  return text != NULL && WriteOutput(path, text->str, text->len, error);
}

static bool PrintKey(Grader *grader, GError **error) {
  g_autoptr(GString) key = WriteMysteryKey(&grader->baseline, grader->seed, error);
  ClearProgress();
  return key != NULL && WriteOutput(NULL, key->str, key->len, error);
}

// Gradescope needs its file even if there is nothing to grade.
static bool GradeOne(GradeOptions *options, bool *passed, GError **error) {
  g_autoptr(Grade) grade = GradeFile(&options->grader, options->path, error);
  if (grade == NULL)
    return false;
  *passed = FirstFailure(grade) == NULL;
  g_autoptr(GString) out = g_string_new(NULL);
  if (options->wants_json)
    AppendGradeJson(out, grade);
  else if (!grade->is_unreadable)
    AppendGradeText(out, grade);
  if (!WriteOutput(NULL, out->str, out->len, error))
    return false;
  return !grade->is_unreadable || SetError(error, "%s", FirstFailure(grade)->message);
}

int RunGrade(int argc, char **argv) {
  GradeOptions options = {.grader.seconds = DEFAULT_SECONDS};
  argp_parse(&parser, argc, argv, 0, NULL, &options);
  options.grader.lab = &options.lab;
  bool is_folder = options.path != NULL && g_file_test(options.path, G_FILE_TEST_IS_DIR);
  RejectMixtures(&options, is_folder);

  g_autoptr(GError) error = NULL;
  bool passed = true;
  bool worked = options.wants_starter ? WriteStarter(&options.grader, options.path, &error)
                : options.wants_key   ? PrintKey(&options.grader, &error)
                : is_folder           ? GradeFolder(&options.grader, options.path, &error)
                                      : GradeOne(&options, &passed, &error);
  ClearProgress();
  if (!worked)
    return ReportError(error);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
