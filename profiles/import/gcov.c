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
} Tally;

struct Coverage {
  GStringChunk *strings;
  GArray *tallies;
};

Coverage *NewCoverage(void) {
  Coverage *coverage = g_new(Coverage, 1);
  *coverage = (Coverage){g_string_chunk_new(4096), NEW_ARRAY(Tally)};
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

// gcov derives most counts from others, and one can come out below zero after longjmp or fork.
static bool AddTally(Coverage *coverage, const char *path, int64_t line, const char *function,
                     int64_t count) {
  if (!path || line < 0 || line > UINT32_MAX)
    return false;
  Tally tally = {path, (uint32_t)line,
                 function ? g_string_chunk_insert_const(coverage->strings, function) : NULL,
                 (uint64_t)MAX(count, 0)};
  if (line > 0)
    g_array_append_val(coverage->tallies, tally);
  return true;
}

static bool AddJsonFile(Coverage *coverage, json_t *file, const char *folder) {
  const char *name;
  json_t *functions;
  json_t *lines;
  if (json_unpack(file, "{s:s, s:o, s:o}", "file", &name, "functions", &functions, "lines", &lines))
    return false;
  const char *path = InternSourcePath(coverage, folder, name);

  size_t index;
  json_t *row;
  json_int_t line;
  json_int_t count;
  json_array_foreach (functions, index, row)
    if (json_unpack(row, "{s:s, s:I, s:I}", "demangled_name", &name, "start_line", &line,
                    "execution_count", &count) ||
        !AddTally(coverage, path, line, name, count))
      return false;
  json_array_foreach (lines, index, row)
    if (json_unpack(row, "{s:I, s:I}", "line_number", &line, "count", &count) ||
        !AddTally(coverage, path, line, NULL, count))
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
         AddTally(coverage, path, line, fields[2], (int64_t)count);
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
  GArray *sums = NEW_ARRAY(Tally);
  FOR_EACH (Tally, tally, coverage->tallies) {
    Tally *last = sums->len > 0 ? &g_array_index(sums, Tally, sums->len - 1) : NULL;
    if (last && CompareTallies(last, tally) == 0)
      last->count += tally->count;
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

void FillProfileFromCoverage(Profile *profile, const Coverage *coverage) {
  g_autoptr(GArray) sums = SumTallies(coverage);
  const char *path = NULL;
  SourceFile *source = NULL;
  FunctionId function = NO_FUNCTION;
  FOR_EACH (Tally, tally, sums) {
    if (!source || tally->path != path) {
      path = tally->path;
      source = AddSourceWithText(profile, path);
      function = NO_FUNCTION;
    }
    if (tally->function) {
      function = AddCalledFunction(profile, tally);
    } else {
      LineCount line = {tally->line, tally->count, function};
      g_array_append_val(source->lines, line);
    }
  }
}
