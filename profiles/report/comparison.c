// The verdict in words, the table of changes, and their form for a terminal.
#include "profiles/report/comparison.h"

#include <math.h>

#include "profiles/analysis/focus.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"

// Rows that move less than this share of the longer run stay uncoloured.
#define LEAST_COLOURED_SHARE 0.01

// Reruns often differ by less than this factor, which is then not worth naming.
#define LEAST_NOTABLE_FACTOR (4.0 / 3)

#define RECORD_AGAIN "record both with 'atpos-prof record --runs %d'."

enum { ADVISED_RUNS = 5, MANY_RUNS = 20 };

static void AddSideCells(Table *table, const Totals *totals, const Row *function,
                         const char *if_absent) {
  if (function == NULL) {
    AddFigureCell(table, NAN, g_strdup(if_absent));
    AddShareCell(table, NAN);
    AddCountCell(table, UNKNOWN_COUNT);
    return;
  }
  AddRoughTimeCell(table, function->self_seconds, totals->profile->unit,
                   IsMostlyHookCost(function));
  AddShareCell(table, ShareOf(totals->profile, function->self_seconds));
  AddCountCell(table, function->calls);
}

static void AddChangeRow(Table *table, const Comparison *comparison, const Change *change) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  g_autofree char *label = FunctionLabel(change->after != NULL ? change->after : change->before);
  g_autofree char *time = FormatTime(change->seconds, before->unit);
  bool is_rough = !isnan(change->seconds) && IsRoughChange(change);
  AddTextCell(table, label);
  AddFigureCell(
      table, change->seconds,
      g_strconcat(is_rough ? ROUGH_MARK : "", change->seconds > 0 ? "+" : "", time, NULL));
  AddSideCells(table, comparison->before, change->before, ChangeStatus(change));
  AddSideCells(table, comparison->after, change->after, ChangeStatus(change));
  if (comparison->verdict.kind == VERDICT_DIFFERENCE &&
      fabs(change->seconds) >
          LEAST_COLOURED_SHARE * fmax(before->total_seconds, after->total_seconds))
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
  for (size_t i = 0; i < MIN(comparison->changes->len, comparison->top); i++)
    AddChangeRow(table, comparison, &g_array_index(comparison->changes, Change, i));
  return table;
}

char *DescribeChangeTable(const Comparison *comparison) {
  GArray *changes = comparison->changes;
  bool has_rough_rows = false;
  double left_out = NAN;
  for (guint i = 0; i < changes->len; i++) {
    const Change *change = &g_array_index(changes, Change, i);
    if (i < comparison->top)
      has_rough_rows |= IsRoughChange(change);
    else
      left_out = AddTimes(left_out, change->seconds);
  }
  GString *text = g_string_new(has_rough_rows ? ROUGH_LEGEND " " : "");
  g_autofree char *time = FormatTime(left_out, comparison->before->profile->unit);
  if (comparison->top < changes->len)
    g_string_append_printf(text, "%zu of %u functions are shown. ", comparison->top, changes->len);
  if (!isnan(left_out))
    g_string_append_printf(text, "The others changed by %s%s in all.", left_out > 0 ? "+" : "",
                           time);
  return g_strchomp(g_string_free(text, false));
}

// The larger of a gain and its inverse.
static double FactorOf(double gain) {
  return fmax(gain, 1 / gain);
}

static void AppendFactor(GString *text, const Verdict *verdict) {
  g_autofree char *factor = FormatGain(FactorOf(verdict->gain));
  g_string_append_printf(text, ": %s %s", factor, verdict->gain > 1 ? "faster" : "slower");
}

static void AppendDifference(GString *text, const Verdict *verdict) {
  AppendFactor(text, verdict);
  g_string_append(text, ". That is more than noise");
  g_autofree char *least = FormatGain(fmin(FactorOf(verdict->low), FactorOf(verdict->high)));
  g_autofree char *most = FormatGain(fmax(FactorOf(verdict->low), FactorOf(verdict->high)));
  if (!isnan(verdict->low))
    g_string_append_printf(text, ": the factor is likely %s to %s", least, most);
  g_string_append_c(text, '.');
}

char *DescribeVerdict(const Verdict *verdict) {
  g_autofree char *from = FormatTime(verdict->before_seconds, verdict->unit);
  g_autofree char *to = FormatTime(verdict->after_seconds, verdict->unit);
  GString *text = g_string_new(NULL);
  if (!isnan(verdict->before_seconds))
    g_string_printf(text, "The profiled run went from %s to %s", from, to);
  double noise = 100 * (verdict->high / verdict->gain - 1);
  switch (verdict->kind) {
  case VERDICT_INCOMPARABLE:
    g_string_append_printf(text, "%s recordings cannot be compared: %s.",
                           text->len > 0 ? ", but these" : "These", verdict->obstacle);
    break;
  case VERDICT_SINGLE_RUN:
    if (FactorOf(verdict->gain) >= LEAST_NOTABLE_FACTOR) {
      AppendFactor(text, verdict);
      g_string_append(text, ", unless that is noise");
    }
    g_string_append_printf(text, ". One run cannot tell a change from noise; " RECORD_AGAIN,
                           ADVISED_RUNS);
    break;
  case VERDICT_TOO_NOISY:
    g_string_append_printf(text,
                           ", but noise of %.0f%% is so much that these recordings cannot tell. "
                           "On a quiet machine, " RECORD_AGAIN,
                           noise, MANY_RUNS);
    break;
  case VERDICT_NO_DIFFERENCE:
    g_string_append_printf(text, ". No difference detected: noise could explain up to %.0f%%.",
                           noise);
    break;
  case VERDICT_DIFFERENCE:
    AppendDifference(text, verdict);
    break;
  }
  return g_string_free(text, false);
}

char *DescribeScope(const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  if (!AreTimesComparable(before, after))
    return g_strdup("Changes are ranked by calls.");
  if (comparison->verdict.kind == VERDICT_INCOMPARABLE)
    return g_strdup("Go by the shares and calls, not by the times.");

  GString *text = g_string_new(NULL);
  if (GetFact(before, FOCUS_FACT) != NULL)
    g_string_append(text, "That is of the whole program, not of the focus. ");
  if (g_str_equal(before->mode, "sample"))
    g_string_append(text, "These times are CPU time. ");
  else if (g_strv_contains((const char *[]){"trace", "light", "gprof", NULL}, before->mode))
    g_string_append(text, "These times are of builds with hooks; without them, the program may "
                          "change by another factor. ");
  g_autofree char *from = FormatSeconds(before->wall_seconds);
  g_autofree char *to = FormatSeconds(after->wall_seconds);
  double wall_gain = before->wall_seconds / after->wall_seconds;
  if (FactorOf(wall_gain / comparison->verdict.gain) >= LEAST_NOTABLE_FACTOR)
    g_string_append_printf(text, "By the clock, the whole command went from %s to %s.", from, to);
  return g_strchomp(g_string_free(text, false));
}

void AppendTextComparison(GString *out, const Comparison *comparison) {
  g_autofree char *verdict = DescribeVerdict(&comparison->verdict);
  g_autofree char *scope = DescribeScope(comparison);
  g_autofree char *legend = DescribeChangeTable(comparison);
  g_autoptr(Table) table = NewChangeTable(comparison, FOR_TERMINAL);
  AppendRunText(out, "Before", comparison->before_title, comparison->before->profile);
  AppendRunText(out, "After", comparison->after_title, comparison->after->profile);
  g_string_append_c(out, '\n');
  AppendParagraph(out, "%s %s", verdict, scope);
  g_string_append_c(out, '\n');
  AppendStyled(out, "Self time, the largest change first", STYLE_BOLD, comparison->colour);
  g_string_append_c(out, '\n');
  AppendTextTable(out, table, comparison->colour);
  if (*legend != '\0')
    AppendParagraph(out, "%s", legend);
}
