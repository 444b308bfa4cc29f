// The two formats of line counts, and their sum.
#include "profiles/import/gcov.h"

#include "profiles/import/source_path.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

enum { MAX_SOURCE_BYTES = 16 * 1024 * 1024 };

// How often a line ran or, with a name, how often the function that starts there was called.
typedef struct {
  const char *path; // interned, like the name, so that equal strings are equal pointers
  uint32_t line;
  const char *function;
  uint64_t count;
  const char *owner; // of a line: the function that it is in, if gcov says
} Tally;

struct Coverage {
  GStringChunk *strings;
  GArray *tallies;
};

Coverage *NewCoverage(void) {
  Coverage *coverage = g_new(Coverage, 1);
  *coverage = (Coverage){g_string_chunk_new(4096), NEW_GARRAY(Tally)};
  return coverage;
}

void FreeCoverage(Coverage *coverage) {
  g_string_chunk_free(coverage->strings);
  g_array_unref(coverage->tallies);
  g_free(coverage);
}

static const char *InternSourcePath(Coverage *coverage, const char *folder, const char *name) {
  g_autofree char *path = ShortSourcePath(folder, name);
  return g_string_chunk_insert_const(coverage->strings, path);
}

static const char *InternName(Coverage *coverage, const char *name) {
  return name ? g_string_chunk_insert_const(coverage->strings, name) : NULL;
}

// gcov derives most counts from others, and one can come out below zero after longjmp or fork.
static bool AddTally(Coverage *coverage, const char *path, int64_t line, const char *function,
                     int64_t count, const char *owner) {
  if (!path || line < 0 || line > UINT32_MAX)
    return false;
  Tally tally = {path, (uint32_t)line, InternName(coverage, function), (uint64_t)MAX(count, 0),
                 InternName(coverage, owner)};
  if (line > 0)
    g_array_append_val(coverage->tallies, tally);
  return true;
}

// `functions` leads from a mangled name to the place of its tally.
static bool AddJsonLine(Coverage *coverage, const char *path, json_t *row, GHashTable *functions) {
  json_int_t line;
  json_int_t count;
  const char *symbol = "";
  if (json_unpack(row, "{s:I, s:I, s?s}", "line_number", &line, "count", &count, "function_name",
                  &symbol))
    return false;
  gpointer place;
  if (!g_hash_table_lookup_extended(functions, symbol, NULL, &place))
    return AddTally(coverage, path, line, NULL, count, NULL);

  // gcov takes each computed goto for a call. It shows in more calls than the first line has runs,
  // and that count too may be of jumps.
  Tally *function = &g_array_index(coverage->tallies, Tally, GPOINTER_TO_UINT(place));
  if (line == function->line && count > 0 && function->count > (uint64_t)count)
    function->count = UNKNOWN_COUNT;
  return AddTally(coverage, path, line, NULL, count, function->function);
}

static bool AddJsonFile(Coverage *coverage, json_t *file, const char *folder) {
  const char *name;
  json_t *functions;
  json_t *lines;
  if (json_unpack(file, "{s:s, s:o, s:o}", "file", &name, "functions", &functions, "lines", &lines))
    return false;
  const char *path = InternSourcePath(coverage, folder, name);

  g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
  size_t index;
  json_t *row;
  json_array_foreach (functions, index, row) {
    const char *symbol = NULL;
    json_int_t line;
    json_int_t count;
    if (json_unpack(row, "{s:s, s:I, s:I, s?s}", "demangled_name", &name, "start_line", &line,
                    "execution_count", &count, "name", &symbol) ||
        !AddTally(coverage, path, line, name, count, NULL))
      return false;
    if (symbol && line > 0)
      g_hash_table_insert(places, (char *)symbol, GUINT_TO_POINTER(coverage->tallies->len - 1));
  }
  json_array_foreach (lines, index, row)
    if (!AddJsonLine(coverage, path, row, places))
      return false;
  return true;
}

bool AddGcovJson(Coverage *coverage, const char *text, GError **error) {
  json_error_t failure;
  json_auto_t *root = json_loads(text, 0, &failure);
  if (!root)
    return SetError(error, "gcov's output is not JSON: %s", failure.text);
  const char *folder = json_string_value(json_object_get(root, "current_working_directory"));
  json_t *files = json_object_get(root, "files");
  bool is_valid = json_is_array(files);
  for (size_t i = 0; is_valid && i < json_array_size(files); i++)
    is_valid = AddJsonFile(coverage, json_array_get(files, i), folder);
  return is_valid || SetError(error, "gcov's output lacks a file's name, functions or lines");
}

static const char *FindSource(Coverage *coverage, const char *start, const char *name) {
  g_autofree char *folder = g_canonicalize_filename(start, NULL);
  while (strlen(folder) > 1) {
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return InternSourcePath(coverage, folder, name);
    *strrchr(folder, '/') = '\0';
  }
  return InternSourcePath(coverage, NULL, name);
}

// "LINE,COUNT", and then ",NAME" for a function.
static bool AddRow(Coverage *coverage, const char *path, const char *row, guint field_count) {
  g_auto(GStrv) fields = g_strsplit(row, ",", (int)field_count);
  gint64 line;
  guint64 count;
  return g_strv_length(fields) == field_count &&
         g_ascii_string_to_signed(fields[0], 10, 0, UINT32_MAX, &line, NULL) &&
         g_ascii_string_to_unsigned(fields[1], 10, 0, UINT64_MAX, &count, NULL) &&
         AddTally(coverage, path, line, fields[2], (int64_t)count, NULL);
}

bool AddGcovRows(Coverage *coverage, const char *text, const char *folder, GError **error) {
  g_auto(GStrv) rows = g_strsplit_set(text, "\n", -1);
  const char *path = NULL;
  for (char **row = rows; *row; row++) {
    bool is_valid = true;
    if (g_str_has_prefix(*row, "file:"))
      path = FindSource(coverage, folder, *row + strlen("file:"));
    else if (g_str_has_prefix(*row, "function:"))
      is_valid = AddRow(coverage, path, *row + strlen("function:"), 3);
    else if (g_str_has_prefix(*row, "lcount:"))
      is_valid = AddRow(coverage, path, *row + strlen("lcount:"), 2);
    if (!is_valid)
      return SetError(error, "line %td of llvm-cov's output is damaged", row - rows + 1);
  }
  return true;
}

// By file and line, and a function before its first line.
static int CompareTallies(const void *left_element, const void *right_element) {
  const Tally *left = left_element;
  const Tally *right = right_element;
  if (left->path != right->path)
    return strcmp(left->path, right->path);
  if (left->line != right->line)
    return left->line < right->line ? -1 : 1;
  return g_strcmp0(right->function, left->function);
}

static GArray *SumTallies(const Coverage *coverage) {
  g_array_sort(coverage->tallies, CompareTallies);
  GArray *sums = NEW_GARRAY(Tally);
  FOR_EACH (Tally, tally, coverage->tallies) {
    Tally *last = sums->len > 0 ? &g_array_index(sums, Tally, sums->len - 1) : NULL;
    if (last && CompareTallies(last, tally) == 0)
      last->count = MAX(last->count, tally->count) == UNKNOWN_COUNT ? UNKNOWN_COUNT
                                                                    : last->count + tally->count;
    else
      g_array_append_val(sums, *tally);
  }
  return sums;
}

static SourceFile *AddSourceWithText(Profile *profile, const char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) text = ReadInput(path, MAX_SOURCE_BYTES, &error);
  if (!text)
    AddWarning(profile, "a source is left out: %s", error->message);
  return AddSource(profile, path, text ? text->str : NULL);
}

static FunctionId AddCalledFunction(Profile *profile, const Tally *tally) {
  FunctionId function = AddFunction(profile, tally->function, tally->path, tally->line);
  CallPath *path = PathAt(profile, InternPath(profile, NO_PATH, function));
  path->calls = tally->count;
  path->self_seconds = NAN;
  path->errors = path->collisions = UNKNOWN_COUNT;
  return function;
}

// llvm-cov does not say which function a line is in. It is then the last that started above it. A
// lambda or a local class's method, whose name starts with _ZZ, is passed over: its end is unknown,
// and its lines are in the outer function too.
void FillProfileFromCoverage(Profile *profile, const Coverage *coverage) {
  g_autoptr(GArray) sums = SumTallies(coverage);
  g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL); // by name, in this file
  const char *path = NULL;
  SourceFile *source = NULL;
  FunctionId latest = NO_FUNCTION;
  FOR_EACH (Tally, tally, sums) {
    if (!source || tally->path != path) {
      path = tally->path;
      source = AddSourceWithText(profile, path);
      latest = NO_FUNCTION;
      g_hash_table_remove_all(functions);
    }
    if (tally->function) {
      FunctionId function = AddCalledFunction(profile, tally);
      g_hash_table_insert(functions, (char *)tally->function, GUINT_TO_POINTER(function));
      latest = g_str_has_prefix(tally->function, "_ZZ") ? latest : function;
    } else {
      gpointer owner;
      bool is_known = g_hash_table_lookup_extended(functions, tally->owner, NULL, &owner);
      LineCount line = {tally->line, tally->count, is_known ? GPOINTER_TO_UINT(owner) : latest};
      g_array_append_val(source->lines, line);
    }
  }
}
