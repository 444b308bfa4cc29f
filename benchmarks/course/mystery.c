// All mysteries come from one model and a list of its suspects. A suspect is a slow way that the
// code takes if some figure of the input passes a limit. The writer links the seed's own workload
// to learn each figure, and sets each limit just to one side of it. So a fault and a decoy have the
// same text but for the last digit of a number, and only a run tells them apart.
//
// The handout has handout/mystery.c in place of this file.
#include "benchmarks/course/mystery.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "benchmarks/course/grade.h"
#include "benchmarks/course/seed.h"
#include "profiles/analysis/order.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

#define MODEL "benchmarks/course/mysteries/mystery.c"
#define SUSPECTS "benchmarks/course/mysteries/mystery.ini"

enum { MYSTERY_FAULTS = 5 };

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
  bool is_slow_above; // or else below
  uint32_t margin;    // between the figure and the limit
  uint32_t lot;       // the lowest are the faults
} Suspect;

typedef struct {
  GString *source;
  GArray *suspects; // Suspect; the faults come first
  const Task *task;
} Mystery;

static void ClearSuspect(void *item) {
  Suspect *suspect = item;
  g_free(suspect->limit);
  g_free(suspect->kind);
  g_free(suspect->old_text);
  g_free(suspect->new_text);
}

static void ClearMystery(Mystery *mystery) {
  if (mystery->source != NULL)
    g_string_free(mystery->source, true);
  g_clear_pointer(&mystery->suspects, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mystery, ClearMystery)

bool CanWriteMysteries(void) {
  g_autofree char *path = CoursePath(MODEL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

// ---- Drawing -----------------------------------------------------------------------------------

static int CompareLots(const void *left, const void *right) {
  return LargerCountFirst(((const Suspect *)right)->lot, ((const Suspect *)left)->lot);
}

// A lot depends on words of the list as well as on the seed, so that this file does not give it.
static bool DrawSuspects(Mystery *mystery, const char *seed, GError **error) {
  g_autoptr(GString) text = ReadCourseFile(SUSPECTS, error);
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
                       .new_text = g_key_file_get_value(list, *limit, "new", NULL)};
    g_autofree char *above = g_strconcat("> ", *limit, NULL);
    g_autofree char *words = g_strconcat(seed, " ", suspect.kind, NULL);
    Dice dice = DiceOf(words);
    suspect.lot = Roll(&dice, 0, UINT32_MAX);
    suspect.margin = Roll(&dice, 0, 1);
    suspect.is_slow_above = strstr(mystery->source->str, above) != NULL;
    g_array_append_val(mystery->suspects, suspect);
    if (!suspect.kind || !suspect.old_text || !suspect.new_text ||
        !strstr(mystery->source->str, suspect.old_text))
      return SetError(error,
                      SUSPECTS ": %s needs a kind, an old text that the model has, and a new one",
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

static bool BuildModel(const GString *source, Entrant *entrant, GError **error) {
  if (BuildEntrant("mystery.c", source, TRUSTED_SECONDS, entrant, error))
    return true;
  g_prefix_error(error, MODEL ": the compiler ");
  return false;
}

static bool Survey(Mystery *mystery, GError **error) {
  g_autoptr(GString) survey = WriteSurvey(mystery);
  g_auto(Entrant) entrant = {0};
  if (!BuildModel(survey, &entrant, error))
    return false;
  g_auto(GStrv) command = LinkCommand(&mystery->task->link, entrant.linker, NULL, "program");
  Job job = {.arguments = (const char *const *)command, .directory = entrant.folder};
  g_auto(Outcome) outcome = {0};
  return RunCapped(job, &entrant.allowance, &outcome, error) &&
         SetLimits(mystery, outcome.errors, error);
}

static bool DrawMystery(Baseline *baseline, const char *seed, Mystery *mystery, GError **error) {
  if (!CanWriteMysteries()) {
    SetError(error, NO_MYSTERIES);
    return false;
  }
  if (!SeedBaseline(baseline, seed, error) ||
      (mystery->task = GetTask(baseline, MYSTERY_TASK, error)) == NULL ||
      (mystery->source = ReadCourseFile(MODEL, error)) == NULL)
    return false;
  ShowProgress("writing the mystery of '%s'", seed);
  if (!DrawSuspects(mystery, seed, error) || !Survey(mystery, error))
    return false;
  g_autofree char *lower = g_ascii_strdown(seed, -1);
  g_autofree char *heading = g_strdup_printf(
      "// The mystery of '%s'. Its workload: atpos gen --scale %g --seed %" PRIu32 "\n//\n", lower,
      mystery->task->scale, mystery->task->seed);
  g_string_prepend(mystery->source, heading);
  return true;
}

// ---- The seal ----------------------------------------------------------------------------------

static bool CountMillions(const GString *source, const Task *task, double *millions,
                          GError **error) {
  g_auto(Entrant) entrant = {0};
  if (!BuildModel(source, &entrant, error))
    return false;
  g_autofree char *checksum =
      RunLink(&entrant, &task->link, SWEEP_OPTION, COUNT_INSTRUCTIONS, millions, error);
  if (checksum == NULL)
    g_prefix_error(error, MODEL ": the link ");
  *millions /= 1e6;
  return checksum != NULL;
}

static bool Measure(const Mystery *mystery, Seal *seal, GError **error) {
  g_autoptr(GString) repaired = g_string_new(mystery->source->str);
  for (uint32_t at = 0; at < MYSTERY_FAULTS; at++) {
    const Suspect *fault = &g_array_index(mystery->suspects, Suspect, at);
    g_string_replace(repaired, fault->old_text, fault->new_text, 1);
  }
  double start = 0;
  double end = 0;
  if (!CountMillions(mystery->source, mystery->task, &start, error) ||
      !CountMillions(repaired, mystery->task, &end, error))
    return false;
  *seal = (Seal){(uint32_t)ceil(start), (uint32_t)ceil(end * BAR_MARGIN)};
  return true;
}

bool SealMystery(Baseline *baseline, Seal *seal, GError **error) {
  g_auto(Mystery) mystery = {0};
  return DrawMystery(baseline, baseline->seed, &mystery, error) && Measure(&mystery, seal, error);
}

GString *WriteMystery(Baseline *baseline, const char *seed, GError **error) {
  g_auto(Mystery) mystery = {0};
  Seal seal = {0};
  if (!DrawMystery(baseline, seed, &mystery, error) || !Measure(&mystery, &seal, error))
    return NULL;
  g_autofree char *lower = g_ascii_strdown(seed, -1);
  AppendSeal(mystery.source, lower, &seal);
  return g_steal_pointer(&mystery.source);
}

// ---- The key -----------------------------------------------------------------------------------

GString *WriteMysteryKey(Baseline *baseline, const char *seed, GError **error) {
  g_auto(Mystery) mystery = {0};
  if (!DrawMystery(baseline, seed, &mystery, error))
    return NULL;
  GString *key = g_string_new("--- mystery.c\n+++ mystery.c\n");
  g_auto(GStrv) lines = g_strsplit(mystery.source->str, "\n", -1);
  for (uint32_t line = 0; lines[line] != NULL; line++)
    for (uint32_t at = 0; at < MYSTERY_FAULTS; at++) {
      const Suspect *fault = &g_array_index(mystery.suspects, Suspect, at);
      g_autoptr(GString) repaired = g_string_new(lines[line]);
      if (g_string_replace(repaired, fault->old_text, fault->new_text, 1) > 0)
        g_string_append_printf(key, "@@ -%u +%u @@ %s\n-%s\n+%s\n", line + 1, line + 1, fault->kind,
                               lines[line], repaired->str);
    }
  return key;
}
