// A table as HTML. page.js sorts it by the data-value of each figure.
#include <math.h>

#include "profiles/report/page.h"
#include "profiles/report/palette.h"
#include "profiles/report/roster.h"
#include "profiles/report/table.h"
#include "profiles/support/arrays.h"

static const char *const tone_classes[] = {
    [TONE_PLAIN] = "plain",   [TONE_HOT] = "hot",     [TONE_GROUP] = "group",
    [TONE_BETTER] = "better", [TONE_WORSE] = "worse",
};

static const char *const kind_classes[] = {
    [COLUMN_TEXT] = "text",     [COLUMN_FUNCTION] = "name",  [COLUMN_ASIDE] = "aside",
    [COLUMN_FIGURE] = "figure", [COLUMN_COUNTER] = "figure", [COLUMN_SHARE] = "figure share",
};

static size_t FunctionColumn(const Table *table) {
  for (size_t column = 0; column < table->columns->len; column++)
    if (ColumnAt(table, column)->kind == COLUMN_FUNCTION)
      return column;
  return 0;
}

static void AppendCell(GString *out, const Cell *cell, ColumnKind kind, const char *label) {
  AppendHtml(out, "<td class=\"%s\"", kind_classes[kind]);
  if (!isnan(cell->value))
    AppendHtml(out, " data-value=\"%.15g\"", fmin(cell->value, G_MAXFLOAT));
  if (kind == COLUMN_SHARE && cell->value > 0)
    AppendHtml(out, " style=\"--share:%.3f\"", fmin(cell->value, 1));
  if (kind == COLUMN_FUNCTION)
    AppendHtml(out, " style=\"--swatch:%s\"", ColourOf(cell->text).fill);
  AppendHtml(out, ">%s</td>", kind == COLUMN_FUNCTION ? label : cell->text);
}

void AppendSelectableTable(GString *out, const Table *table, const Roster *roster) {
  g_auto(GStrv) labels = LabelColumn(table, FunctionColumn(table), PAGE_LABEL_WIDTH);
  g_autofree bool *is_empty = NEW_ZEROED(bool, table->columns->len);
  AppendHtml(out, "<div class=\"scroller\"><table class=\"%s\">\n<thead><tr>",
             table->keeps_order ? "ordered" : "sortable");
  for (size_t column = 0; column < table->columns->len; column++) {
    is_empty[column] = IsColumnEmpty(table, column);
    if (!is_empty[column])
      AppendHtml(out, "<th scope=\"col\" class=\"%s\"><button>%s</button></th>",
                 kind_classes[ColumnAt(table, column)->kind], ColumnAt(table, column)->heading);
  }
  g_string_append(out, "</tr></thead>\n<tbody>\n");
  for (size_t row = 0; row < CountRows(table); row++) {
    const char *name = CellAt(table, row, FunctionColumn(table))->text;
    const Entry *entry = roster != NULL ? g_hash_table_lookup(roster->by_name, name) : NULL;
    AppendHtml(out, "<tr class=\"%s\"", tone_classes[CellAt(table, row, 0)->tone]);
    if (entry != NULL)
      AppendHtml(out, " data-function=\"%u\"", entry->number);
    else if (!g_str_equal(name, labels[row]))
      AppendHtml(out, " title=\"%s\"", name);
    g_string_append_c(out, '>');
    for (size_t column = 0; column < table->columns->len; column++)
      if (!is_empty[column])
        AppendCell(out, CellAt(table, row, column), ColumnAt(table, column)->kind,
                   entry != NULL ? entry->label : labels[row]);
    g_string_append(out, "</tr>\n");
  }
  g_string_append(out, "</tbody></table></div>\n");
}

void AppendHtmlTable(GString *out, const Table *table) {
  AppendSelectableTable(out, table, NULL);
}
