// atpos grade
#include <math.h>
#include <stdlib.h>

#include "benchmarks/commands.h"
#include "benchmarks/course/class.h"
#include "benchmarks/course/mystery.h"
#include "benchmarks/course/present.h"
#include "benchmarks/course/quiz.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

// Enough for a slow machine that gives the grader half a core.
#define DEFAULT_SECONDS 120

// By more than this, two counts of one solution must not differ.
#define MOST_DRIFT 0.02

typedef struct {
  Grader grader;
  const char *lab, *path, *gradebook, *column;
  bool has_own_seeds;
  bool wants_proof;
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
  OPTION_DEBUG,
  OPTION_GRADEBOOK,
  OPTION_COLUMN,
  OPTION_VERIFY
};

static const struct argp_option option_table[] = {
    {"json", OPTION_JSON, NULL, 0,
     "print Gradescope's results.json; a folder is then one student's", 0},
    {"start", OPTION_START, NULL, 0, "write the file to start from as FILE, which must be new", 0},
    {"seed", OPTION_SEED, "WORD", 0,
     "for an answers file, the seed that it must name, or that --start draws the questions from; "
     "for a mystery, whose it is; for any other lab, picks the input",
     0},
    {"own-seeds", OPTION_OWN_SEEDS, NULL, 0,
     "in a CLASS of answers or mysteries, each seed must be the student's name or login", 0},
    {"gradebook", OPTION_GRADEBOOK, "EXPORT.csv", 0,
     "print this export of Canvas or Moodle, with the scores of the CLASS filled in", 0},
    {"column", OPTION_COLUMN, "TITLE", 0,
     "the gradebook's column for the scores (default: the lab's name in Canvas, Grade in Moodle)",
     0},
    {"verify", OPTION_VERIFY, NULL, 0,
     "for a lab's author: show that the starter fails and solution/ passes, and by what margin", 0},
    {"debug", OPTION_DEBUG, "PROGRAM", 0,
     "if the contract is broken, write the failing calls as PROGRAM.c, and build PROGRAM from them "
     "and FILE, for gdb and with ASan",
     0},
    {"key", OPTION_KEY, NULL, 0,
     "print the faults of a seed's mystery, as a patch that repairs them; for instructors", 0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0,
     "the time that one submission may take, in all (default " G_STRINGIFY(DEFAULT_SECONDS) ")", 0},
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
    options->has_own_seeds = true;
  else if (key == OPTION_GRADEBOOK)
    options->gradebook = value;
  else if (key == OPTION_COLUMN)
    options->column = value;
  else if (key == OPTION_VERIFY)
    options->wants_proof = true;
  else if (key == OPTION_TIMEOUT)
    options->grader.seconds = ParseNumberOption("--timeout", value, 0.1, 86400);
  else if (key == ARGP_KEY_ARG && state->arg_num == 0)
    options->lab = value;
  else if (key == ARGP_KEY_ARG && state->arg_num == 1)
    options->path = value;
  else if (key == ARGP_KEY_ARG)
    UsageError("name one file; to grade several, name their folder");
  else if (key == ARGP_KEY_END &&
           (options->lab == NULL ||
            (options->path == NULL && !options->wants_key && !options->wants_proof)))
    UsageError("name a lab and a file");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options = option_table,
    .parser = ParseOption,
    .args_doc = "LAB FILE\nLAB CLASS\n./FOLDER --verify\nmystery --seed WORD --key",
    .doc =
        "Grade a submission to a lab, or a class's folder or zip of them.\v"
        "LAB is one of the kit's, as in docs/labs/, or with a slash in it a folder that holds a "
        "lab.ini. read, stopwatch, callers and growth take an answers file. The others take code, "
        "which is built, checked against the starter's output, and counted under valgrind.\n\n"
        "The exit status is 0 for a pass and 1 for a fail; for a CLASS, 0 once all have a score. "
        "The grader runs the submitted code, so grade other people's in a container.\n\n"
        "Example:\n"
        "  atpos grade lookups --start my_lookups.c\n"
        "  atpos grade lookups my_lookups.c\n"
        "  atpos grade mystery --seed ada --start ada.c\n"
        "  atpos grade read submissions --own-seeds > read.csv\n"
        "  atpos grade ./mine download.zip --gradebook export.csv > filled.csv",
};

static void RejectMixtures(const GradeOptions *options, bool is_class) {
  const Grader *grader = &options->grader;
  const Lab *lab = grader->lab;
  int others = options->wants_starter + options->wants_key + options->wants_proof;
  bool grades_one = !is_class && others == 0;
  if (options->wants_key && (!lab->is_mystery || options->path != NULL || others > 1))
    UsageError("--key is for the lab 'mystery', and takes no file");
  if (options->wants_proof && (IsPersonal(lab) || options->path != NULL || others > 1))
    UsageError("--verify is for a lab's folder that has a solution/, and takes no file");
  if (options->wants_json && !grades_one)
    UsageError("--json is for grading one student");
  if (grader->debug_program != NULL && (!grades_one || lab->ask != NULL))
    UsageError("--debug is for grading one file of code");
  if (options->has_own_seeds && (!is_class || !IsPersonal(lab) || grader->seed != NULL))
    UsageError("--own-seeds is for a folder of answers files or mysteries, in place of --seed");
  if ((options->gradebook != NULL && !is_class) || (options->column && !options->gradebook))
    UsageError("--gradebook is for a class's folder or zip, and --column is for --gradebook");
  if (options->wants_starter && lab->ask != NULL && grader->seed == NULL)
    UsageError("the questions depend on your seed: add --seed, with the one that you were given "
               "or any word");
  if (lab->is_mystery && grader->seed == NULL && !options->has_own_seeds)
    UsageError("each seed has a mystery of its own: add --seed");
}

static bool WriteStarter(const Grader *grader, const char *path, GError **error) {
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return SetError(error, "%s: exists already, and may hold your work; remove it to start again",
                    path);
  const Lab *lab = grader->lab;
  g_autoptr(GString) text = lab->ask != NULL ? WriteSheet(lab, grader->seed, error)
                            : lab->is_mystery
                                ? WriteMystery(lab, grader->seed, error)
                                : ReadInput(lab->starter, MOST_SUBMISSION_BYTES, error);
  ClearProgress();
  return text != NULL && WriteOutput(path, text->str, text->len, error);
}

static bool PrintKey(const Grader *grader, GError **error) {
  g_autoptr(GString) key = WriteMysteryKey(grader->lab, grader->seed, error);
  ClearProgress();
  return key != NULL && WriteOutput(NULL, key->str, key->len, error);
}

// Gradescope needs its file even if there is nothing to grade. The student can try again there, so
// for once that is a score of 0.
static Grade *GradeOne(GradeOptions *options, const char *path, const char *title, GError **error) {
  g_autoptr(GArray) students = FindStudents(options->grader.lab, path, false, error);
  const Student *student = students != NULL ? &g_array_index(students, Student, 0) : NULL;
  g_autoptr(Grade) grade = student != NULL ? GradeStudent(&options->grader, student, error) : NULL;
  if (grade == NULL)
    return NULL;
  g_autoptr(GString) out = g_string_new(title);
  if (student->path != NULL && IsArchive(path))
    g_printerr("Graded %s, as one student's. For a class, unzip it first.\n", student->path);
  grade->is_withheld &= student->fault == NULL;
  if (options->wants_json)
    AppendGradeJson(out, grade);
  else if (student->fault == NULL)
    AppendGradeText(out, grade);
  bool is_graded = WriteOutput(NULL, out->str, out->len, error) &&
                   (student->fault == NULL || SetError(error, "%s", student->fault));
  return is_graded ? g_steal_pointer(&grade) : NULL;
}

// The solution is graded twice, since a count that drifts would make marks a matter of luck.
static bool Verify(GradeOptions *options, GError **error) {
  Grader *grader = &options->grader;
  g_autofree char *path =
      g_build_filename(grader->lab->folder, "solution", grader->lab->file, NULL);
  g_autoptr(Grade) starter = GradeOne(options, grader->lab->starter, "The starter:\n", error);
  g_autoptr(Grade) first = starter ? GradeOne(options, path, "\nThe solution:\n", error) : NULL;
  if (first == NULL)
    return false;
  const Check *failure = FirstFailure(starter);
  if (failure == NULL || failure->figure == 0 || failure->earned > 0)
    return SetError(error, "the starter must be right, then miss a bar, and earn nothing there");
  if (FirstFailure(first) != NULL)
    return SetError(error, "the solution fails the check '%s'", FirstFailure(first)->name);

  g_hash_table_remove_all(grader->baseline.runs);
  g_autoptr(GArray) students = FindStudents(grader->lab, path, false, error);
  g_autoptr(Grade) second = GradeStudent(grader, &g_array_index(students, Student, 0), error);
  for (guint at = 0; second != NULL && at < first->checks->len; at++) {
    const Check *one = &g_array_index(first->checks, Check, at);
    const Check *other = &g_array_index(second->checks, Check, at);
    if (other->verdict != CHECK_PASSED ||
        fabs(one->figure - other->figure) > MOST_DRIFT * one->figure)
      return SetError(error,
                      "the check '%s' varies from run to run; do threads, the clock or a "
                      "random hash decide it? The second time: %s",
                      one->name, other->message);
  }
  g_autofree char *verdict =
      g_strdup_printf("\nThe lab is sound: the starter scores %u, and the solution %u, twice.\n",
                      ScoreOf(starter), ScoreOf(first));
  return second != NULL && WriteOutput(NULL, verdict, strlen(verdict), error);
}

static bool GradeMany(GradeOptions *options, GError **error) {
  const Lab *lab = options->grader.lab;
  g_auto(Gradebook) book = {0};
  if (options->gradebook &&
      !ReadGradebook(options->gradebook, lab->name, options->column, &book, error))
    return false;
  g_autoptr(GArray) students = FindStudents(lab, options->path, true, error);
  return students != NULL && GradeClass(&options->grader, students, options->has_own_seeds,
                                        options->gradebook ? &book : NULL, error);
}

// A zip is one student's, unless the options or the names in it are those of a class.
static bool IsClass(const GradeOptions *options) {
  if (options->path == NULL || options->wants_starter || options->wants_json)
    return false;
  if (!IsArchive(options->path) || g_file_test(options->path, G_FILE_TEST_IS_DIR))
    return g_file_test(options->path, G_FILE_TEST_IS_DIR);
  g_autoptr(GArray) students = FindStudents(options->grader.lab, options->path, true, NULL);
  for (guint at = 0; students != NULL && at < students->len; at++)
    if (g_array_index(students, Student, at).id != NULL)
      return true;
  return options->gradebook != NULL || options->has_own_seeds;
}

int RunGrade(int argc, char **argv) {
  GradeOptions options = {.grader.seconds = DEFAULT_SECONDS};
  argp_parse(&parser, argc, argv, 0, NULL, &options);
  g_autoptr(GError) error = NULL;
  g_auto(Lab) lab = {0};
  if (!LoadLab(options.lab, &lab, &error))
    return ReportError(error);
  options.grader.lab = &lab;
  options.has_own_seeds |= options.gradebook && IsPersonal(&lab) && options.grader.seed == NULL;
  bool is_class = IsClass(&options);
  RejectMixtures(&options, is_class);

  // The lab's commands find this kit's programs first.
  g_autofree char *programs = InstalledPath("bin");
  g_autofree char *helpers = InstalledPath("libexec/atpos/grade");
  g_autofree char *path = g_strjoin(":", programs, helpers, g_getenv("PATH"), NULL);
  g_setenv("PATH", path, true);

  g_autoptr(Grade) grade = NULL;
  bool worked = options.wants_starter ? WriteStarter(&options.grader, options.path, &error)
                : options.wants_key   ? PrintKey(&options.grader, &error)
                : options.wants_proof ? Verify(&options, &error)
                : is_class            ? GradeMany(&options, &error)
                           : (grade = GradeOne(&options, options.path, "", &error)) != NULL;
  ClearEntrant(&options.grader.baseline);
  ClearProgress();
  if (!worked)
    return ReportError(error);
  return grade == NULL || FirstFailure(grade) == NULL ? EXIT_SUCCESS : EXIT_FAILURE;
}
