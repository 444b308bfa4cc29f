// Words for timings and goals.
#include "benchmarks/trials/cells.h"

#include <math.h>

#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"

char *FormatTiming(const Timing *timing, Plan plan) {
  if (timing->status == STATUS_MEASURED)
    return FormatSeconds(timing->time.median);
  if (timing->status == STATUS_TIMED_OUT)
    return g_strdup_printf("timed out at %g s", plan.timeout_seconds);
  return g_strdup(StatusName(timing->status));
}

static char *FormatInterval(Estimate time) {
  if (isnan(time.low))
    return g_strdup("-");
  g_autofree char *low = FormatSeconds(time.low);
  g_autofree char *high = FormatSeconds(time.high);
  return g_strdup_printf("%s – %s", low, high);
}

void AddMedianCell(Table *table, const Timing *timing, Plan plan) {
  AddFigureCell(table, timing->time.median, FormatTiming(timing, plan));
}

void AddSpreadColumns(Table *table) {
  AddColumn(table, "95% interval", COLUMN_FIGURE);
  AddColumn(table, "runs", COLUMN_FIGURE);
}

void AddSpreadCells(Table *table, const Timing *timing) {
  AddFigureCell(table, timing->time.low, FormatInterval(timing->time));
  AddCountCell(table, timing->status == STATUS_MEASURED ? timing->runs->len : UNKNOWN_COUNT);
}

char *FormatRange(Range range) {
  if (isinf(range.least))
    return g_strdup_printf("at most %g", range.most);
  if (isinf(range.most))
    return g_strdup_printf("at least %g", range.least);
  return g_strdup_printf("%g to %g", range.least, range.most);
}

char *FormatGoalValue(double value) {
  if (!isfinite(value))
    return g_strdup(isnan(value) ? "not measured" : "unbounded");
  return g_strdup_printf("%.*f", value >= 100 || value == round(value) ? 0 : 3, value);
}

void AppendGoalTable(GString *out, const GArray *goals, bool colour) {
  g_autoptr(Table) table = NewTable();
  AddColumn(table, "goal", COLUMN_TEXT);
  AddColumn(table, "measured", COLUMN_FIGURE);
  AddColumn(table, "wanted", COLUMN_FIGURE);
  AddColumn(table, "verdict", COLUMN_TEXT);
  FOR_EACH (Goal, goal, goals) {
    AddTextCell(table, goal->what);
    AddFigureCell(table, goal->value, FormatGoalValue(goal->value));
    AddFigureCell(table, NAN, FormatRange(goal->range));
    AddTextCell(table, IsMet(goal) ? "met" : "MISSED");
    SetRowTone(table, IsMet(goal) ? TONE_PLAIN : TONE_WORSE);
  }
  AppendTextTable(out, table, colour);
  AppendParagraph(out, "Goals met: %u of %u.", goals->len - CountMissed(goals), goals->len);
}
