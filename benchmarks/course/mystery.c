// All mysteries come from one model and a list of its suspects. A suspect is a slow way that the
// code takes if some figure of the input passes a limit. The writer links the seed's own workload
// to learn each figure, and sets each limit just to one side of it. So a fault and a decoy have the
// same text but for the last digit of a number, and only a run tells them apart.
//
// The handout has handout/mystery.c in place of this file.
#include "benchmarks/course/mystery.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "benchmarks/course/entrant.h"
#include "benchmarks/course/seed.h"
#include "benchmarks/course/texts.h"
#include "profiles/analysis/order.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

#define MODEL "benchmarks/course/mysteries/mystery.c"
#define SUSPECTS "benchmarks/course/mysteries/mystery.ini"

enum { MYSTERY_FAULTS = 5, MOST_SHOWN_NAMES = 20 };

// The bar, over the cost with the key applied. The cheapest fault adds twice this margin.
#define BAR_MARGIN 1.3

// Goes in front of the model, so that it prints each figure that a limit is compared with.
static const char survey_macro[] =
    "#define NOTED(limit, figure) ({ static long last = -1; long now = (long)(figure); \\\n"
    "  if (now != last) fprintf(stderr, \"\\n\" #limit \" %ld\", last = now); now; })\n";

typedef struct {
  char *limit; // the name of a constant of the model
  char *kind;
  char *old_text; // and the repair
  char *new_text;
  GStrv functions;    // patterns for the names that a diagnosis may give it
  bool is_slow_above; // or else below
  uint32_t margin;    // between the figure and the limit
  uint32_t lot;       // the lowest are the faults
} Suspect;

typedef struct {
  GString *source;
  GArray *suspects; // Suspect; the faults come first
  const Lab *lab;
  const char *seed;
  const Step *step; // that holds it to its bar
} Mystery;

static void ClearSuspect(void *item) {
  Suspect *suspect = item;
  g_free(suspect->limit);
  g_free(suspect->kind);
  g_free(suspect->old_text);
  g_free(suspect->new_text);
  g_strfreev(suspect->functions);
}

static void ClearMystery(Mystery *mystery) {
  if (mystery->source != NULL)
    g_string_free(mystery->source, true);
  g_clear_pointer(&mystery->suspects, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mystery, ClearMystery)

static GString *ReadCourseFile(const char *relative, GError **error) {
  g_autofree char *path = CoursePath(relative);
  return ReadInput(path, MOST_SUBMISSION_BYTES, error);
}

// ---- Drawing -----------------------------------------------------------------------------------

static int CompareLots(const void *left, const void *right) {
  return LargerCountFirst(((const Suspect *)right)->lot, ((const Suspect *)left)->lot);
}

// A lot depends on words of the list as well as on the seed, so that this file does not give it.
static bool DrawSuspects(Mystery *mystery, GError **error) {
  mystery->source = ReadCourseFile(MODEL, error);
  g_autoptr(GString) text = mystery->source != NULL ? ReadCourseFile(SUSPECTS, error) : NULL;
  g_autoptr(GKeyFile) list = g_key_file_new();
  if (text == NULL || !g_key_file_load_from_data(list, text->str, text->len, 0, error))
    return false;
  mystery->suspects = NEW_GARRAY(Suspect);
  g_array_set_clear_func(mystery->suspects, ClearSuspect);
  g_auto(GStrv) limits = g_key_file_get_groups(list, NULL);
  for (char **limit = limits; *limit != NULL; limit++) {
    Suspect suspect = {.limit = g_strdup(*limit),
                       .kind = g_key_file_get_value(list, *limit, "kind", NULL),
                       .old_text = g_key_file_get_value(list, *limit, "old", NULL),
                       .new_text = g_key_file_get_value(list, *limit, "new", NULL),
                       .functions =
                           g_key_file_get_string_list(list, *limit, "functions", NULL, NULL)};
    g_autofree char *above = g_strconcat("> ", *limit, NULL);
    g_autofree char *words = g_strconcat(mystery->seed, " ", suspect.kind, NULL);
    Dice dice = DiceOf(words);
    suspect.lot = Roll(&dice, 0, UINT32_MAX);
    suspect.margin = Roll(&dice, 0, 1);
    suspect.is_slow_above = strstr(mystery->source->str, above) != NULL;
    g_array_append_val(mystery->suspects, suspect);
    if (!suspect.kind || !suspect.old_text || !suspect.new_text || !suspect.functions ||
        !strstr(mystery->source->str, suspect.old_text))
      return SetError(error,
                      SUSPECTS
                      ": %s needs a kind, functions, an old text that the model has, and a new one",
                      *limit);
  }
  g_array_sort(mystery->suspects, CompareLots);
  return mystery->suspects->len >= MYSTERY_FAULTS ||
         SetError(error, SUSPECTS ": has too few suspects");
}

static void SetLimit(GString *source, const Suspect *suspect, uint64_t value) {
  g_autofree char *unset = g_strdup_printf("{ %s = 1 }", suspect->limit);
  g_autofree char *set = g_strdup_printf("{ %s = %" PRIu64 " }", suspect->limit, value);
  g_string_replace(source, unset, set, 1);
}

// The model with no slow way taken, and with every comparison noted.
static GString *WriteSurvey(const Mystery *mystery) {
  GString *survey = g_string_append(g_string_new(survey_macro), mystery->source->str);
  FOR_EACH (Suspect, suspect, mystery->suspects) {
    SetLimit(survey, suspect, suspect->is_slow_above ? INT32_MAX : 0);
    g_autofree char *comparison = g_strdup_printf("([\\w.>-]+) ([<>]) (%s)\\b", suspect->limit);
    g_autoptr(GRegex) pattern = g_regex_new(comparison, 0, 0, NULL);
    g_autofree char *noted =
        g_regex_replace(pattern, survey->str, -1, 0, "NOTED(\\3, \\1) \\2 \\3", 0, NULL);
    g_string_assign(survey, noted);
  }
  return survey;
}

static bool SetLimits(Mystery *mystery, const char *figures, GError **error) {
  for (uint32_t at = 0; at < mystery->suspects->len; at++) {
    const Suspect *suspect = &g_array_index(mystery->suspects, Suspect, at);
    g_autofree char *label = g_strdup_printf("\n%s ", suspect->limit);
    const char *line = g_strrstr(figures, label);
    if (line == NULL)
      return SetError(error, MODEL ": never compares anything with %s", suspect->limit);
    int64_t figure = g_ascii_strtoll(line + strlen(label), NULL, 10);
    // The margin keeps a figure that is always even from showing which side its limit is on.
    int64_t room = at < MYSTERY_FAULTS ? -1 - (int64_t)suspect->margin : suspect->margin;
    SetLimit(mystery->source, suspect,
             (uint64_t)(suspect->is_slow_above ? figure + room : figure - room));
  }
  return true;
}

// Links the seed's workload with that back end. A survey gives its `figures`; else it is counted.
static bool TryModel(const Mystery *mystery, const GString *source, char **figures,
                     double *millions, GError **error) {
  Step step = *mystery->step;
  step.measure = figures != NULL ? NULL : step.measure;
  g_auto(Entrant) entrant = {mystery->lab, .is_trusted = true};
  const Run *run = BuildEntrant(&entrant, source, error)
                       ? RunStep(&entrant, &step, (Values){mystery->seed, .n = step.sizes}, error)
                       : NULL;
  if (run != NULL && figures != NULL)
    *figures = g_strdup(run->outcome.errors);
  else if (run != NULL)
    *millions = run->count / 1e6;
  return run != NULL;
}

static bool DrawMystery(Mystery *mystery, GError **error) {
  FOR_EACH (Step, step, mystery->lab->steps)
    mystery->step = g_strcmp0(step->mystery, "bar") == 0 ? step : mystery->step;
  if (mystery->step == NULL || mystery->step->prepare == NULL) {
    SetError(error, "a mystery needs a check with mystery=bar, which prepares its workload");
    return false;
  }
  ShowProgress("writing the mystery of '%s'", mystery->seed);
  if (!DrawSuspects(mystery, error))
    return false;
  g_autoptr(GString) survey = WriteSurvey(mystery);
  g_autofree char *figures = NULL;
  if (!TryModel(mystery, survey, &figures, NULL, error) || !SetLimits(mystery, figures, error))
    return false;
  g_autofree char *lower = g_ascii_strdown(mystery->seed, -1);
  g_autofree char *prepare =
      ExpandCommand(mystery->step->prepare, (Values){mystery->seed, .n = mystery->step->sizes});
  g_autofree char *workload = Capture("^(.*--seed \\d+|.*)", prepare);
  g_autofree char *heading =
      g_strdup_printf("// The mystery of '%s'. Its workload: %s\n//\n", lower, workload);
  g_string_prepend(mystery->source, heading);
  return true;
}

// ---- The bar -----------------------------------------------------------------------------------

// In whole millions of instructions: what the mystery costs unedited, and its bar.
static bool FindBar(const Mystery *mystery, double *start, double *bar, GError **error) {
  g_autoptr(GString) repaired = g_string_new(mystery->source->str);
  for (uint32_t at = 0; at < MYSTERY_FAULTS; at++) {
    const Suspect *fault = &g_array_index(mystery->suspects, Suspect, at);
    g_string_replace(repaired, fault->old_text, fault->new_text, 1);
  }
  if (!TryModel(mystery, mystery->source, NULL, start, error) ||
      !TryModel(mystery, repaired, NULL, bar, error))
    return false;
  *start = ceil(*start);
  *bar = ceil(*bar * BAR_MARGIN);
  return true;
}

// A student can forge the seal, so this grader writes the mystery again, once for each seed.
bool SetMysteryBar(Step *step, G_GNUC_UNUSED const char *source, Grade *grade, GError **error) {
  static const char *last_seed;
  static double start, bar;
  g_auto(Mystery) mystery = {.lab = grade->lab, .seed = g_intern_string(grade->seed)};
  if (mystery.seed != last_seed &&
      (!DrawMystery(&mystery, error) || !FindBar(&mystery, &start, &bar, error)))
    return false;
  last_seed = mystery.seed;
  SetBarInMillions(step, start, bar);
  return true;
}

GString *WriteMystery(const Lab *lab, const char *seed, GError **error) {
  g_auto(Mystery) mystery = {.lab = lab, .seed = seed};
  double start = 0;
  double bar = 0;
  if (!DrawMystery(&mystery, error) || !FindBar(&mystery, &start, &bar, error))
    return NULL;
  g_autofree char *lower = g_ascii_strdown(seed, -1);
  g_string_append_printf(
      mystery.source,
      "\n// Name the function of each of your five costs on the next line, with commas between.\n"
      "// Diagnosis:\n"
      "\n// The grader reads your bar from the next line. Keep it in the file.\n"
      "// seal '%s' %.0f %.0f\n",
      lower, start, bar);
  return g_steal_pointer(&mystery.source);
}

// ---- The diagnosis -----------------------------------------------------------------------------

// A bit for each suspect that the name may stand for.
static uint32_t SuspectsCalled(const Mystery *mystery, const char *name) {
  uint32_t found = 0;
  for (uint32_t at = 0; at < mystery->suspects->len; at++)
    for (char **pattern = g_array_index(mystery->suspects, Suspect, at).functions; *pattern;
         pattern++)
      found |= (uint32_t)(fnmatch(*pattern, name, FNM_CASEFOLD) == 0) << at;
  return found;
}

static bool IsFunction(const Mystery *mystery, const char *word) {
  g_autofree char *call = g_strdup_printf("(?i)\\b%s\\(", word);
  return SuspectsCalled(mystery, word) != 0 ||
         g_regex_match_simple(call, mystery->source->str, 0, 0);
}

// Each line or item counts as far as its first names go, so a reason may follow them.
static GPtrArray *ListNames(const Mystery *mystery, const char *diagnosis) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) items = g_regex_split_simple("\\([^()]*\\)|[,;\\n]", diagnosis, G_REGEX_RAW, 0);
  for (char **item = items; *item != NULL; item++) {
    guint before = names->len;
    g_auto(GStrv) words =
        g_regex_split_simple("(?:\\W|\\band\\b|\\b\\d+\\b)+", *item, G_REGEX_RAW, 0);
    for (char **word = words; *word != NULL; word++)
      if (**word != '\0' && g_str_is_ascii(*word) && IsFunction(mystery, *word))
        g_ptr_array_add(names, g_strdup(*word));
      else if (names->len > before)
        break;
  }
  return names;
}

bool MarkDiagnosis(const Step *step, const char *source, Grade *grade, GError **error) {
  g_auto(Mystery) mystery = {.lab = grade->lab, .seed = grade->seed};
  if (!DrawSuspects(&mystery, error))
    return false;
  g_autofree char *diagnosis = FindDiagnosis(source);
  g_autoptr(GPtrArray) names = ListNames(&mystery, diagnosis);
  g_autoptr(GString) wrong_names = g_string_new(NULL);
  uint32_t found = 0;
  int wrong = 0;
  for (guint at = 0; at < names->len; at++) {
    uint32_t faults = SuspectsCalled(&mystery, names->pdata[at]) & ((1U << MYSTERY_FAULTS) - 1);
    found |= faults;
    if (faults == 0 && wrong++ < MOST_SHOWN_NAMES)
      g_string_append_printf(wrong_names, "%s %s",
                             wrong > 1 ? "," : " Wrong, and as dear:", (char *)names->pdata[at]);
  }
  int right = __builtin_popcount(found);
  Check *check = AddCheck(grade, step->name, (uint32_t)step->points,
                          right - wrong == MYSTERY_FAULTS ? CHECK_PASSED : CHECK_FAILED,
                          "It names %d of the %d costs.%s%s", right, MYSTERY_FAULTS,
                          wrong_names->str, names->len == 0 ? " " NO_DIAGNOSIS : "");
  check->earned = (uint32_t)(step->points * MAX(right - wrong, 0) / MYSTERY_FAULTS);
  check->is_secret = true;
  return true;
}

// ---- The key -----------------------------------------------------------------------------------

GString *WriteMysteryKey(const Lab *lab, const char *seed, GError **error) {
  g_auto(Mystery) mystery = {.lab = lab, .seed = seed};
  if (!DrawMystery(&mystery, error))
    return NULL;
  GString *key = g_string_new("--- mystery.c\n+++ mystery.c\n");
  g_autoptr(GString) names = g_string_new(NULL);
  g_auto(GStrv) lines = g_strsplit(mystery.source->str, "\n", -1);
  for (uint32_t line = 0; lines[line] != NULL; line++)
    for (uint32_t at = 0; at < MYSTERY_FAULTS; at++) {
      const Suspect *fault = &g_array_index(mystery.suspects, Suspect, at);
      g_autoptr(GString) repaired = g_string_new(lines[line]);
      if (g_string_replace(repaired, fault->old_text, fault->new_text, 1) == 0)
        continue;
      g_string_append_printf(key, "@@ -%u +%u @@ %s\n-%s\n+%s\n", line + 1, line + 1, fault->kind,
                             lines[line], repaired->str);
      g_string_append_printf(names, "%s %s", names->len > 0 ? "," : "", fault->functions[0]);
    }
  guint end = g_strv_length(lines) - 1;
  g_string_append_printf(key, "@@ -%u,0 +%u @@\n+// Diagnosis:%s\n", end, end + 1, names->str);
  return key;
}
