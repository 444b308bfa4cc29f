// The tables of a comparison, and its form for a terminal.
#include "profiles/report/comparison.h"

#include <math.h>

#include "profiles/report/terminal.h"
#include "profiles/report/units.h"

// Stands after a change that is more than noise.
#define CHANGE_MARK " *"

static bool IsCounted(const Profile *profile) {
  return g_str_equal(profile->mode, "instructions");
}

// Three columns have no room for the word "instructions".
static char *FormatCost(double cost, const Profile *profile) {
  if (!IsCounted(profile) || isnan(cost))
    return FormatTime(cost, profile->unit);
  g_autofree char *count = FormatCount((uint64_t)fabs(cost));
  return g_strconcat(cost < 0 ? "-" : "", count, NULL);
}

// Only counts of calls show that a function did not run. Samples may just have missed it.
static const char *NameAbsence(const Change *change, bool counts_calls) {
  const Row *present = change->after != NULL ? change->after : change->before;
  return counts_calls && present->calls != UNKNOWN_COUNT ? ChangeStatus(change) : "not seen";
}

static void AddSideCells(Table *table, const Profile *profile, const Row *function,
                         const char *if_absent) {
  if (function == NULL) {
    AddFigureCell(table, NAN, g_strdup(if_absent));
    AddShareCell(table, NAN);
    AddCountCell(table, UNKNOWN_COUNT);
    return;
  }
  g_autofree char *cost = FormatCost(function->self_seconds, profile);
  AddFigureCell(table, function->self_seconds,
                g_strconcat(IsMostlyHookCost(function) ? ROUGH_MARK : "", cost, NULL));
  AddShareCell(table, ShareOf(profile, function->self_seconds));
  AddCountCell(table, function->calls);
}

static void AddChangeRow(Table *table, const Comparison *comparison, const Change *change,
                         const bool counts_calls[2]) {
  const Profile *before = comparison->before->profile;
  g_autofree char *label = FunctionLabel(change->after != NULL ? change->after : change->before);
  g_autofree char *time = FormatCost(change->seconds, before);
  bool is_rough = !isnan(change->seconds) && IsRoughChange(change);
  bool is_detected = change->difference == DIFFERENCE_DETECTED;
  AddTextCell(table, label);
  AddFigureCell(table, change->seconds,
                g_strconcat(is_rough ? ROUGH_MARK : "", change->seconds > 0 ? "+" : "", time,
                            is_detected ? CHANGE_MARK : "", NULL));
  AddSideCells(table, before, change->before, NameAbsence(change, counts_calls[0]));
  AddSideCells(table, comparison->after->profile, change->after,
               NameAbsence(change, counts_calls[1]));
  if (is_detected)
    SetRowTone(table, change->seconds < 0 ? TONE_BETTER : TONE_WORSE);
}

Table *NewChangeTable(const Comparison *comparison, Medium medium) {
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, "change", COLUMN_FIGURE);
  AddColumn(table, "before", COLUMN_FIGURE);
  AddColumn(table, medium == FOR_PAGE ? "share before" : "share", COLUMN_SHARE);
  AddColumn(table, medium == FOR_PAGE ? "calls before" : "calls", COLUMN_FIGURE);
  AddColumn(table, "after", COLUMN_FIGURE);
  AddColumn(table, medium == FOR_PAGE ? "share after" : "share", COLUMN_SHARE);
  AddColumn(table, medium == FOR_PAGE ? "calls after" : "calls", COLUMN_FIGURE);
  const bool counts_calls[] = {SumRun(comparison->before->profile).calls != UNKNOWN_COUNT,
                               SumRun(comparison->after->profile).calls != UNKNOWN_COUNT};
  for (size_t i = 0; i < MIN(comparison->changes->len, comparison->top); i++)
    AddChangeRow(table, comparison, &g_array_index(comparison->changes, Change, i), counts_calls);
  return table;
}

char *DescribeChangeTable(const Comparison *comparison) {
  GArray *changes = comparison->changes;
  bool has_rough_rows = false;
  bool has_marks = false;
  double left_out = NAN;
  for (guint i = 0; i < changes->len; i++) {
    const Change *change = &g_array_index(changes, Change, i);
    if (i >= comparison->top) {
      left_out = AddTimes(left_out, change->seconds);
      continue;
    }
    has_rough_rows |= IsRoughChange(change);
    has_marks |= change->difference == DIFFERENCE_DETECTED;
  }
  GString *text = g_string_new(has_rough_rows ? ROUGH_LEGEND " " : "");
  if (has_marks)
    g_string_append(text, "* more than noise. ");
  g_autofree char *time = FormatCost(left_out, comparison->before->profile);
  if (comparison->top < changes->len)
    g_string_append_printf(text, "%zu of %u functions are shown. ", comparison->top, changes->len);
  if (!isnan(left_out))
    g_string_append_printf(text, "The others changed by %s%s in all.", left_out > 0 ? "+" : "",
                           time);
  return g_strchomp(g_string_free(text, false));
}

Table *NewSideTable(const Comparison *comparison) {
  Table *table = NewTable();
  AddColumn(table, "side", COLUMN_TEXT);
  AddColumn(table, "by the clock", COLUMN_FIGURE);
  AddColumn(table, "CPU time", COLUMN_FIGURE);
  AddColumn(table, "peak memory", COLUMN_FIGURE);
  AddColumn(table, "samples", COLUMN_COUNTER);
  for (size_t side = 0; side < 2; side++) {
    const Profile *profile = (side == 0 ? comparison->before : comparison->after)->profile;
    AddTextCell(table, side == 0 ? "before" : "after");
    AddTimeCell(table, profile->wall_seconds, "seconds");
    AddTimeCell(table, profile->cpu_seconds, "seconds");
    AddBytesCell(table, comparison->pairing->peak_bytes[side]);
    AddCountCell(table, profile->samples);
  }
  return table;
}

static void AppendSideText(GString *out, const char *side, const Profile *profile) {
  AppendParagraph(out, "%s: %s", side, GetFact(profile, "command"));
  for (guint i = 0; i < profile->warnings->len; i++)
    AppendParagraph(out, "warning: %s", (const char *)profile->warnings->pdata[i]);
}

void AppendTextComparison(GString *out, const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  g_autofree char *verdict = DescribeVerdict(comparison);
  g_autofree char *scope = DescribeScope(comparison);
  if (comparison->pairing == NULL) {
    AppendRunText(out, "Before", comparison->before_title, before);
    AppendRunText(out, "After", comparison->after_title, after);
  } else {
    AppendSideText(out, "Before", before);
    AppendSideText(out, "After", after);
  }
  g_string_append_c(out, '\n');
  AppendParagraph(out, "%s %s", verdict, scope);
  if (comparison->pairing != NULL) {
    g_autoptr(Table) sides = NewSideTable(comparison);
    g_string_append_c(out, '\n');
    AppendTextTable(out, sides, comparison->colour);
  }
  if (comparison->changes->len == 0)
    return;

  g_autofree char *legend = DescribeChangeTable(comparison);
  g_autoptr(Table) table = NewChangeTable(comparison, FOR_TERMINAL);
  g_autofree char *heading = g_strconcat(IsCounted(before) ? "Own instructions" : "Self time",
                                         ", the largest change first", NULL);
  g_string_append_c(out, '\n');
  AppendStyled(out, heading, STYLE_BOLD, comparison->colour);
  g_string_append_c(out, '\n');
  AppendTextTable(out, table, comparison->colour);
  if (*legend != '\0')
    AppendParagraph(out, "%s", legend);
}
