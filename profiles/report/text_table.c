// Lays a table out in the width of a terminal. Figures are never cut; everything else gives way, in
// the order that FitToTerminal lists.
#include "profiles/report/table.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"
#include "profiles/support/names.h"
#include "profiles/support/text.h"

enum {
  WIDE_GAP = 2,
  LONG_BAR = 10,
  SHORT_BAR = 5,
  READABLE_NAME = 36,
  SHORT_NAME = 26,
  SHORT_ASIDE = 16,
  SHORTEST_NAME = 8,
};

typedef struct {
  const Table *table;
  size_t *widths; // of each column's text; 0 hides it
  size_t bar;
  size_t gap;
} Layout;

static const char *const tone_styles[] = {
    [TONE_PLAIN] = NULL,        [TONE_HOT] = STYLE_YELLOW,   [TONE_GROUP] = STYLE_BOLD,
    [TONE_BETTER] = STYLE_BLUE, [TONE_WORSE] = STYLE_YELLOW,
};

static size_t BarWidth(const Layout *layout, size_t column) {
  return ColumnAt(layout->table, column)->kind == COLUMN_SHARE ? layout->bar : 0;
}

static bool Fits(const Layout *layout) {
  size_t width = 0;
  for (size_t column = 0; column < layout->table->columns->len; column++) {
    size_t bar = BarWidth(layout, column);
    if (layout->widths[column] > 0)
      width += (width > 0 ? layout->gap : 0) + layout->widths[column] + bar + (bar > 0);
  }
  return width <= TERMINAL_WIDTH;
}

// Takes from the widest text column until the table fits or all are at their least.
static void NarrowText(Layout *layout, size_t least_name, size_t least_aside) {
  while (!Fits(layout)) {
    size_t *widest = NULL;
    for (size_t i = 0; i < layout->table->columns->len; i++) {
      const Column *column = ColumnAt(layout->table, i);
      size_t least = column->kind == COLUMN_ASIDE ? least_aside : least_name;
      if (!HoldsFigures(column) && layout->widths[i] > least &&
          (widest == NULL || layout->widths[i] > *widest))
        widest = &layout->widths[i];
    }
    if (widest == NULL)
      return;
    --*widest;
  }
}

static void HideAsides(Layout *layout) {
  for (size_t column = layout->table->columns->len; column-- > 0 && !Fits(layout);)
    if (ColumnAt(layout->table, column)->kind == COLUMN_ASIDE)
      layout->widths[column] = 0;
}

static Layout FitToTerminal(const Table *table, size_t *widths) {
  static const struct {
    size_t bar;
    size_t gap;
    bool keeps_asides;
    size_t least_name;
  } attempts[] = {
      {LONG_BAR, WIDE_GAP, true, READABLE_NAME},  {SHORT_BAR, WIDE_GAP, true, SHORT_NAME},
      {LONG_BAR, WIDE_GAP, false, READABLE_NAME}, {SHORT_BAR, WIDE_GAP, false, SHORT_NAME},
      {0, WIDE_GAP, false, SHORT_NAME},           {0, 1, false, SHORTEST_NAME},
  };
  g_autofree size_t *natural = g_memdup2(widths, table->columns->len * sizeof *widths);
  Layout layout;
  for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
    memcpy(widths, natural, table->columns->len * sizeof *widths);
    layout = (Layout){table, widths, attempts[i].bar, attempts[i].gap};
    if (!attempts[i].keeps_asides)
      HideAsides(&layout);
    NarrowText(&layout, TERMINAL_WIDTH, SHORT_ASIDE);
    NarrowText(&layout, attempts[i].least_name, SHORT_ASIDE);
    if (Fits(&layout))
      break;
  }
  return layout;
}

static void AppendCell(GString *line, const Layout *layout, size_t column, const Cell *cell,
                       const char *label) {
  ColumnKind kind = ColumnAt(layout->table, column)->kind;
  g_autofree char *text = (kind == COLUMN_ASIDE ? ShortenName : ShortenText)(
      kind == COLUMN_FUNCTION && label != NULL ? label : cell->text, layout->widths[column]);
  size_t padding = layout->widths[column] - TextWidth(text);
  bool is_figure = HoldsFigures(ColumnAt(layout->table, column));
  AppendSpaces(line, (line->len > 0 ? layout->gap : 0) + (is_figure ? padding : 0));
  g_string_append(line, text);
  AppendSpaces(line, is_figure ? 0 : padding);
  if (BarWidth(layout, column) > 0) {
    g_string_append_c(line, ' ');
    AppendBar(line, cell->value, layout->bar);
  }
}

// `label` stands for the row's function, if it has one.
static void AppendLine(GString *out, const Layout *layout, const Cell *cells, const char *label,
                       const char *style, bool colour) {
  g_autoptr(GString) line = g_string_new(NULL);
  for (size_t column = 0; column < layout->table->columns->len; column++)
    if (layout->widths[column] > 0)
      AppendCell(line, layout, column, &cells[column], label);
  AppendStyled(out, g_strchomp(line->str), style, colour);
  g_string_append_c(out, '\n');
}

void AppendTextTable(GString *out, const Table *table, bool colour) {
  g_autofree size_t *widths = NEW_ZEROED(size_t, table->columns->len);
  g_autofree Cell *headings = NEW_ZEROED(Cell, table->columns->len);
  for (size_t column = 0; column < table->columns->len; column++) {
    headings[column].text = ColumnAt(table, column)->heading;
    if (IsColumnEmpty(table, column))
      continue;
    size_t width = TextWidth(headings[column].text);
    for (size_t row = 0; row < CountRows(table); row++)
      width = MAX(width, TextWidth(CellAt(table, row, column)->text));
    widths[column] = MIN(width, TERMINAL_WIDTH);
  }

  Layout layout = FitToTerminal(table, widths);
  g_auto(GStrv) labels = NULL;
  for (size_t column = 0; column < table->columns->len && labels == NULL; column++)
    if (ColumnAt(table, column)->kind == COLUMN_FUNCTION)
      labels = LabelColumn(table, column, widths[column]);
  AppendLine(out, &layout, headings, NULL, STYLE_FAINT, colour);
  for (size_t row = 0; row < CountRows(table); row++)
    AppendLine(out, &layout, CellAt(table, row, 0), labels != NULL ? labels[row] : NULL,
               tone_styles[CellAt(table, row, 0)->tone], colour);
}
