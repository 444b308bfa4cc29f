// The study on a terminal: the result, and one table. The page has the rest.
#include "profiles/report/terminal.h"

#include <math.h>

#include "benchmarks/study/results.h"
#include "benchmarks/study/statements.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "profiles/support/arrays.h"
#include "profiles/support/files.h"
#include "profiles/support/text.h"

enum { MOST_HOT = 3 };

static void AppendSentence(GString *out, const char *sentence) {
  if (sentence != NULL && *sentence != '\0')
    AppendParagraph(out, "%s", sentence);
}

static void AddStepRows(Table *table, const Study *study, const GArray *steps) {
  FOR_EACH (Step, step, steps) {
    Gain gain = step->gain;
    double ceiling = step->prediction.ceiling.median;
    AddTextCell(table, step->name);
    AddMedianCell(table, step->timing, study->request->plan);
    double lookups = LookupSeconds(step->totals);
    AddFigureCell(table, lookups,
                  lookups > 0 ? g_strdup(LookupTime(step)) : FormatSeconds(lookups));
    AddTextCell(table, step->previous != NULL ? step->previous->name : NULL);
    AddFigureCell(table, ceiling, FormatGain(ceiling));
    AddFigureCell(table, gain.ratio,
                  gain.difference == DIFFERENCE_UNDETECTED ? g_strdup("unclear")
                                                           : FormatGain(gain.ratio));
    AddFigureCell(table, gain.low, g_strdup(StateRange(gain.low, gain.high)));
    AddCountCell(table, gain.rounds > 0 ? gain.rounds : UNKNOWN_COUNT);
  }
}

Table *NewStepTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "version", COLUMN_TEXT);
  AddColumn(table, "time", COLUMN_FIGURE);
  AddColumn(table, "two lookups", COLUMN_FIGURE);
  AddColumn(table, "against", COLUMN_TEXT);
  AddColumn(table, "ceiling", COLUMN_FIGURE);
  AddColumn(table, "gain", COLUMN_FIGURE);
  AddColumn(table, "95% interval", COLUMN_FIGURE);
  AddColumn(table, "rounds", COLUMN_FIGURE);
  AddStepRows(table, study, study->steps);
  AddStepRows(table, study, study->thread_steps);
  return table;
}

static const char *StateReads(const Study *study) {
  g_autoptr(GPtrArray) figures = g_ptr_array_new();
  FOR_EACH (Step, step, study->steps) {
    double reads = step->work[QUESTION_LOOKUP].reads;
    if (!isnan(reads))
      g_ptr_array_add(figures,
                      (char *)SAY("%s in %s", COUNT((uint64_t)llround(reads)), step->name));
  }
  if (figures->len == 0)
    return "";
  return SAY("Reads of memory in one lookup, counted on the workload at scale %g: %s.",
             study->counted_scale, JoinWords(figures));
}

// Where to look next.
static const char *StateHot(const Step *step) {
  g_autoptr(GPtrArray) ranking = RankFunctions(step->totals);
  g_autoptr(GPtrArray) leaders = g_ptr_array_new();
  for (guint i = 0; i < ranking->len && leaders->len < MOST_HOT; i++) {
    const Row *row = ranking->pdata[i];
    double share = ShareOf(step->totals->profile, row->self_seconds);
    if (row->is_hot)
      g_ptr_array_add(leaders, (char *)SAY("%s (%s)", row->name, SHARE(share)));
  }
  return leaders->len > 0 ? SAY("Still hot in %s: %s.", step->name, JoinWords(leaders)) : "";
}

static void AppendFindings(GString *out, const Study *study, bool colour) {
  AppendParagraph(out, "%s", StateLookups(study));
  AppendParagraph(out, "%s.", StateSpeed(study));
  g_string_append_c(out, '\n');
  g_autoptr(Table) table = NewStepTable(study);
  AppendTextTable(out, table, colour);
  g_string_append_c(out, '\n');
  AppendParagraph(out,
                  "A gain is the median of the rounds' ratios, and not the ratio of two times.");
  AppendSentence(out, StateFewRuns(study));
  AppendSentence(out, StateUnclear(study));
  AppendSentence(out, StateReads(study));
  FOR_EACH (Step, step, study->steps) {
    if (*step->prediction.explanation != '\0')
      AppendParagraph(out, "%s: %s", step->name, step->prediction.explanation);
    if (IsBackEnd(step) && (!IsInCourse(step->linker) || step == LastStep(study)))
      AppendSentence(out, StateHot(step));
  }
  AppendSentence(out, StateSameBytes(study));
}

bool PrintStudy(const Study *study, const Check *check, GError **error) {
  g_autoptr(GString) out = g_string_new(NULL);
  if (check != NULL)
    AppendCheck(out, study, check, WantsColour());
  else
    AppendFindings(out, study, WantsColour());
  AppendSentence(out, study->uncounted);
  if (IsNoisy(study))
    AppendParagraph(out, "Warning: %s", StateNoise(study));

  // A path is there to be copied, so it is never wrapped or shortened.
  g_autofree char *page = g_build_filename(study->request->out, "report.html", NULL);
  g_autofree char *printable = PrintableText(page);
  g_string_append_printf(out, "\nThe whole study is in %s\n", printable);
  return WriteOutput(NULL, out->str, out->len, error);
}
