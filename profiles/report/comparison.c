// The tables of a comparison, and its form for a terminal.
#include "profiles/report/comparison.h"

#include <math.h>

#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"

// Stands after a change that is more than noise.
#define CHANGE_MARK " *"

#define NOT_SEEN "not seen"

static bool IsCounted(const Profile *profile) {
  return g_str_equal(profile->mode, "instructions");
}

// Three columns have no room for the word "instructions".
char *FormatCost(double cost, const Profile *profile) {
  if (!IsCounted(profile) || isnan(cost))
    return FormatTime(cost, profile->unit);
  g_autofree char *count = FormatCount((uint64_t)round(fabs(cost)));
  return g_strconcat(cost < 0 ? "-" : "", count, NULL);
}

char *FormatChange(double change, const Profile *profile) {
  g_autofree char *cost = FormatCost(change, profile);
  return g_strconcat(change > 0 ? "+" : "", cost, NULL);
}

// Only counts of calls show that a function did not run. Samples may just have missed it.
static const char *NameAbsence(const Change *change, bool counts_calls) {
  const Row *present = change->after != NULL ? change->after : change->before;
  return counts_calls && present->calls != UNKNOWN_COUNT ? ChangeStatus(change) : NOT_SEEN;
}

// Each change of a table is laid out by this.
typedef struct {
  const Profile *profiles[2];
  bool counts_calls[2];
  bool shows_shares;
} Layout;

static void AddSideCells(Table *table, const Layout *layout, size_t side, const Row *function,
                         const char *if_absent) {
  const Profile *profile = layout->profiles[side];
  Row absent = {.calls = UNKNOWN_COUNT, .self_seconds = NAN, .total_seconds = NAN};
  const Row *row = function != NULL ? function : &absent;
  g_autofree char *cost = FormatCost(row->self_seconds, profile);
  AddFigureCell(table, row->self_seconds,
                function == NULL
                    ? g_strdup(if_absent)
                    : g_strconcat(IsMostlyHookCost(row) ? ROUGH_MARK : "", cost, NULL));
  AddFigureCell(table, row->total_seconds, FormatCost(row->total_seconds, profile));
  AddShareCell(table, layout->shows_shares ? ShareOf(profile, row->self_seconds) : NAN);
  AddCountCell(table, row->calls);
}

static void AddChangeRow(Table *table, const Layout *layout, const Change *change) {
  g_autofree char *time = FormatChange(change->seconds, layout->profiles[0]);
  bool is_rough = !isnan(change->seconds) && IsRoughChange(change);
  bool is_detected = change->difference == DIFFERENCE_DETECTED;
  AddNameCell(table, "", change->after != NULL ? change->after : change->before);
  AddFigureCell(
      table, change->seconds,
      g_strconcat(is_rough ? ROUGH_MARK : "", time, is_detected ? CHANGE_MARK : "", NULL));
  AddSideCells(table, layout, 0, change->before, NameAbsence(change, layout->counts_calls[0]));
  AddSideCells(table, layout, 1, change->after, NameAbsence(change, layout->counts_calls[1]));
  if (is_detected)
    SetRowTone(table, change->seconds < 0 ? TONE_BETTER : TONE_WORSE);
}

static void AddSumRow(Table *table, const Layout *layout, const char *name, double before,
                      double after) {
  if (!(fabs(before) > ROUNDING_ALLOWANCE || fabs(after) > ROUNDING_ALLOWANCE))
    return;
  AddTextCell(table, name);
  AddFigureCell(table, after - before, FormatChange(after - before, layout->profiles[0]));
  for (size_t side = 0; side < 2; side++) {
    double cost = side == 0 ? before : after;
    AddFigureCell(table, cost, FormatCost(cost, layout->profiles[side]));
    for (int blank = 0; blank < 3; blank++)
      AddTextCell(table, NULL);
  }
  SetRowTone(table, TONE_GROUP);
}

// From the functions shown to the time that the verdict is on. Samples hold only CPU time, and miss
// each process's start and exit.
static void AddSumRows(Table *table, const Layout *layout, const Comparison *comparison,
                       const double shown[2], size_t others) {
  const Profile *before = layout->profiles[0];
  const Profile *after = layout->profiles[1];
  g_autofree char *name = g_strdup_printf("%zu other function%s", others, others == 1 ? "" : "s");
  if (others > 0)
    AddSumRow(table, layout, name, before->total_seconds - shown[0],
              after->total_seconds - shown[1]);
  if (comparison->pairing == NULL || IsCounted(before)) {
    AddSumRow(table, layout, "all functions", before->total_seconds, after->total_seconds);
    return;
  }
  const Verdict *verdict = &comparison->verdict;
  double idle[] = {verdict->before_seconds - before->cpu_seconds,
                   verdict->after_seconds - after->cpu_seconds};
  AddSumRow(table, layout, "start, exit, unsampled", before->cpu_seconds - before->total_seconds,
            after->cpu_seconds - after->total_seconds);
  AddSumRow(table, layout, "waiting", fmax(idle[0], 0), fmax(idle[1], 0));
  AddSumRow(table, layout, "saved by more cores", fmin(idle[0], 0), fmin(idle[1], 0));
  AddSumRow(table, layout, "the whole run", verdict->before_seconds, verdict->after_seconds);
}

static bool IsBlank(const Row *function) {
  return function == NULL || (function->self_seconds == 0 && function->calls == UNKNOWN_COUNT);
}

// A function whose count stayed is of no interest, and nor is one that only passes calls on.
static bool IsWorthARow(const Comparison *comparison, const Change *change) {
  return IsCounted(comparison->before->profile)
             ? change->difference == DIFFERENCE_DETECTED
             : !IsBlank(change->before) || !IsBlank(change->after);
}

// A cost may only have moved, and a tail call hides that from the totals. So a table of savings
// also shows the largest clear rise, however far down it stands.
static GPtrArray *ListShown(const Comparison *comparison) {
  GPtrArray *shown = g_ptr_array_new();
  bool has_rise = comparison->pairing == NULL;
  FOR_EACH (Change, change, comparison->changes) {
    bool is_rise = change->difference == DIFFERENCE_DETECTED && change->seconds > 0;
    if (!IsWorthARow(comparison, change) ||
        (shown->len >= comparison->top && (has_rise || !is_rise)))
      continue;
    g_ptr_array_add(shown, change);
    has_rise |= is_rise;
  }
  return shown;
}

static void AddSideColumns(Table *table, const char *side, Medium medium) {
  static const struct {
    const char *heading;
    ColumnKind kind;
  } columns[] = {{"total", COLUMN_FIGURE}, {"share", COLUMN_SHARE}, {"calls", COLUMN_FIGURE}};
  AddColumn(table, side, COLUMN_FIGURE);
  for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
    g_autofree char *heading = g_strdup_printf("%s %s", columns[i].heading, side);
    AddColumn(table, medium == FOR_PAGE ? heading : columns[i].heading, columns[i].kind);
  }
}

Table *NewChangeTable(const Comparison *comparison, Medium medium) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  Layout layout = {{before, after},
                   {SumRun(before).calls != UNKNOWN_COUNT, SumRun(after).calls != UNKNOWN_COUNT},
                   true};
  // A terminal has no room for calls and shares, unless the times say nothing.
  if (medium == FOR_TERMINAL && layout.counts_calls[0] && layout.counts_calls[1])
    layout.shows_shares = comparison->verdict.kind == VERDICT_INCOMPARABLE;
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, "change", COLUMN_FIGURE);
  AddSideColumns(table, "before", medium);
  AddSideColumns(table, "after", medium);
  g_autoptr(GPtrArray) changes = ListShown(comparison);
  double shown[2] = {0};
  for (guint i = 0; i < changes->len; i++) {
    const Change *change = changes->pdata[i];
    AddChangeRow(table, &layout, change);
    shown[0] += change->before != NULL ? change->before->self_seconds : 0;
    shown[1] += change->after != NULL ? change->after->self_seconds : 0;
  }
  if (AreTimesComparable(before, after))
    AddSumRows(table, &layout, comparison, shown, comparison->changes->len - changes->len);
  return table;
}

char *DescribeChangeTable(const Comparison *comparison) {
  g_autoptr(GPtrArray) changes = ListShown(comparison);
  bool counts_calls = SumRun(comparison->before->profile).calls != UNKNOWN_COUNT &&
                      SumRun(comparison->after->profile).calls != UNKNOWN_COUNT;
  bool has_rough_rows = false;
  bool has_marks = false;
  bool has_unseen = false;
  for (guint i = 0; i < changes->len; i++) {
    const Change *change = changes->pdata[i];
    has_rough_rows |= IsRoughChange(change);
    has_marks |= change->difference == DIFFERENCE_DETECTED;
    has_unseen |= (change->before == NULL || change->after == NULL) &&
                  g_str_equal(NameAbsence(change, counts_calls), NOT_SEEN);
  }
  GString *text = g_string_new(changes->len > 0 ? "total: with its callees. "
                                                : "No function changed by more than noise.");
  if (has_rough_rows)
    g_string_append(text, ROUGH_LEGEND " ");
  if (has_marks)
    g_string_append(text, "* more than noise. ");
  if (has_unseen)
    g_string_append(text, NOT_SEEN ": it is gone or renamed, or too quick to be caught. ");
  if (changes->len < comparison->changes->len &&
      !AreTimesComparable(comparison->before->profile, comparison->after->profile))
    g_string_append_printf(text, "%u of %u functions are shown.", changes->len,
                           comparison->changes->len);
  return g_strchomp(g_string_free(text, false));
}

Table *NewSideTable(const Comparison *comparison) {
  Table *table = NewTable();
  AddColumn(table, "side", COLUMN_TEXT);
  AddColumn(table, "by the clock", COLUMN_FIGURE);
  AddColumn(table, "CPU time", COLUMN_FIGURE);
  AddColumn(table, "largest process", COLUMN_FIGURE);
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

void AppendCommandText(GString *out, const char *label, const Profile *profile) {
  const char *command = GetFact(profile, "command");
  if (!g_str_equal(label, command) || profile->warnings->len > 0)
    AppendParagraph(out, "%s: %s", label, command);
  AppendWarningText(out, profile, NULL);
}

void AppendTextComparison(GString *out, const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  g_autofree char *verdict = DescribeVerdict(comparison);
  g_autofree char *scope = DescribeScope(comparison);
  if (comparison->pairing == NULL) {
    g_autofree char *old = g_strconcat("Before: ", comparison->before_title, NULL);
    g_autofree char *new = g_strconcat("After: ", comparison->after_title, NULL);
    AppendRunLine(out, old, before);
    AppendWarningText(out, before, NULL);
    AppendRunLine(out, new, after);
    AppendWarningText(out, after, before);
  } else {
    for (size_t side = 0; side < 2; side++) {
      const Profile *profile = side == 0 ? before : after;
      const char *name = GetFact(profile, "name");
      g_autofree char *label =
          g_strconcat(side == 0 ? "Before" : "After",
                      g_str_equal(name, GetFact(profile, "command")) ? NULL : ", ", name, NULL);
      AppendCommandText(out, label, profile);
    }
  }
  g_string_append_c(out, '\n');
  AppendParagraph(out, "%s %s", verdict, scope);
  if (comparison->pairing != NULL) {
    g_autoptr(Table) sides = NewSideTable(comparison);
    g_string_append_c(out, '\n');
    AppendTextTable(out, sides, comparison->colour);
  }
  if (comparison->changes->len == 0 && comparison->pairing != NULL)
    AppendParagraph(out, TOO_FEW_SAMPLES);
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
  AppendParagraph(out, "%s", legend);
}
