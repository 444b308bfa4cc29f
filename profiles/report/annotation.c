// A listing with a figure in its margin, and then a table of the hottest lines.
#include "profiles/report/annotation.h"

#include <math.h>

#include "profiles/report/listing.h"
#include "profiles/report/profile_tables.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/json.h"
#include "profiles/support/names.h"
#include "profiles/support/text.h"

enum { BAR_WIDTH = 4, NUMBER_WIDTH = 5, SHARE_WIDTH = 6, MAX_INDENT = 12 };

// A line with at least this fraction of the hottest one's heat is coloured.
#define HOT_FRACTION 0.5

// Start-up code and the like always leave a little time without a line.
#define LEAST_LINELESS_SHARE 0.05

static const SourceFile *SourceOf(const LineView *view, const LineRow *line) {
  return &g_array_index(view->profile->sources, SourceFile, line->source);
}

static const Function *FunctionOf(const LineView *view, const LineRow *line) {
  return line->function != NO_FUNCTION ? FunctionAt(view->profile, line->function) : NULL;
}

// Everything left of the line's number.
static void AppendMargin(GString *row, const LineView *view, const LineRow *line,
                         const LineRow *hottest) {
  if (view->is_timed) {
    g_autofree char *total = FormatShare(ShareOf(view->profile, line->total_seconds));
    g_autofree char *share = FormatShare(ShareOf(view->profile, line->heat));
    g_string_append_printf(row, "%*s %*s ", SHARE_WIDTH, line->total_seconds > 0 ? total : "",
                           SHARE_WIDTH, line->heat > 0 ? share : "");
  } else {
    g_autofree char *widest = FormatCount(hottest->count);
    g_autofree char *count = FormatCount(line->count);
    g_string_append_printf(row, "%*s ", (int)strlen(widest),
                           line->count != UNKNOWN_COUNT ? count : "");
  }
  AppendBar(row, line->heat / hottest->heat, BAR_WIDTH);
}

static void AppendSourceHeading(GString *out, const Annotation *annotation, const LineRow *line) {
  const SourceFile *source = SourceOf(annotation->view, line);
  g_autofree char *path = ShortenText(source->path, TERMINAL_WIDTH);
  g_string_append(out, out->len > 0 ? "\n" : "");
  AppendStyled(out, path, STYLE_BOLD, annotation->colour);
  g_string_append(out, source->text != NULL ? "\n" : "\n(its text was not recorded)\n");
  if (annotation->view->is_timed)
    AppendStyled(out, " total  share       line\n", STYLE_FAINT, annotation->colour);
}

// How much of their indentation the listed lines of one source give up, to leave room for the code.
typedef struct {
  size_t common;  // all have this much, and lose it
  size_t divisor; // of the rest
} Outdent;

static Outdent ChooseOutdent(const LineRow *first, const LineRow *end, SourceTexts *texts) {
  size_t least = SIZE_MAX;
  size_t most = 0;
  for (const LineRow *line = first; line < end && line->source == first->source; line++) {
    const char *text = TextOfLine(texts, line);
    least = *text != '\0' ? MIN(least, strspn(text, " ")) : least;
    most = MAX(most, strspn(text, " "));
  }
  Outdent outdent = {MIN(least, most), 1};
  while ((most - outdent.common) / outdent.divisor > MAX_INDENT)
    outdent.divisor *= 2;
  return outdent;
}

static void AppendCode(GString *row, const char *text, Outdent outdent) {
  size_t indent = strspn(text, " ");
  AppendSpaces(row, (indent - MIN(indent, outdent.common)) / outdent.divisor);
  size_t room = TERMINAL_WIDTH - MIN(TextWidth(row->str), TERMINAL_WIDTH);
  g_autofree char *code = ShortenText(text + indent, room);
  g_string_append(row, code);
}

static void AppendListing(GString *out, const Annotation *annotation, SourceTexts *texts) {
  const LineView *view = annotation->view;
  const LineRow *hottest = view->hottest->len > 0 ? &g_array_index(view->hottest, LineRow, 0)
                                                  : &(LineRow){.count = 1, .heat = INFINITY};
  g_autoptr(GArray) lines = ListLines(view, annotation->top);
  const LineRow *last = NULL;
  Outdent outdent = {0, 1};
  FOR_EACH (LineRow, line, lines) {
    g_autoptr(GString) row = g_string_new(NULL);
    AppendMargin(row, view, line, hottest);
    if (last == NULL || last->source != line->source) {
      AppendSourceHeading(out, annotation, line);
      outdent = ChooseOutdent(line, &g_array_index(lines, LineRow, lines->len), texts);
    } else if (line->number > last->number + 1 && SourceOf(view, line)->text != NULL) {
      g_string_append_printf(out, "%*s...\n", (int)TextWidth(row->str) + NUMBER_WIDTH - 2, "");
    }
    last = line;
    g_string_append_printf(row, " %*u  ", NUMBER_WIDTH, line->number);
    AppendCode(row, TextOfLine(texts, line), outdent);
    AppendStyled(out, g_strchomp(row->str),
                 line->heat >= HOT_FRACTION * hottest->heat ? STYLE_YELLOW : NULL,
                 annotation->colour);
    g_string_append_c(out, '\n');
  }
}

static Table *NewHottestTable(const Annotation *annotation, SourceTexts *texts) {
  const LineView *view = annotation->view;
  Table *table = NewTable();
  AddColumn(table, view->is_timed ? "share" : "runs", COLUMN_FIGURE);
  AddColumn(table, "self", COLUMN_FIGURE);
  AddColumn(table, "system", COLUMN_FIGURE);
  bool shows_system = HasMuchSystemTime(view->profile);
  AddColumn(table, "line", COLUMN_TEXT);
  AddColumn(table, "function", COLUMN_ASIDE);
  AddColumn(table, "source", COLUMN_TEXT);
  for (guint i = 0; i < MIN(view->hottest->len, annotation->top); i++) {
    const LineRow *line = &g_array_index(view->hottest, LineRow, i);
    g_autofree char *file = g_path_get_basename(SourceOf(view, line)->path);
    g_autofree char *place = g_strdup_printf("%s:%u", file, line->number);
    const Function *function = FunctionOf(view, line);
    g_autofree char *name = function != NULL ? BareName(function->name) : NULL;
    const char *text = TextOfLine(texts, line);
    if (view->is_timed)
      AddShareCell(table, ShareOf(view->profile, line->heat));
    else
      AddCountCell(table, line->count);
    AddShareCell(table, ShareOf(view->profile, line->self_seconds));
    AddShareCell(table, shows_system ? ShareOf(view->profile, line->system_seconds) : NAN);
    AddTextCell(table, place);
    AddTextCell(table, name);
    AddTextCell(table, text + strspn(text, " "));
  }
  return table;
}

static void AppendMissingLines(GString *out, const Profile *profile) {
  double own = 0;
  double self = 0;
  FOR_EACH (LineTime, time, profile->line_times) {
    own += time->own_seconds;
    self += time->self_seconds;
  }
  double lineless = 1 - ShareOf(profile, fmax(own, self));
  g_autofree char *share = FormatShare(lineless);
  if (lineless >= LEAST_LINELESS_SHARE)
    AppendParagraph(out, "%s of the time has no line: it is in code without debug information.",
                    share);

  bool has_text = false;
  FOR_EACH (SourceFile, source, profile->sources)
    has_text |= source->text != NULL;
  if (!has_text && g_str_equal(profile->mode, "sample"))
    AppendParagraph(out, "No source was found, or --no-source left it out. These may all be "
                         "libraries' lines. To see your own, " HOW_TO_BUILD_WITH_LINES
                         ", and leave the sources in place.");
}

static void AppendLegend(GString *out, const Annotation *annotation) {
  const LineView *view = annotation->view;
  AppendParagraph(out,
                  "share: time in the line, and in the library code that it calls or inlines. "
                  "self: without that code. total: with everything that it calls.%s",
                  HasMuchSystemTime(view->profile)
                      ? " system: the part of share that the kernel spent on the line's behalf."
                      : "");
  double left_out = 0;
  for (size_t i = annotation->top; i < view->hottest->len; i++)
    left_out += g_array_index(view->hottest, LineRow, i).heat;
  g_autofree char *rest = FormatShare(ShareOf(view->profile, left_out));
  if (left_out > 0)
    AppendParagraph(out, "%zu of %u lines are ranked; the others take %s. --top N shows more.",
                    annotation->top, view->hottest->len, rest);
  AppendMissingLines(out, view->profile);
}

void AppendTextAnnotation(GString *out, const Annotation *annotation) {
  const LineView *view = annotation->view;
  g_autoptr(SourceTexts) texts = NewSourceTexts(view->profile);
  if (view->is_timed)
    AppendRunText(out, annotation->title, view->profile);
  AppendListing(out, annotation, texts);

  // Last, where a terminal leaves it in view.
  g_autoptr(Table) table = NewHottestTable(annotation, texts);
  g_string_append_c(out, '\n');
  AppendStyled(out, view->is_timed ? "Hottest lines (sampled)" : "Hottest lines (measured counts)",
               STYLE_BOLD, annotation->colour);
  g_string_append_c(out, '\n');
  AppendTextTable(out, table, annotation->colour);
  if (view->is_timed)
    AppendLegend(out, annotation);
}

static json_t *JsonLines(const LineView *view, GArray *lines, size_t most, SourceTexts *texts) {
  json_t *rows = json_array();
  for (guint i = 0; i < MIN(lines->len, most); i++) {
    const LineRow *line = &g_array_index(lines, LineRow, i);
    const Function *function = FunctionOf(view, line);
    double seconds = view->is_timed ? line->heat : NAN;
    // clang-format off
    json_array_append_new(rows, json_pack("{so sI so so so so so so so so so}",
        "file", JsonText(SourceOf(view, line)->path),
        "line", (json_int_t)line->number,
        "count", JsonCount(line->count),
        "share", JsonNumber(ShareOf(view->profile, seconds)),
        "seconds", JsonNumber(seconds),
        "self_seconds", JsonNumber(line->self_seconds),
        "system_seconds", JsonNumber(line->system_seconds),
        "total_seconds", JsonNumber(line->total_seconds),
        "function", JsonText(function != NULL ? function->symbol : NULL),
        "demangled_function", JsonText(function != NULL ? function->name : NULL),
        "text", JsonText(TextOfLine(texts, line))));
    // clang-format on
  }
  return rows;
}

void AppendJsonAnnotation(GString *out, const Annotation *annotation) {
  const LineView *view = annotation->view;
  g_autoptr(SourceTexts) texts = NewSourceTexts(view->profile);
  g_autoptr(GArray) lines = view->is_timed ? g_array_ref(view->lines) : ListLines(view, SIZE_MAX);
  AppendJsonFile(out, json_pack("{so so so}", "hottest",
                                JsonLines(view, view->hottest, annotation->top, texts), "lines",
                                JsonLines(view, lines, SIZE_MAX, texts), "warnings",
                                JsonTexts(view->profile->warnings)));
}
