// Reads the kit's own format, and trusts nothing in it: a profile that comes out of here has valid
// ids, parents before their children, and times that can be summed.
//
// The first fault is kept in the reader. After it, reads give harmless values and loops stop, so
// that each row's code can be a plain list of its columns.
#include <math.h>

#include "profiles/analysis/profile_file.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/json.h"

// Far above any run, even counted in cycles, and far below where a sum overflows.
#define MAX_TIME 1e24

// Of a total, and in seconds of a row that gprof has printed.
#define ROUNDING 0.01

// In all tables together.
enum { MAX_ROWS = 2 * MAX_PROFILE_PATHS, MAX_VALUES = 6 * MAX_ROWS };

typedef struct {
  Profile *profile;
  GArray *depths;    // uint32_t, by PathId
  const char *table; // the table being read, or NULL
  size_t row;
  GError *error;
} Reader;

typedef enum { REQUIRED, OPTIONAL } Presence;

static void Reject(Reader *reader, const char *field, const char *problem) {
  if (reader->error != NULL)
    return;
  if (reader->table != NULL)
    SetError(&reader->error, "damaged profile: %s[%zu]: %s %s", reader->table, reader->row, field,
             problem);
  else
    SetError(&reader->error, "damaged profile: %s %s", field, problem);
}

static bool IsAbsent(const json_t *value) {
  return value == NULL || json_is_null(value);
}

static const char *ReadText(Reader *reader, const json_t *value, const char *field,
                            Presence presence) {
  if (json_is_string(value))
    return json_string_value(value);
  if (presence == OPTIONAL && IsAbsent(value))
    return NULL;
  Reject(reader, field, "must be a string");
  return "";
}

static double ReadTime(Reader *reader, const json_t *value, const char *field) {
  if (IsAbsent(value))
    return NAN;
  double time = json_number_value(value);
  if (!json_is_number(value) || time < 0 || time > MAX_TIME)
    Reject(reader, field, "must be a time from 0 to " G_STRINGIFY(MAX_TIME) ", or null");
  return fabs(time);
}

// For a time of which an unknown amount is as good as none.
static double ReadTimeOrZero(Reader *reader, const json_t *value, const char *field) {
  return IsAbsent(value) ? 0 : ReadTime(reader, value, field);
}

static uint64_t ReadCount(Reader *reader, const json_t *value, const char *field,
                          Presence presence) {
  if (presence == OPTIONAL && IsAbsent(value))
    return UNKNOWN_COUNT;
  if (json_is_integer(value) && json_integer_value(value) >= 0)
    return (uint64_t)json_integer_value(value);
  Reject(reader, field, "must be a whole number, 0 or more");
  return 0;
}

// An absent id is UINT32_MAX, which is both NO_PATH and NO_FUNCTION.
static uint32_t ReadId(Reader *reader, const json_t *value, const char *field, uint32_t end,
                       Presence presence) {
  uint64_t id = ReadCount(reader, value, field, presence);
  if (id != UNKNOWN_COUNT && id >= end)
    Reject(reader, field, "is out of range");
  return (uint32_t)id;
}

static Basis ReadBasis(Reader *reader, const json_t *root, const char *field) {
  const char *name = ReadText(reader, json_object_get(root, field), field, REQUIRED);
  for (Basis basis = BASIS_UNKNOWN; basis <= BASIS_ESTIMATED; basis++)
    if (g_str_equal(name, BasisName(basis)))
      return basis;
  Reject(reader, field, "must be measured, sampled, estimated or unknown");
  return BASIS_UNKNOWN;
}

static void ReadFunction(Reader *reader, const json_t *row) {
  const char *name = ReadText(reader, json_array_get(row, 0), "name", REQUIRED);
  const char *module = ReadText(reader, json_array_get(row, 1), "module", OPTIONAL);
  uint32_t line = ReadId(reader, json_array_get(row, 2), "line", UINT32_MAX, REQUIRED);
  FunctionId id = AddFunction(reader->profile, name, module, line);
  FunctionAt(reader->profile, id)->estimated_total_seconds =
      ReadTime(reader, json_array_get(row, 3), "estimated_total_seconds");
  FunctionAt(reader->profile, id)->object =
      g_strdup(ReadText(reader, json_array_get(row, 4), "object", OPTIONAL));
}

static void ReadPath(Reader *reader, const json_t *row) {
  Profile *profile = reader->profile;
  PathId id = profile->paths->len;
  CallPath path = {0};
  path.parent = ReadId(reader, json_array_get(row, 0), "parent", id, OPTIONAL);
  path.function =
      ReadId(reader, json_array_get(row, 1), "function", profile->functions->len, REQUIRED);
  path.calls = ReadCount(reader, json_array_get(row, 2), "calls", OPTIONAL);
  path.self_seconds = ReadTime(reader, json_array_get(row, 3), "self_seconds");
  path.blocked_seconds = ReadTime(reader, json_array_get(row, 4), "blocked_seconds");
  path.hook_seconds = ReadTime(reader, json_array_get(row, 5), "hook_seconds");
  path.errors = ReadCount(reader, json_array_get(row, 6), "errors", OPTIONAL);
  path.collisions = ReadCount(reader, json_array_get(row, 7), "collisions", OPTIONAL);
  path.waiting_seconds = ReadTimeOrZero(reader, json_array_get(row, 8), "waiting_seconds");
  path.system_seconds = ReadTime(reader, json_array_get(row, 9), "system_seconds");
  if (reader->error != NULL)
    return;

  uint32_t depth =
      path.parent == NO_PATH ? 1 : g_array_index(reader->depths, uint32_t, path.parent) + 1;
  g_array_append_val(reader->depths, depth);
  if (depth > MAX_PROFILE_DEPTH)
    SetError(&reader->error, "a call path is deeper than the limit of %d", MAX_PROFILE_DEPTH);
  else if (InternPath(profile, path.parent, path.function) != id)
    Reject(reader, "the path", "repeats an earlier one");
  else
    *PathAt(profile, id) = path;
}

static void ReadAllocation(Reader *reader, const json_t *row) {
  PathId path =
      ReadId(reader, json_array_get(row, 0), "path", reader->profile->paths->len, REQUIRED);
  const char *type = ReadText(reader, json_array_get(row, 1), "type", REQUIRED);
  uint64_t objects = ReadCount(reader, json_array_get(row, 2), "objects", OPTIONAL);
  uint64_t bytes = ReadCount(reader, json_array_get(row, 3), "bytes", OPTIONAL);
  AddAllocation(reader->profile, path, type, objects, bytes);
}

static void ReadArc(Reader *reader, const json_t *row) {
  uint32_t function_count = reader->profile->functions->len;
  Arc arc;
  arc.caller = ReadId(reader, json_array_get(row, 0), "caller", function_count, REQUIRED);
  arc.callee = ReadId(reader, json_array_get(row, 1), "callee", function_count, REQUIRED);
  arc.calls = ReadCount(reader, json_array_get(row, 2), "calls", OPTIONAL);
  arc.self_seconds = ReadTime(reader, json_array_get(row, 3), "self_seconds");
  arc.children_seconds = ReadTime(reader, json_array_get(row, 4), "children_seconds");
  g_array_append_val(reader->profile->arcs, arc);
}

static void ReadSource(Reader *reader, const json_t *row) {
  const char *path = ReadText(reader, json_array_get(row, 0), "path", REQUIRED);
  const char *text = ReadText(reader, json_array_get(row, 1), "text", OPTIONAL);
  const json_t *lines = json_array_get(row, 2);
  if (!json_is_array(lines))
    Reject(reader, "lines", "must be an array");
  SourceFile *source = AddSource(reader->profile, path, text);
  LineCount count = {0};
  for (size_t i = 0; i < json_array_size(lines) && reader->error == NULL; i++) {
    const json_t *line = json_array_get(lines, i);
    uint32_t previous = count.line;
    count.line = ReadId(reader, json_array_get(line, 0), "line", UINT32_MAX, REQUIRED);
    count.count = ReadCount(reader, json_array_get(line, 1), "count", REQUIRED);
    count.function = ReadId(reader, json_array_get(line, 2), "function",
                            reader->profile->functions->len, OPTIONAL);
    if (count.line < previous)
      Reject(reader, "lines", "must ascend");
    g_array_append_val(source->lines, count);
  }
}

static void ReadLineTime(Reader *reader, const json_t *row) {
  Profile *profile = reader->profile;
  LineTime time;
  time.path = ReadId(reader, json_array_get(row, 0), "path", profile->paths->len, REQUIRED);
  time.source = ReadId(reader, json_array_get(row, 1), "source", profile->sources->len, REQUIRED);
  time.line = ReadId(reader, json_array_get(row, 2), "line", UINT32_MAX, REQUIRED);
  time.self_seconds = ReadTimeOrZero(reader, json_array_get(row, 3), "self_seconds");
  time.own_seconds = ReadTimeOrZero(reader, json_array_get(row, 4), "own_seconds");
  time.total_seconds = ReadTimeOrZero(reader, json_array_get(row, 5), "total_seconds");
  time.system_seconds = ReadTime(reader, json_array_get(row, 6), "system_seconds");
  g_array_append_val(profile->line_times, time);
}

static void ReadRun(Reader *reader, const json_t *row) {
  if (!json_is_array(row))
    Reject(reader, "the run", "must be an array");
  RunTotals run;
  run.total_seconds = ReadTime(reader, json_array_get(row, 0), "total_seconds");
  run.cpu_seconds = ReadTime(reader, json_array_get(row, 1), "cpu_seconds");
  run.wall_seconds = ReadTime(reader, json_array_get(row, 2), "wall_seconds");
  g_array_append_val(reader->profile->runs, run);
}

static void ReadWarning(Reader *reader, const json_t *row) {
  AddWarning(reader->profile, "%s", ReadText(reader, row, "the warning", REQUIRED));
}

// Each table refers only to those above it.
static const struct {
  const char *name;
  void (*read_row)(Reader *reader, const json_t *row);
  Presence presence;
} tables[] = {
    {"functions", ReadFunction, REQUIRED},
    {"paths", ReadPath, REQUIRED},
    {"allocations", ReadAllocation, OPTIONAL},
    {"arcs", ReadArc, OPTIONAL},
    {"sources", ReadSource, OPTIONAL},
    {"line_times", ReadLineTime, OPTIONAL},
    {"runs", ReadRun, OPTIONAL},
    {"warnings", ReadWarning, OPTIONAL},
};

static void ReadTables(Reader *reader, const json_t *root) {
  for (size_t i = 0; i < G_N_ELEMENTS(tables) && reader->error == NULL; i++) {
    const json_t *rows = json_object_get(root, tables[i].name);
    reader->table = NULL;
    if (!json_is_array(rows) && (tables[i].presence == REQUIRED || !IsAbsent(rows)))
      Reject(reader, tables[i].name, "must be an array");
    if (json_array_size(rows) > MAX_PROFILE_PATHS)
      SetError(&reader->error, "more %s than the limit of %d", tables[i].name, MAX_PROFILE_PATHS);
    reader->table = tables[i].name;
    for (reader->row = 0; reader->row < json_array_size(rows) && reader->error == NULL;
         reader->row++)
      tables[i].read_row(reader, json_array_get(rows, reader->row));
  }
}

static void ReadHeader(Reader *reader, const json_t *root) {
  Profile *profile = NewProfile(ReadText(reader, json_object_get(root, "mode"), "mode", REQUIRED));
  reader->profile = profile;
  g_free(profile->unit);
  profile->unit = g_strdup(ReadText(reader, json_object_get(root, "unit"), "unit", REQUIRED));
  if (!json_is_boolean(json_object_get(root, "has_stacks")))
    Reject(reader, "has_stacks", "must be true or false");
  profile->has_stacks = json_is_true(json_object_get(root, "has_stacks"));
  profile->self_basis = ReadBasis(reader, root, "self_basis");
  profile->total_basis = ReadBasis(reader, root, "total_basis");
  profile->total_seconds =
      ReadTime(reader, json_object_get(root, "total_seconds"), "total_seconds");
  profile->cpu_seconds = ReadTime(reader, json_object_get(root, "cpu_seconds"), "cpu_seconds");
  profile->system_seconds =
      ReadTime(reader, json_object_get(root, "system_seconds"), "system_seconds");
  profile->page_faults =
      ReadCount(reader, json_object_get(root, "page_faults"), "page_faults", OPTIONAL);
  profile->wall_seconds = ReadTime(reader, json_object_get(root, "wall_seconds"), "wall_seconds");
  profile->asleep_seconds =
      ReadTime(reader, json_object_get(root, "asleep_seconds"), "asleep_seconds");
  profile->samples = ReadCount(reader, json_object_get(root, "samples"), "samples", OPTIONAL);
  const json_t *is_distorted = json_object_get(root, "is_distorted");
  if (!json_is_boolean(is_distorted) && !IsAbsent(is_distorted))
    Reject(reader, "is_distorted", "must be true or false");
  profile->is_distorted = json_is_true(is_distorted);

  json_t *facts = json_object_get(root, "facts");
  if (!json_is_object(facts) && !IsAbsent(facts))
    Reject(reader, "facts", "must be an object");
  const char *key;
  json_t *value;
  json_object_foreach (facts, key, value)
    SetFact(profile, key, ReadText(reader, value, "each fact", REQUIRED));
}

// Without stacks the total is gprof's, whose rows are rounded and may have been cut short.
static void WarnOfWrongTotal(Profile *profile) {
  double sum = 0;
  FOR_EACH (CallPath, path, profile->paths)
    sum = AddTimes(sum, path->self_seconds);
  double slack =
      ROUNDING * (profile->total_seconds + (profile->has_stacks ? 0 : profile->paths->len));
  if (sum > profile->total_seconds + slack ||
      (profile->has_stacks && sum < profile->total_seconds - slack))
    AddWarning(
        profile,
        "damaged profile: total_seconds is %g, but its paths add up to %g, so the shares are wrong",
        profile->total_seconds, sum);
}

static bool CheckVersion(const json_t *root, GError **error) {
  const json_t *version = json_object_get(root, "format_version");
  if (version == NULL)
    return SetError(error, "this JSON has no format_version, so it is not a profile; give the file "
                           "that 'atpos-prof record' wrote, not a report of it");
  if (!json_is_integer(version) || json_integer_value(version) < 1)
    return SetError(error, "damaged profile: format_version must be a whole number, 1 or more");
  if (json_integer_value(version) > PROFILE_FORMAT_VERSION)
    return SetError(error,
                    "format_version %lld is newer than this release reads (up to %d); "
                    "use a newer atpos-prof",
                    json_integer_value(version), PROFILE_FORMAT_VERSION);
  return true;
}

// jansson takes a hundred times the size of "{}," to hold it, so count before it allocates.
static bool CheckValueCount(const char *text, size_t size, GError **error) {
  size_t rows = 0;
  size_t values = 0;
  bool is_in_string = false;
  for (size_t at = 0; at < size; at++) {
    is_in_string ^= text[at] == '"';
    if (is_in_string) {
      at += text[at] == '\\';
    } else {
      rows += text[at] == '[' || text[at] == '{';
      values += text[at] == ',';
    }
  }
  if (rows > MAX_ROWS)
    return SetError(error, "more rows than the limit of %d", MAX_ROWS);
  return values <= MAX_VALUES || SetError(error, "more values than the limit of %d", MAX_VALUES);
}

Profile *ParseProfileJson(const char *text, size_t size, GError **error) {
  if (!CheckValueCount(text, size, error))
    return NULL;
  json_error_t syntax = {0};
  json_auto_t *root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &syntax);
  if (root == NULL) {
    // jansson gives no text when an allocation fails.
    if (syntax.text[0] == '\0')
      SetError(error, "not enough memory to read this profile");
    else
      SetError(error, "damaged or truncated profile: line %d: %s", syntax.line, syntax.text);
    return NULL;
  }
  if (!CheckVersion(root, error))
    return NULL;

  g_autoptr(GArray) depths = NEW_GARRAY(uint32_t);
  Reader reader = {.depths = depths};
  ReadHeader(&reader, root);
  ReadTables(&reader, root);
  if (reader.error == NULL) {
    WarnOfWrongTotal(reader.profile);
    return reader.profile;
  }
  FreeProfile(reader.profile);
  g_propagate_error(error, reader.error);
  return NULL;
}
