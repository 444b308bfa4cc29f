#include "benchmarks/course/lab.h"

#include <math.h>
#include <stddef.h>

#include "benchmarks/course/quiz.h"
#include "benchmarks/course/texts.h"
#include "profiles/support/arrays.h"
#include "profiles/support/dispatch.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define NUMBER "(\\d+\\.?\\d*|\\.\\d+)(e\\d+)?"
#define ABOVE_ZERO "(?![0.]*($|[ ,]))" NUMBER
#define INSIDE "(?!/|.*\\.\\./).*"
// Braces behind a $ or a quote are the shell's, or awk's.
#define COMMAND "(?!.*(?<![$'])\\{(?!(seed|n|number[1-9]|kit|file|program)\\})[a-z]\\w*\\}).*"
#define A_COMMAND "a command, in which {seed}, {n}, {number1} to {number9} and {kit} are replaced"

static const Lab quizzes[] = {
    {"read", AskAboutProfile, .file = "read.txt"},
    {"stopwatch", AskAboutStopwatch, .file = "stopwatch.txt"},
    {"callers", AskAboutCallers, .file = "callers.txt"},
    {"growth", AskAboutGrowth, .file = "growth.txt"},
};

typedef struct {
  const char *name;
  size_t offset; // in a Lab or a Step
  enum { TEXT, PATH, FIGURE, MEASURE, EARLIER_CHECK } kind;
  const char *pattern, *meaning; // of a right value
} Key;

#define KEY(Type, name) #name, offsetof(Type, name)

static const Key lab_keys[] = {
    {KEY(Lab, file), TEXT, INSIDE, "a file in the lab's folder"},
    {KEY(Lab, build), TEXT, "(?!.*\\{(seed|n)\\})" COMMAND, "a command, with no {seed} or {n}"},
    {KEY(Lab, starter), PATH, ".*", "a file that exists"},
    {KEY(Lab, baseline), PATH, ".*", "a file that exists"},
    {KEY(Lab, packages), TEXT, "[a-z0-9][a-z0-9+. -]*", "Debian packages, with spaces between"},
    {0},
};

static const Key step_keys[] = {
    {KEY(Step, run), TEXT, COMMAND, A_COMMAND},
    {KEY(Step, points), FIGURE, "\\d{1,3}", "a whole number"},
    {KEY(Step, measure), MEASURE, ".*", MEASURE_NAMES},
    {KEY(Step, gain), FIGURE, ABOVE_ZERO, "a number above 0, such as 2.5"},
    {KEY(Step, sizes), TEXT, ABOVE_ZERO "( *, *" ABOVE_ZERO ")*", "numbers, such as 4000,16000"},
    {KEY(Step, exponent), FIGURE, NUMBER, "a number, such as 1.3"},
    {KEY(Step, most), FIGURE, ABOVE_ZERO, "a number above 0, such as 450000"},
    {KEY(Step, from), FIGURE, ABOVE_ZERO, "a number above 0, such as 1.5"},
    {KEY(Step, prepare), TEXT, COMMAND, A_COMMAND},
    {KEY(Step, writes), TEXT, INSIDE, "a file in the lab's folder"},
    {KEY(Step, oracle), TEXT, COMMAND, A_COMMAND},
    {KEY(Step, outside), TEXT, ".*", "a part of a path"},
    {KEY(Step, hint), TEXT, ".*", "a sentence"},
    {KEY(Step, debug), TEXT, COMMAND, A_COMMAND},
    {KEY(Step, stops), TEXT, "yes|no", "yes or no"},
    {KEY(Step, mystery), TEXT, "bar|diagnosis", "bar or diagnosis"},
    {"like", 0, EARLIER_CHECK, ".*", "the name of an earlier check"},
    {0},
};

typedef struct {
  Lab *lab;
  unsigned line;
  const Key *keys; // of the current section
  void *section;   // the Lab, or a Step
  uint32_t given;  // a bit for each of those keys
} Reader;

bool IsPersonal(const Lab *lab) {
  return lab->ask != NULL || lab->is_mystery;
}

char *CoursePath(const char *relative) {
  g_autofree char *path = g_build_filename("share/atpos/course", relative, NULL);
  return InstalledPath(path);
}

static const char *Intern(char *owned) {
  g_autofree char *text = owned;
  return g_intern_string(text);
}

static const Step *FindStep(const Lab *lab, const char *name) {
  FOR_EACH (Step, step, lab->steps)
    if (g_str_equal(step->name, name))
      return step;
  return NULL;
}

static bool Inherit(Step *step, const Step *model) {
  if (model == NULL || model == step)
    return false;
  step->prepare = step->prepare != NULL ? step->prepare : model->prepare;
  step->writes = step->writes != NULL ? step->writes : model->writes;
  step->oracle = step->run != NULL || step->oracle != NULL ? step->oracle : model->oracle;
  step->run = step->run != NULL ? step->run : model->run;
  return true;
}

static const char *FindFile(const Lab *lab, const char *value) {
  g_autofree char *kit = InstalledPath(".");
  g_autoptr(GString) name = g_string_new(value);
  g_string_replace(name, "{kit}", kit, 1);
  const char *path = Intern(g_canonicalize_filename(name->str, lab->folder));
  return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : NULL;
}

static bool StoreValue(Reader *reader, const Key *key, const char *value) {
  void *member = (char *)reader->section + key->offset;
  g_autofree char *pattern = g_strdup_printf("^(?=.)(%s)$", key->pattern);
  if (!g_regex_match_simple(pattern, value, 0, 0))
    return false;
  if (key->kind == EARLIER_CHECK)
    return Inherit(reader->section, FindStep(reader->lab, value));
  if (key->kind == MEASURE)
    return (*(const Measure **)member = FindMeasure(value)) != NULL;
  if (key->kind == FIGURE)
    return isfinite(*(double *)member = g_ascii_strtod(value, NULL));
  *(const char **)member =
      key->kind == PATH ? FindFile(reader->lab, value) : g_intern_string(value);
  return *(const char **)member != NULL;
}

static bool ReadKey(Reader *reader, const char *name, const char *value, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (const Key *key = reader->keys; key->name != NULL; key++) {
    g_string_append_printf(names, " %s", key->name);
    if (g_ascii_strcasecmp(key->name, name) != 0)
      continue;
    uint32_t bit = 1U << (key - reader->keys);
    if (reader->given & bit)
      return SetError(error, "this section has '%s' already", name);
    reader->given |= bit;
    return StoreValue(reader, key, value) ||
           SetError(error, "'%s' takes %s, not '%s'", name, key->meaning, value);
  }
  return SetError(error, "unknown key '%s'; this section takes:%s", name, names->str);
}

// GKeyFile forgets on which line a key stood, and lets a second key replace the first.
static bool ReadLine(Reader *reader, char *line, GError **error) {
  if (*line == '\0' || *line == '#' || *line == ';')
    return true;
  GArray *steps = reader->lab->steps;
  g_auto(GStrv) check = g_regex_split_simple("(?i)^\\[\\s*check\\s+(.*\\S)\\s*\\]$", line, 0, 0);
  g_auto(GStrv) pair = g_strsplit(line, "=", 2);
  if (g_regex_match_simple("(?i)^\\[\\s*lab\\s*\\]$", line, 0, 0)) {
    reader->lab->line = reader->line;
    *reader = (Reader){reader->lab, reader->line, lab_keys, reader->lab, 0};
  } else if (check[1] != NULL) {
    if (FindStep(reader->lab, check[1]) != NULL)
      return SetError(error, "there is a check '%s' already", check[1]);
    Step step = {g_intern_string(check[1]), reader->line, .gain = NAN, .most = NAN,
                 .exponent = NAN,           .from = NAN};
    g_array_append_val(steps, step);
    *reader = (Reader){reader->lab, reader->line, step_keys,
                       &g_array_index(steps, Step, steps->len - 1), 0};
  } else if (reader->section == NULL || pair[1] == NULL) {
    return SetError(error, "expected [lab], [check NAME], or KEY=VALUE below one, not '%s'", line);
  } else {
    return ReadKey(reader, g_strstrip(pair[0]), g_strstrip(pair[1]), error);
  }
  return true;
}

// What is wrong with a check whose keys are each right; or NULL.
static const char *FindFault(const Step *step) {
  if (step->run == NULL)
    return g_strcmp0(step->mystery, "diagnosis") == 0 ? NULL : "needs 'run'";
  g_auto(GStrv) sizes = g_strsplit(step->sizes != NULL ? step->sizes : "", ",", -1);
  guint count = g_strv_length(sizes);
  bool has_n = strstr(step->run, "{n}") || (step->prepare && strstr(step->prepare, "{n}"));
  int bars = !isnan(step->gain) + !isnan(step->most) + !isnan(step->exponent) + !!step->mystery;
  if (has_n != (count > 0))
    return "needs both 'sizes' and an {n} in its command, or neither";
  if (step->measure == NULL)
    return bars > 0 || !isnan(step->from) ? "has a bar, so it needs 'measure'" : NULL;
  if (bars > 1 || (bars == 0 && step->points > 0))
    return "has 'measure', so it needs one of 'gain', 'exponent' and 'most'";
  if (count > 1 && bars > 0 && isnan(step->exponent))
    return "has several 'sizes', so its bar must be 'exponent'";
  if ((count > 1 || !isnan(step->exponent)) &&
      (count != 2 || g_ascii_strtod(sizes[0], NULL) >= g_ascii_strtod(sizes[1], NULL)))
    return "needs two 'sizes', the smaller first";
  if (step->from >= step->gain || step->from <= step->most || step->from <= step->exponent)
    return "has a 'from' that meets its bar already";
  return NULL;
}

// On an error, reader->line is the line to blame.
static bool ReadLab(Reader *reader, const GString *text, GError **error) {
  Lab *lab = reader->lab;
  g_autofree char *valid = DecodeText(text);
  g_auto(GStrv) lines = g_regex_split_simple("\\r\\n|\\r|\\n", valid, 0, 0);
  lab->line = 1;
  for (reader->line = 1; lines[reader->line - 1] != NULL; reader->line++)
    if (!ReadLine(reader, g_strstrip(lines[reader->line - 1]), error))
      return false;
  reader->line = lab->line;
  if (lab->file == NULL || lab->build == NULL)
    return SetError(error, "a section [lab] needs 'file' and 'build'");
  if (lab->starter == NULL && (lab->starter = FindFile(lab, lab->file)) == NULL)
    return SetError(error, "the folder has no %s, which is to be the starter", lab->file);
  double points = 0;
  FOR_EACH (Step, step, lab->steps) {
    reader->line = step->line;
    if (FindFault(step) != NULL)
      return SetError(error, "the check '%s' %s", step->name, FindFault(step));
    points += step->points;
    lab->is_mystery |= step->mystery != NULL;
  }
  return points == FULL_SCORE ||
         SetError(error, "the checks' points add up to %g, and must make %d", points, FULL_SCORE);
}

static bool LoadFolder(const char *folder, Lab *lab, GError **error) {
  lab->folder = Intern(g_canonicalize_filename(folder, NULL));
  lab->name = Intern(g_path_get_basename(lab->folder));
  lab->steps = NEW_GARRAY(Step);
  g_autofree char *path = g_build_filename(folder, "lab.ini", NULL);
  g_autoptr(GString) text = ReadInput(path, MOST_SUBMISSION_BYTES, error);
  Reader reader = {.lab = lab};
  bool is_read = text != NULL && ReadLab(&reader, text, error);
  if (text != NULL && !is_read)
    g_prefix_error(error, "%s:%u: ", path, reader.line);
  return is_read;
}

bool LoadLab(const char *name, Lab *lab, GError **error) {
  if (strchr(name, '/') != NULL)
    return LoadFolder(name, lab, error);
  g_autofree char *labs = CoursePath("docs/labs");
  g_autoptr(GDir) entries = g_dir_open(labs, 0, error);
  g_autoptr(GArray) known = NEW_GARRAY(Lab);
  for (const char *entry; entries != NULL && (entry = g_dir_read_name(entries)) != NULL;) {
    g_autofree char *ini = g_build_filename(labs, entry, "lab.ini", NULL);
    Lab found = {g_intern_string(entry), .folder = Intern(g_path_get_dirname(ini))};
    for (size_t at = 0; at < G_N_ELEMENTS(quizzes); at++)
      found = g_str_equal(quizzes[at].name, entry) ? quizzes[at] : found;
    if (found.ask != NULL || g_file_test(ini, G_FILE_TEST_EXISTS))
      g_array_append_val(known, found);
  }
  if (entries == NULL)
    return false;
  g_array_sort(known, CompareStrings);
  *lab = *(const Lab *)ChooseRow("lab", name, known->data, known->len, sizeof(Lab));
  return lab->ask != NULL || LoadFolder(lab->folder, lab, error);
}

void ClearLab(Lab *lab) {
  g_clear_pointer(&lab->steps, g_array_unref);
}
