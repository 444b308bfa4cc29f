// A table that can be shown on a terminal or in a page. Add the columns, then the cells row by row.
#ifndef PROFILES_REPORT_TABLE_H
#define PROFILES_REPORT_TABLE_H

#include "profiles/analysis/totals.h"

typedef enum {
  COLUMN_TEXT,     // left-aligned; shortened if the terminal needs it
  COLUMN_FUNCTION, // the same, with the function's colour in a page; at most one in a table
  COLUMN_ASIDE,    // text that a crowded terminal does without, and that is hidden if all empty
  COLUMN_FIGURE,   // right-aligned; hidden if none is known
  COLUMN_COUNTER,  // the same, and hidden if all are zero
  COLUMN_SHARE,    // a figure from 0 to 1, with a bar
} ColumnKind;

// Stands before a time that is mostly the error of the hooks.
#define ROUGH_MARK "~"

// In a page, a row of TONE_GROUP sums up others, and stays below them however they are sorted.
typedef enum { TONE_PLAIN, TONE_HOT, TONE_GROUP, TONE_BETTER, TONE_WORSE } Tone;

typedef struct {
  char *heading;
  ColumnKind kind;
} Column;

typedef struct {
  char *text;
  double value;  // what a figure sorts by; NAN if unknown
  Tone tone;     // of its row, if this is the row's first cell
  size_t indent; // how much of the text stands before a function's name, and is never shortened
} Cell;

typedef struct {
  GArray *columns;  // Column
  GArray *cells;    // Cell, row by row
  bool keeps_order; // a page does not let the reader sort its rows
} Table;

Table *NewTable(void);
void FreeTable(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, FreeTable)

void AddColumn(Table *table, const char *heading, ColumnKind kind);

void AddTextCell(Table *table, const char *text);           // copies `text`; NULL is empty
void AddFigureCell(Table *table, double value, char *text); // takes `text`, as from FormatGain
void AddNameCell(Table *table, const char *indent, const Row *function);
void AddTimeCell(Table *table, double time, const char *unit);
void AddRoughTimeCell(Table *table, double time, const char *unit, bool is_rough);
void AddCountCell(Table *table, uint64_t count);
void AddBytesCell(Table *table, uint64_t bytes);
void AddShareCell(Table *table, double fraction);

// Applies to the row of the last cell.
void SetRowTone(Table *table, Tone tone);

size_t CountRows(const Table *table);
Cell *CellAt(const Table *table, size_t row, size_t column);
Column *ColumnAt(const Table *table, size_t column);
bool HoldsFigures(const Column *column);
bool IsColumnEmpty(const Table *table, size_t column);

// Each row's text in a column, in at most `width` columns. No two functions get the same label.
GStrv LabelColumn(const Table *table, size_t column, size_t width);

// No line is wider than TERMINAL_WIDTH. See profiles/report/terminal.h for `colour`.
void AppendTextTable(GString *out, const Table *table, bool colour);

// Sortable by column.
void AppendHtmlTable(GString *out, const Table *table);

struct Roster;

// The same, with the roster's labels, and rows that select their functions.
void AppendSelectableTable(GString *out, const Table *table, const struct Roster *roster);

#endif
