// Building a profile. Every operation takes constant time, on average.
#include "profiles/analysis/profile.h"

#include <math.h>

#include "profiles/analysis/demangle.h"
#include "profiles/support/arrays.h"

typedef struct {
  PathId parent;
  FunctionId function;
} PathKey;

static guint HashPathKey(gconstpointer key) {
  const PathKey *path = key;
  return path->parent * 0x9e3779b1U + path->function;
}

static gboolean PathKeysEqual(gconstpointer left, gconstpointer right) {
  return memcmp(left, right, sizeof(PathKey)) == 0;
}

static char *CopyText(const char *text) {
  return text != NULL ? g_utf8_make_valid(text, -1) : NULL;
}

Profile *NewProfile(const char *mode) {
  Profile *profile = g_new(Profile, 1);
  *profile = (Profile){
      .mode = CopyText(mode),
      .unit = g_strdup("seconds"),
      .total_seconds = NAN,
      .cpu_seconds = NAN,
      .system_seconds = NAN,
      .page_faults = UNKNOWN_COUNT,
      .wall_seconds = NAN,
      .asleep_seconds = NAN,
      .samples = UNKNOWN_COUNT,
      .functions = NEW_GARRAY(Function),
      .paths = NEW_GARRAY(CallPath),
      .allocations = NEW_GARRAY(Allocation),
      .arcs = NEW_GARRAY(Arc),
      .sources = NEW_GARRAY(SourceFile),
      .line_times = NEW_GARRAY(LineTime),
      .runs = NEW_GARRAY(RunTotals),
      .facts = NEW_GARRAY(Fact),
      .warnings = g_ptr_array_new_with_free_func(g_free),
      .function_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .path_ids = g_hash_table_new_full(HashPathKey, PathKeysEqual, g_free, NULL),
      .fact_ids = g_hash_table_new(g_str_hash, g_str_equal),
  };
  return profile;
}

void FreeProfile(Profile *profile) {
  if (profile == NULL)
    return;
  FOR_EACH (Function, function, profile->functions) {
    g_free(function->name);
    g_free(function->symbol);
    g_free(function->module);
    g_free(function->object);
  }
  FOR_EACH (Allocation, allocation, profile->allocations)
    g_free(allocation->type);
  FOR_EACH (SourceFile, source, profile->sources) {
    g_free(source->path);
    g_free(source->text);
    g_array_unref(source->lines);
  }
  FOR_EACH (Fact, fact, profile->facts) {
    g_free(fact->key);
    g_free(fact->value);
  }
  GArray *arrays[] = {profile->functions, profile->paths,   profile->allocations,
                      profile->arcs,      profile->sources, profile->line_times,
                      profile->runs,      profile->facts};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  g_ptr_array_unref(profile->warnings);
  g_hash_table_unref(profile->function_ids);
  g_hash_table_unref(profile->path_ids);
  g_hash_table_unref(profile->fact_ids);
  g_free(profile->mode);
  g_free(profile->unit);
  g_free(profile);
}

FunctionId AddFunction(Profile *profile, const char *symbol, const char *module, uint32_t line) {
  g_autofree char *name = Demangle(symbol);
  Function function = {CopyText(name), CopyText(symbol), CopyText(module), line, NAN, NULL};
  g_array_append_val(profile->functions, function);
  return profile->functions->len - 1;
}

FunctionId CopyFunction(Profile *profile, const Function *function) {
  FunctionId id = AddFunction(profile, function->symbol, function->module, function->line);
  FunctionAt(profile, id)->object = CopyText(function->object);
  return id;
}

FunctionId FunctionOfKey(Profile *profile, const char *key, const Function *function) {
  if (!g_hash_table_contains(profile->function_ids, key))
    g_hash_table_insert(profile->function_ids, g_strdup(key),
                        GUINT_TO_POINTER(CopyFunction(profile, function)));
  return GPOINTER_TO_UINT(g_hash_table_lookup(profile->function_ids, key));
}

PathId InternPath(Profile *profile, PathId parent, FunctionId function) {
  PathKey key = {parent, function};
  gpointer known = NULL;
  if (g_hash_table_lookup_extended(profile->path_ids, &key, NULL, &known))
    return GPOINTER_TO_UINT(known);
  PathId id = profile->paths->len;
  CallPath path = {
      .parent = parent, .function = function, .system_seconds = NAN, .blocked_seconds = NAN};
  g_array_append_val(profile->paths, path);
  g_hash_table_insert(profile->path_ids, g_memdup2(&key, sizeof key), GUINT_TO_POINTER(id));
  return id;
}

void AddAllocation(Profile *profile, PathId path, const char *type, uint64_t objects,
                   uint64_t bytes) {
  Allocation allocation = {path, CopyText(type), objects, bytes};
  g_array_append_val(profile->allocations, allocation);
}

SourceFile *AddSource(Profile *profile, const char *path, const char *text) {
  SourceFile source = {CopyText(path), CopyText(text), NEW_GARRAY(LineCount)};
  g_array_append_val(profile->sources, source);
  return &g_array_index(profile->sources, SourceFile, profile->sources->len - 1);
}

void AddWarning(Profile *profile, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *warning = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(profile->warnings, CopyText(warning));
}

static Fact *FindFact(const Profile *profile, const char *key) {
  gpointer index = NULL;
  if (!g_hash_table_lookup_extended(profile->fact_ids, key, NULL, &index))
    return NULL;
  return &g_array_index(profile->facts, Fact, GPOINTER_TO_UINT(index));
}

void SetFact(Profile *profile, const char *key, const char *value) {
  Fact fact = {CopyText(key), CopyText(value)};
  Fact *known = FindFact(profile, fact.key);
  if (known != NULL) {
    g_free(fact.key);
    g_free(known->value);
    known->value = fact.value;
    return;
  }
  g_hash_table_insert(profile->fact_ids, fact.key, GUINT_TO_POINTER(profile->facts->len));
  g_array_append_val(profile->facts, fact);
}

const char *GetFact(const Profile *profile, const char *key) {
  const Fact *fact = FindFact(profile, key);
  return fact != NULL ? fact->value : NULL;
}

uint64_t AddCounts(uint64_t left, uint64_t right) {
  if (left == UNKNOWN_COUNT || right == UNKNOWN_COUNT)
    return MIN(left, right);
  return MIN(MIN(left, INT64_MAX) + MIN(right, INT64_MAX), INT64_MAX);
}

double AddTimes(double left, double right) {
  if (isnan(left) || isnan(right))
    return isnan(left) ? right : left;
  return left + right;
}

const char *BasisName(Basis basis) {
  static const char *const names[] = {[BASIS_UNKNOWN] = "unknown",
                                      [BASIS_MEASURED] = "measured",
                                      [BASIS_SAMPLED] = "sampled",
                                      [BASIS_ESTIMATED] = "estimated"};
  return names[basis];
}
