// The table of changes, and its form for a terminal.
#include "profiles/report/comparison.h"

#include <math.h>

#include "profiles/report/terminal.h"
#include "profiles/report/units.h"

// Rows that move less than this share of the longer run stay uncoloured.
#define LEAST_COLOURED_SHARE 0.01

static void AddSideCells(Table *table, const Totals *totals, const Row *function,
                         const char *if_absent) {
  if (function == NULL) {
    AddFigureCell(table, NAN, g_strdup(if_absent));
    AddShareCell(table, NAN);
    AddCountCell(table, UNKNOWN_COUNT);
    return;
  }
  AddTimeCell(table, function->self_seconds, totals->profile->unit);
  AddShareCell(table, ShareOf(totals->profile, function->self_seconds));
  AddCountCell(table, function->calls);
}

static void AddChangeRow(Table *table, const Comparison *comparison, const Change *change) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  g_autofree char *label = FunctionLabel(change->after != NULL ? change->after : change->before);
  g_autofree char *time = FormatTime(change->seconds, before->unit);
  AddTextCell(table, label);
  AddFigureCell(table, change->seconds, g_strconcat(change->seconds > 0 ? "+" : "", time, NULL));
  AddSideCells(table, comparison->before, change->before, ChangeStatus(change));
  AddSideCells(table, comparison->after, change->after, ChangeStatus(change));
  if (fabs(change->seconds) >
      LEAST_COLOURED_SHARE * fmax(before->total_seconds, after->total_seconds))
    SetRowTone(table, change->seconds < 0 ? TONE_BETTER : TONE_WORSE);
}

Table *NewChangeTable(const Comparison *comparison, Medium medium, size_t most) {
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, "change", COLUMN_FIGURE);
  AddColumn(table, "before", COLUMN_FIGURE);
  AddColumn(table, medium == FOR_PAGE ? "share before" : "share", COLUMN_SHARE);
  AddColumn(table, medium == FOR_PAGE ? "calls before" : "calls", COLUMN_FIGURE);
  AddColumn(table, "after", COLUMN_FIGURE);
  AddColumn(table, medium == FOR_PAGE ? "share after" : "share", COLUMN_SHARE);
  AddColumn(table, medium == FOR_PAGE ? "calls after" : "calls", COLUMN_FIGURE);
  for (size_t i = 0; i < MIN(comparison->changes->len, most); i++)
    AddChangeRow(table, comparison, &g_array_index(comparison->changes, Change, i));
  return table;
}

char *DescribeChange(const Profile *before, const Profile *after) {
  if (!AreTimesComparable(before, after))
    return g_strdup("These profiles have no times in one unit, so changes are ranked by calls.");
  double gain = MeasureGain(before, after);
  g_autofree char *from = FormatTime(before->total_seconds, before->unit);
  g_autofree char *to = FormatTime(after->total_seconds, after->unit);
  if (isnan(gain) || gain == 1)
    return g_strdup_printf("The profiled run went from %s to %s.", from, to);
  g_autofree char *factor = FormatGain(gain > 1 ? gain : 1 / gain);
  return g_strdup_printf("The profiled run went from %s to %s: %s %s.", from, to, factor,
                         gain > 1 ? "faster" : "slower");
}

static void AppendSideText(GString *out, const char *side, const char *title,
                           const Profile *profile) {
  g_autofree char *run = DescribeRun(profile);
  AppendParagraph(out, "%s: %s. %s", side, title, run);
  for (guint i = 0; i < profile->warnings->len; i++)
    AppendParagraph(out, "warning: %s: %s", title, (const char *)profile->warnings->pdata[i]);
}

void AppendTextComparison(GString *out, const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  g_autofree char *change = DescribeChange(before, after);
  g_autoptr(Table) table = NewChangeTable(comparison, FOR_TERMINAL, SIZE_MAX);
  AppendSideText(out, "Before", comparison->before_title, before);
  AppendSideText(out, "After", comparison->after_title, after);
  g_string_append_c(out, '\n');
  AppendParagraph(out, "%s Each function's self time:", change);
  g_string_append_c(out, '\n');
  AppendTextTable(out, table, comparison->colour);
}
