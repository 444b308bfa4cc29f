#include "benchmarks/course/gradebook.h"

#include <csv.h>
#include <math.h>

#include "benchmarks/course/texts.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define MARKS "^(\\d+(?:[.,]\\d{1,2}|[.,]\\d{4,})?|[\\d.]+[eE]\\+?\\d)$"
#define CANVAS_ID "^(\\d+)(?:[.,]0+)?$"
#define MOODLE_ID "^[^\\d,;\\t]+(\\d+)$"

enum { MOST_GRADEBOOK_BYTES = 64 << 20 };

typedef struct {
  char *text;
  size_t end; // in the file; the next cell starts one byte later
} Cell;

typedef struct {
  GArray *rows;
  bool is_in_row;
  size_t at;
} Parse;

static void ClearCell(void *cell) {
  g_free(((Cell *)cell)->text);
}

static void ClearRow(void *row) {
  g_array_unref(((GradebookRow *)row)->cells);
  g_free(((GradebookRow *)row)->id);
}

static GradebookRow *RowAt(const Gradebook *book, guint at) {
  return &g_array_index(book->rows, GradebookRow, at);
}

static const char *TextAt(const GradebookRow *row, guint column) {
  return column < row->cells->len ? g_array_index(row->cells, Cell, column).text : "";
}

static void AddCell(void *text, size_t length, void *data) {
  Parse *parse = data;
  if (!parse->is_in_row) {
    GradebookRow row = {NEW_GARRAY(Cell), .score = -1};
    g_array_set_clear_func(row.cells, ClearCell);
    g_array_append_val(parse->rows, row);
  }
  parse->is_in_row = true;
  g_autofree char *valid = g_utf8_make_valid(length > 0 ? text : "", (gssize)length);
  Cell cell = {g_strstrip(g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC)), parse->at};
  g_array_append_val(g_array_index(parse->rows, GradebookRow, parse->rows->len - 1).cells, cell);
}

static void EndRow(G_GNUC_UNUSED int ending, void *data) {
  ((Parse *)data)->is_in_row = false;
}

// The parser gets one byte at a time, so that it is known where each cell ends.
static bool ParseRows(Gradebook *book) {
  g_array_set_size(book->rows, 0);
  struct csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, (unsigned char)book->delimiter);
  Parse parse = {book->rows, .at = MarkBytes(book->bytes)};
  while (parse.at < book->bytes->len &&
         csv_parse(&parser, book->bytes->str + parse.at, 1, AddCell, EndRow, &parse) == 1)
    parse.at++;
  bool is_whole = parse.at == book->bytes->len && csv_fini(&parser, AddCell, EndRow, &parse) == 0;
  csv_free(&parser);
  return is_whole;
}

// The first cell that matches, or else the row's length.
static guint FindCell(const GradebookRow *row, const char *pattern) {
  guint at = 0;
  while (at < row->cells->len &&
         !g_regex_match_simple(pattern, TextAt(row, at), G_REGEX_CASELESS, 0))
    at++;
  return at;
}

static bool HasCell(const GradebookRow *row, const char *pattern) {
  return FindCell(row, pattern) < row->cells->len;
}

// Moodle's titles are in the user's language, so its header is known by the row below it.
static bool FindHeader(Gradebook *book) {
  for (book->header = 0; book->header < book->rows->len; book->header++)
    if (HasCell(RowAt(book, book->header), "^(SIS Login ID|Identifier)$"))
      return RowAt(book, book->header)->cells->len > 1;
  for (book->header = 0; book->header + 1 < book->rows->len; book->header++) {
    const GradebookRow *next = RowAt(book, book->header + 1);
    if (next->cells->len > 3 && g_regex_match_simple(MOODLE_ID, TextAt(next, 0), 0, 0))
      return true;
  }
  return false;
}

static bool ReadFullMarks(Gradebook *book, const char *text, GError **error) {
  g_autofree char *number = Capture(MARKS, text);
  book->has_decimal_comma = strchr(text, ',') != NULL;
  book->full_marks = number != NULL ? g_ascii_strtod(g_strdelimit(number, ",", '.'), NULL) : 0;
  return book->full_marks > 0 ||
         SetError(error, "the column '%s' is out of '%s', which is no number of points",
                  TextAt(RowAt(book, book->header), book->column), text);
}

static bool ReadCanvas(Gradebook *book, GError **error) {
  const GradebookRow *header = RowAt(book, book->header);
  guint id = FindCell(header, "^ID$");
  guint login = FindCell(header, "^SIS Login ID$");
  const char *possible = "";
  for (guint at = book->header + 1; at < book->rows->len; at++) {
    GradebookRow *row = RowAt(book, at);
    row->id = Capture(CANVAS_ID, TextAt(row, id));
    row->login = *TextAt(row, login) != '\0' ? TextAt(row, login) : NULL;
    if (row->id == NULL && *TextAt(row, id) == '\0' &&
        (*TextAt(row, 0) != '\0' || HasCell(row, "^Points Possible$")) && *possible == '\0') {
      possible = TextAt(row, book->column);
      row->score = book->column == header->cells->len ? FULL_SCORE : -1;
    } else if (row->id == NULL && *TextAt(row, id) != '\0') {
      return SetError(error, "row %u: '%s' is no ID", at + 1, TextAt(row, id));
    }
    if (row->cells->len > header->cells->len)
      return SetError(error, "row %u has more cells than the header", at + 1);
  }
  if (id == header->cells->len)
    return SetError(error, "it has no column 'ID'");
  return book->column == header->cells->len || ReadFullMarks(book, possible, error);
}

// In any language, the last column of marks such as 100.00 is the maximum, behind the grade.
static bool ReadMoodle(Gradebook *book, bool is_chosen, GError **error) {
  const GradebookRow *header = RowAt(book, book->header);
  guint id = HasCell(header, "^Identifier$") ? FindCell(header, "^Identifier$") : 0;
  guint login = FindCell(header, "^Username$");
  const GradebookRow *first = NULL;
  for (guint at = book->header + 1; at < book->rows->len; at++) {
    GradebookRow *row = RowAt(book, at);
    row->id = Capture(MOODLE_ID, TextAt(row, id));
    guint column = login < header->cells->len ? login : FindCell(row, "^\\S+@\\S+$");
    row->login = *TextAt(row, column) != '\0' ? TextAt(row, column) : NULL;
    first = first == NULL && row->id != NULL ? row : first;
  }
  guint maximum = FindCell(header, "^Maximum Grade$");
  for (guint at = 2;
       first != NULL && !HasCell(header, "^Maximum Grade$") && at < header->cells->len; at++)
    maximum = g_regex_match_simple("^\\d+[.,]\\d\\d$", TextAt(first, at), 0, 0) ? at : maximum;
  if (!is_chosen)
    book->column = HasCell(header, "^Grade$") ? FindCell(header, "^Grade$") : maximum - 1;
  if (book->column == header->cells->len ||
      (is_chosen && book->column == FindCell(header, "^Maximum Grade$")))
    return SetError(error, "it has no column '%s' for grades", book->title);
  if (!HasCell(header, "^Maximum Grade$") && is_chosen)
    maximum = book->column + 1;
  if (first == NULL || maximum >= header->cells->len)
    return SetError(error, "found no maximum grade in points. A scale will not do; and for titles "
                           "in another language, try --column");
  return ReadFullMarks(book, TextAt(first, maximum), error);
}

bool ReadGradebook(const char *path, const char *lab, const char *column, Gradebook *book,
                   GError **error) {
  *book = (Gradebook){ReadInput(path, MOST_GRADEBOOK_BYTES, error), NEW_GARRAY(GradebookRow),
                      .title = column != NULL ? column : lab, .full_marks = FULL_SCORE};
  g_array_set_clear_func(book->rows, ClearRow);
  if (book->bytes == NULL)
    return false;
  bool is_known = false;
  for (const char *delimiter = ",;\t"; *delimiter != '\0' && !is_known; delimiter++) {
    book->delimiter = *delimiter;
    is_known = strlen(book->bytes->str) == book->bytes->len && ParseRows(book) && FindHeader(book);
  }
  if (!is_known)
    return SetError(error,
                    "%s: is neither Canvas's gradebook, with a column 'SIS Login ID', nor "
                    "Moodle's grading worksheet, as CSV in UTF-8",
                    path);

  // Canvas puts a number behind an assignment's title.
  const GradebookRow *header = RowAt(book, book->header);
  g_autofree char *valid = g_utf8_make_valid(book->title, -1);
  g_autofree char *title = g_regex_escape_string(valid, -1);
  g_autofree char *pattern = g_strdup_printf("^%s( \\(\\d+\\))?$", title);
  book->column = FindCell(header, pattern);
  for (guint at = book->column + 1; at < header->cells->len; at++)
    if (g_regex_match_simple(pattern, TextAt(header, at), G_REGEX_CASELESS, 0))
      return SetError(error, "%s: two columns are called '%s'; give the whole title with --column",
                      path, book->title);
  bool is_read = HasCell(header, "^SIS Login ID$") ? ReadCanvas(book, error)
                                                   : ReadMoodle(book, column != NULL, error);
  if (is_read && book->column == 0)
    is_read = SetError(error, "the first column cannot take the scores");
  if (is_read && book->column == header->cells->len)
    g_printerr("The column '%s' is new. To fill one that exists, give --column.\n", book->title);
  if (!is_read)
    g_prefix_error(error, "%s: ", path);
  return is_read;
}

GradebookRow *FindRow(const Gradebook *book, const Student *student) {
  GradebookRow *found = NULL;
  FOR_EACH (GradebookRow, row, book->rows) {
    if (row->id == NULL ||
        (student->id != NULL ? !g_str_equal(row->id, student->id)
                             : row->login == NULL || !IsLoginOf(student->name, row->login)))
      continue;
    if (found != NULL)
      return NULL;
    found = row;
  }
  return found;
}

void SetScore(const Gradebook *book, const Student *student, int score) {
  GradebookRow *row = FindRow(book, student);
  const char *old = TextAt(row, book->column);
  bool is_word = g_regex_match_simple("^\\pL", old, 0, 0);
  row->score = is_word ? -1 : score;
  if (*old != '\0')
    g_printerr("%s: the gradebook's '%s' %s.\n", student->name, old,
               is_word ? "stays" : "is replaced");
}

static void AppendCell(GString *out, const Gradebook *book, const char *text) {
  g_autofree char *quoted = g_malloc0(2 * strlen(text) + 3);
  csv_write(quoted, 2 * strlen(text) + 2, text, strlen(text));
  g_string_append(out, strchr(text, book->delimiter) || strchr(text, '"') ? quoted : text);
}

void AppendGradebook(GString *out, const Gradebook *book) {
  bool is_new = book->column == RowAt(book, book->header)->cells->len;
  size_t copied = 0;
  for (guint at = book->header; at < book->rows->len; at++) {
    const GradebookRow *row = RowAt(book, at);
    if (row->score < 0 && !is_new)
      continue;
    const Cell *cells = &g_array_index(row->cells, Cell, 0);
    guint before = MIN(book->column, row->cells->len);
    size_t start = cells[before - 1].end;
    g_string_append_len(out, book->bytes->str + copied, (gssize)(start - copied));
    for (guint column = before; column <= book->column; column++)
      g_string_append_c(out, book->delimiter);
    char marks[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(marks, sizeof marks, "%.10g",
                    round(row->score * book->full_marks) / FULL_SCORE);
    g_strdelimit(marks, ".", book->has_decimal_comma ? ',' : '.');
    AppendCell(out, book, at == book->header ? book->title : row->score < 0 ? "" : marks);
    copied = book->column < row->cells->len ? cells[book->column].end : start;
  }
  g_string_append(out, book->bytes->str + copied);
}

void ClearGradebook(Gradebook *book) {
  if (book->bytes != NULL)
    g_string_free(book->bytes, true);
  g_clear_pointer(&book->rows, g_array_unref);
}
