// Lists sources from the text that the profile holds, so that the counts stay beside their lines
// after the files have been edited.
#include "profiles/report/annotation.h"

#include "profiles/analysis/order.h"
#include "profiles/analysis/totals.h"
#include "profiles/report/table.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/json.h"
#include "profiles/support/text.h"

enum { TAB_WIDTH = 8, BAR_WIDTH = 4, NUMBER_WIDTH = 5 };

// A line that runs at least this fraction as often as the hottest one is coloured.
#define HOT_FRACTION 0.5

// Either path may be the longer: the profile's is as the compiler saw it, the user's is from here.
static bool NamesSource(const char *name, const char *path) {
  g_autofree char *typed = g_canonicalize_filename(name, "/");
  g_autofree char *recorded = g_canonicalize_filename(path, "/");
  return g_str_has_suffix(recorded, typed) || g_str_has_suffix(typed, recorded);
}

GPtrArray *ChooseSources(const Profile *profile, const char *name, GError **error) {
  if (profile->sources->len == 0) {
    SetError(error,
             "this %s profile has no line counts; build with 'atpos-prof cc --mode lines' and run "
             "with 'atpos-prof record --mode lines'",
             profile->mode);
    return NULL;
  }
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  g_autoptr(GString) choices = g_string_new(NULL);
  FOR_EACH (SourceFile, source, profile->sources) {
    if (name == NULL || NamesSource(name, source->path))
      g_ptr_array_add(sources, source);
    g_string_append_printf(choices, "\n  %s", source->path);
  }
  if (sources->len > 0)
    return g_steal_pointer(&sources);
  SetError(error, "no source '%s' in this profile; choose from:%s", name, choices->str);
  return NULL;
}

typedef struct {
  const SourceFile *source;
  uint32_t number;
  uint64_t count; // UNKNOWN_COUNT for a line with no code
  FunctionId function;
  char *text;
} Line;

static char *ExpandTabs(const char *text, size_t length) {
  g_autoptr(GString) expanded = g_string_new(NULL);
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '\t')
      AppendSpaces(expanded, TAB_WIDTH - expanded->len % TAB_WIDTH);
    else
      g_string_append_c(expanded, text[i]);
  }
  return g_strchomp(PrintableText(expanded->str));
}

static void AddCount(Line *line, const LineCount *count) {
  line->count = AddCounts(line->count, count->count);
  line->function = count->function;
}

// Every line of the text, and then any counted lines that lie beyond it.
static void AddLines(GArray *lines, const SourceFile *source) {
  guint first = lines->len;
  uint32_t number = 0;
  for (const char *at = source->text; at != NULL && *at != '\0';) {
    size_t length = strcspn(at, "\n");
    Line line = {source, ++number, UNKNOWN_COUNT, NO_FUNCTION, ExpandTabs(at, length)};
    g_array_append_val(lines, line);
    at += length + (at[length] == '\n');
  }
  FOR_EACH (LineCount, count, source->lines) {
    if (count->line >= 1 && count->line <= number) {
      AddCount(&g_array_index(lines, Line, first + count->line - 1), count);
    } else {
      Line line = {source, count->line, count->count, count->function, g_strdup("")};
      g_array_append_val(lines, line);
    }
  }
}

static void ClearLine(void *line) {
  g_free(((Line *)line)->text);
}

static GArray *ListLines(const Annotation *annotation) {
  GArray *lines = NEW_GARRAY(Line);
  g_array_set_clear_func(lines, ClearLine);
  for (guint i = 0; i < annotation->sources->len; i++)
    AddLines(lines, annotation->sources->pdata[i]);
  return lines;
}

static int CompareCounts(const void *left, const void *right) {
  return LargerCountFirst(((const Line *)left)->count, ((const Line *)right)->count);
}

// These borrow their text from `lines`.
static GArray *FindHottest(GArray *lines, size_t top) {
  GArray *hottest = NEW_GARRAY(Line);
  FOR_EACH (Line, line, lines)
    if (line->count != UNKNOWN_COUNT && line->count > 0)
      g_array_append_val(hottest, *line);
  g_array_sort(hottest, CompareCounts);
  return g_array_set_size(hottest, (guint)MIN(hottest->len, top));
}

static const char *FunctionOf(const Annotation *annotation, const Line *line) {
  return line->function != NO_FUNCTION ? FunctionAt(annotation->profile, line->function)->name
                                       : NULL;
}

static void AppendListing(GString *out, GArray *lines, uint64_t most, bool colour) {
  g_autofree char *widest = FormatCount(most);
  const SourceFile *source = NULL;
  FOR_EACH (Line, line, lines) {
    if (line->source != source) {
      g_autofree char *path = ShortenText(line->source->path, TERMINAL_WIDTH);
      g_string_append(out, source != NULL ? "\n" : "");
      AppendStyled(out, path, STYLE_BOLD, colour);
      g_string_append(out, line->source->text != NULL ? "\n" : "\n(its text was not recorded)\n");
      source = line->source;
    }
    bool has_code = line->count != UNKNOWN_COUNT;
    double fraction = has_code ? (double)line->count / (double)most : 0;
    g_autofree char *count = has_code ? FormatCount(line->count) : g_strdup("");
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "%*s ", (int)strlen(widest), count);
    AppendBar(row, fraction, BAR_WIDTH);
    g_string_append_printf(row, " %*u  ", NUMBER_WIDTH, line->number);
    g_autofree char *text = ShortenText(line->text, TERMINAL_WIDTH - TextWidth(row->str));
    AppendStyled(out, g_strchomp(g_string_append(row, text)->str),
                 fraction >= HOT_FRACTION ? STYLE_YELLOW : NULL, colour);
    g_string_append_c(out, '\n');
  }
}

static Table *NewHottestTable(const Annotation *annotation, GArray *hottest) {
  Table *table = NewTable();
  AddColumn(table, "runs", COLUMN_FIGURE);
  AddColumn(table, "line", COLUMN_TEXT);
  AddColumn(table, "function", COLUMN_ASIDE);
  AddColumn(table, "source", COLUMN_TEXT);
  FOR_EACH (Line, line, hottest) {
    g_autofree char *file = g_path_get_basename(line->source->path);
    g_autofree char *place = g_strdup_printf("%s:%u", file, line->number);
    AddCountCell(table, line->count);
    AddTextCell(table, place);
    AddTextCell(table, FunctionOf(annotation, line));
    AddTextCell(table, line->text + strspn(line->text, " "));
  }
  return table;
}

void AppendTextAnnotation(GString *out, const Annotation *annotation) {
  g_autoptr(GArray) lines = ListLines(annotation);
  g_autoptr(GArray) hottest = FindHottest(lines, annotation->top);
  AppendListing(out, lines, hottest->len > 0 ? g_array_index(hottest, Line, 0).count : 1,
                annotation->colour);

  // Last, where a terminal leaves it in view.
  g_autoptr(Table) table = NewHottestTable(annotation, hottest);
  g_string_append_c(out, '\n');
  AppendStyled(out, "Hottest lines (measured counts)", STYLE_BOLD, annotation->colour);
  g_string_append_c(out, '\n');
  AppendTextTable(out, table, annotation->colour);
}

static json_t *JsonLines(const Annotation *annotation, GArray *lines) {
  json_t *rows = json_array();
  FOR_EACH (Line, line, lines)
    json_array_append_new(
        rows, json_pack("{so sI so so so}", "file", JsonText(line->source->path), "line",
                        (json_int_t)line->number, "count", JsonCount(line->count), "function",
                        JsonText(FunctionOf(annotation, line)), "text", JsonText(line->text)));
  return rows;
}

void AppendJsonAnnotation(GString *out, const Annotation *annotation) {
  g_autoptr(GArray) lines = ListLines(annotation);
  g_autoptr(GArray) hottest = FindHottest(lines, annotation->top);
  AppendJson(out,
             json_pack("{so so}", "hottest", JsonLines(annotation, hottest), "lines",
                       JsonLines(annotation, lines)),
             JSON_INDENT(2));
  g_string_append_c(out, '\n');
}
