// Filling a table.
#include "profiles/report/table.h"

#include <math.h>

#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/names.h"
#include "profiles/support/text.h"

Table *NewTable(void) {
  Table *table = g_new(Table, 1);
  *table = (Table){NEW_GARRAY(Column), NEW_GARRAY(Cell), false};
  return table;
}

void FreeTable(Table *table) {
  FOR_EACH (Column, column, table->columns)
    g_free(column->heading);
  FOR_EACH (Cell, cell, table->cells)
    g_free(cell->text);
  g_array_unref(table->columns);
  g_array_unref(table->cells);
  g_free(table);
}

void AddColumn(Table *table, const char *heading, ColumnKind kind) {
  Column column = {PrintableText(heading), kind};
  g_array_append_val(table->columns, column);
}

void AddTextCell(Table *table, const char *text) {
  Cell cell = {PrintableText(text != NULL ? text : ""), NAN, TONE_PLAIN, 0};
  cell.indent = strspn(cell.text, " ");
  g_array_append_val(table->cells, cell);
}

void AddNameCell(Table *table, const char *indent, const Row *function) {
  g_autofree char *label = FunctionLabel(function);
  g_autofree char *text = g_strconcat(indent, label, NULL);
  Cell cell = {PrintableText(text), NAN, TONE_PLAIN, strlen(indent)};
  g_array_append_val(table->cells, cell);
}

void AddFigureCell(Table *table, double value, char *text) {
  Cell cell = {PrintableText(text), value, TONE_PLAIN, 0};
  g_array_append_val(table->cells, cell);
  g_free(text);
}

static double CountValue(uint64_t count) {
  return count == UNKNOWN_COUNT ? NAN : (double)count;
}

void AddTimeCell(Table *table, double time, const char *unit) {
  AddFigureCell(table, time, FormatTime(time, unit));
}

void AddRoughTimeCell(Table *table, double time, const char *unit, bool is_rough) {
  g_autofree char *text = FormatTime(time, unit);
  AddFigureCell(table, time, g_strconcat(is_rough && !isnan(time) ? ROUGH_MARK : "", text, NULL));
}

void AddCountCell(Table *table, uint64_t count) {
  AddFigureCell(table, CountValue(count), FormatCount(count));
}

void AddBytesCell(Table *table, uint64_t bytes) {
  AddFigureCell(table, CountValue(bytes), FormatBytes(bytes));
}

void AddShareCell(Table *table, double fraction) {
  AddFigureCell(table, fraction, FormatShare(fraction));
}

void SetRowTone(Table *table, Tone tone) {
  CellAt(table, (table->cells->len - 1) / table->columns->len, 0)->tone = tone;
}

size_t CountRows(const Table *table) {
  return table->cells->len / table->columns->len;
}

Cell *CellAt(const Table *table, size_t row, size_t column) {
  return &g_array_index(table->cells, Cell, row * table->columns->len + column);
}

Column *ColumnAt(const Table *table, size_t column) {
  return &g_array_index(table->columns, Column, column);
}

bool HoldsFigures(const Column *column) {
  return column->kind >= COLUMN_FIGURE;
}

bool IsColumnEmpty(const Table *table, size_t column) {
  ColumnKind kind = ColumnAt(table, column)->kind;
  if (kind == COLUMN_TEXT || kind == COLUMN_FUNCTION)
    return false;
  for (size_t row = 0; row < CountRows(table); row++) {
    const Cell *cell = CellAt(table, row, column);
    bool has_words = cell->text[0] != '\0' && !g_str_equal(cell->text, "-");
    if (has_words && (kind != COLUMN_COUNTER || cell->value != 0))
      return false;
  }
  return true;
}

GStrv LabelColumn(const Table *table, size_t column, size_t width) {
  g_autofree const char **names = NEW_ZEROED(const char *, CountRows(table));
  size_t indent = 0;
  for (size_t row = 0; row < CountRows(table); row++) {
    const Cell *cell = CellAt(table, row, column);
    names[row] = cell->text + cell->indent;
    indent = MAX(indent, cell->indent);
  }
  GStrv labels = LabelNames(names, CountRows(table), width - MIN(indent, width));
  for (size_t row = 0; row < CountRows(table); row++) {
    const Cell *cell = CellAt(table, row, column);
    g_autofree char *label = labels[row];
    labels[row] = TextWidth(cell->text) <= width
                      ? g_strdup(cell->text)
                      : g_strdup_printf("%.*s%s", (int)cell->indent, cell->text, label);
  }
  return labels;
}
