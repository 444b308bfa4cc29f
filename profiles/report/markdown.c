// Comparisons as Markdown, for a pull request or a lab report.
#include "profiles/report/ladder.h"
#include "profiles/support/text.h"

// An underscore inside a word means nothing, and names read better without a backslash.
static void AppendText(GString *out, const char *text) {
  g_autofree char *printable = PrintableText(text);
  for (const char *at = printable; *at != '\0'; at++) {
    bool is_in_word = at > printable && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
    if (strchr("\\`*[]|~$#", *at) != NULL || (*at == '_' && !is_in_word))
      g_string_append_c(out, '\\');
    if (strchr("<>&@", *at) != NULL)
      g_string_append_printf(out, "&#%d;", *at);
    else
      g_string_append_c(out, *at);
  }
}

static void AppendWords(GString *out, const char *opening, const char *text) {
  if (*text == '\0')
    return;
  g_string_append(out, opening);
  AppendText(out, text);
  g_string_append(out, "\n");
}

// The first two rows are the headings and their rule.
static void AppendTable(GString *out, Table *table) {
  for (size_t row = 0; row < CountRows(table) + 2; row++) {
    g_string_append_c(out, '|');
    for (size_t column = 0; column < table->columns->len; column++) {
      if (IsColumnEmpty(table, column))
        continue;
      const Column *heading = ColumnAt(table, column);
      g_string_append_c(out, ' ');
      AppendText(out, row == 0   ? heading->heading
                      : row == 1 ? HoldsFigures(heading) ? "--:" : "---"
                                 : CellAt(table, row - 2, column)->text);
      g_string_append(out, " |");
    }
    g_string_append_c(out, '\n');
  }
  FreeTable(table);
}

static void AppendChanges(GString *out, const Comparison *comparison) {
  if (comparison->changes->len == 0)
    return;
  g_autofree char *legend = DescribeChangeTable(comparison);
  g_string_append_c(out, '\n');
  AppendTable(out, NewChangeTable(comparison, FOR_PAGE));
  AppendWords(out, "\n", legend);
}

static void AppendWarnings(GString *out, const char *name, const Profile *profile) {
  for (guint i = 0; i < profile->warnings->len; i++) {
    g_autofree char *text = g_strdup_printf("%s: %s", name, (char *)profile->warnings->pdata[i]);
    AppendWords(out, "\nWarning for ", text);
  }
}

void AppendMarkdownComparison(GString *out, const Comparison *comparison) {
  g_autofree char *verdict = DescribeVerdict(comparison);
  g_autofree char *scope = DescribeScope(comparison);
  g_autofree char *text = g_strdup_printf("%s to %s. %s %s", comparison->before_title,
                                          comparison->after_title, verdict, scope);
  AppendWords(out, "From ", text);
  AppendChanges(out, comparison);
  AppendWarnings(out, comparison->before_title, comparison->before->profile);
  AppendWarnings(out, comparison->after_title, comparison->after->profile);
}

void AppendMarkdownLadder(GString *out, Ladder ladder) {
  g_autofree char *legend = DescribeLadder(ladder);
  AppendTable(out, NewLadderTable(ladder));
  AppendWords(out, "\n", legend);
  if (ladder.count == 1)
    AppendChanges(out, ladder.steps);
  g_auto(GStrv) labels = LabelRungs(ladder);
  for (size_t rung = 0; rung <= ladder.count; rung++)
    AppendWarnings(out, labels[rung], TotalsOfRung(ladder, rung)->profile);
}
