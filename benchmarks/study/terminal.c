// The study on a terminal.
#include "profiles/report/terminal.h"

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/present.h"
#include "profiles/support/arrays.h"
#include "profiles/support/files.h"
#include "profiles/support/text.h"

static void AppendHeading(GString *out, const char *heading, bool colour) {
  g_string_append_c(out, '\n');
  AppendStyled(out, heading, STYLE_BOLD, colour);
  g_string_append_c(out, '\n');
}

static void AppendSentence(GString *out, const char *sentence) {
  if (*sentence != '\0')
    AppendParagraph(out, "%s", sentence);
}

// Frees the table.
static void AppendPart(GString *out, const char *heading, Table *table, bool colour) {
  if (CountRows(table) > 0) {
    AppendHeading(out, heading, colour);
    AppendTextTable(out, table, colour);
  }
  FreeTable(table);
}

static void AppendPredictions(GString *out, const Study *study, bool colour) {
  AppendPart(out, "Each step's ceiling by Amdahl's law, and its measured gain",
             NewPredictionTable(study), colour);
  FOR_EACH (Step, step, study->steps)
    if (*ExplainGain(step) != '\0')
      AppendParagraph(out, "%s: %s", step->name, ExplainGain(step));
}

static void AppendFindings(GString *out, const Study *study, bool colour) {
  AppendParagraph(out, "%s. %s", StateSpeed(study), StateSlowPart(study));
  if (IsNoisy(study)) {
    g_string_append_c(out, '\n');
    AppendParagraph(out, "Warning: %s", StateNoise(study));
  }
  AppendPart(out, "Each version on one thread", NewResultTable(study), colour);
  AppendSentence(out, StateFewRuns(study));
  AppendSentence(out, StateSameBytes(study));
  AppendPredictions(out, study, colour);
  AppendPart(out, "Index against schedule", NewGridTable(study), colour);
  AppendPart(out, "The kernel's part, and threads", NewCostTable(study), colour);
  FOR_EACH (Step, step, study->thread_steps)
    AppendSentence(out, StateResult(study, step));

  AppendHeading(out, "gprof beside real stacks", colour);
  g_autoptr(Table) disagreements = NewDisagreementTable(study);
  if (CountRows(disagreements) > 0)
    AppendTextTable(out, disagreements, colour);
  AppendSentence(out, StateDisagreement(study));
}

bool PrintStudy(const Study *study, const GArray *goals, GError **error) {
  bool colour = WantsColour();
  g_autoptr(GString) out = g_string_new(NULL);
  AppendFindings(out, study, colour);
  if (goals != NULL) {
    AppendHeading(out, "Checks", colour);
    AppendGoalTable(out, goals, colour);
  }

  // A path is there to be copied, so it is never wrapped or shortened.
  g_autofree char *page = g_build_filename(study->request->out, "report.html", NULL);
  g_autofree char *printable = PrintableText(page);
  g_string_append_printf(out, "\nThe whole study is in %s\n", printable);
  return WriteOutput(NULL, out->str, out->len, error);
}
