// The study on a terminal.
#include "profiles/report/terminal.h"

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/present.h"
#include "profiles/support/files.h"
#include "profiles/support/text.h"

static void AppendHeading(GString *out, const char *heading, bool colour) {
  g_string_append_c(out, '\n');
  AppendStyled(out, heading, STYLE_BOLD, colour);
  g_string_append_c(out, '\n');
}

static void AppendPredictions(GString *out, const Study *study, bool colour) {
  g_autoptr(Table) table = NewPredictionTable(study);
  if (CountRows(table) == 0)
    return;
  AppendHeading(out, "Amdahl's predicted ceiling beside the measured gain", colour);
  AppendTextTable(out, table, colour);
  AppendParagraph(out, "A step can pass its ceiling if other functions get faster too, or if "
                       "tracing overstated them.");
}

static void AppendDisagreements(GString *out, const Study *study, bool colour) {
  AppendHeading(out, "Where gprof and real stacks disagree", colour);
  g_autoptr(Table) table = NewDisagreementTable(study);
  if (CountRows(table) > 0)
    AppendTextTable(out, table, colour);
  AppendParagraph(out, "%s", StateDisagreement(study));
}

bool PrintStudy(const Study *study, const GArray *goals, GError **error) {
  bool colour = WantsColour();
  g_autoptr(GString) out = g_string_new(NULL);
  AppendParagraph(out, "%s", StateResult(study));
  g_string_append_c(out, '\n');
  g_autoptr(Table) results = NewResultTable(study, SHAPE_WIDE);
  AppendTextTable(out, results, colour);
  AppendParagraph(out, "%s", StateSameBytes(study));
  AppendPredictions(out, study, colour);
  AppendDisagreements(out, study, colour);

  g_autoptr(GPtrArray) warnings = ListWarnings(study);
  for (guint i = 0; i < warnings->len; i++)
    AppendParagraph(out, "Warning: %s", (const char *)warnings->pdata[i]);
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
