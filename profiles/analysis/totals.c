// Sums call paths into functions, functions into modules, and allocations into types.
#include "profiles/analysis/totals.h"

#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/order.h"
#include "profiles/support/arrays.h"

// With fewer samples, even a share of a half is uncertain by a tenth of itself.
enum { FEW_SAMPLES = 100 };

double ShareOf(const Profile *profile, double seconds) {
  return profile->total_seconds > 0 ? seconds / profile->total_seconds : NAN;
}

double TimeACall(double seconds, uint64_t calls) {
  return seconds > 0 && calls > 0 && calls != UNKNOWN_COUNT ? seconds / (double)calls : NAN;
}

bool IsMostlyHookCost(const Row *row) {
  return row->hook_seconds > row->self_seconds;
}

void WarnOfFewSamples(Profile *profile) {
  if (profile->samples < FEW_SAMPLES)
    AddWarning(profile, "too few samples to trust the times (%u); profile a longer run, or several",
               (unsigned)profile->samples);
}

static Row *RowAt(GArray *rows, uint32_t id) {
  return &g_array_index(rows, Row, id);
}

static Row NewRow(uint32_t id, const char *name, const char *module) {
  return (Row){.id = id,
               .name = name,
               .symbol = name,
               .module = module,
               .calls = UNKNOWN_COUNT,
               .self_seconds = NAN,
               .total_seconds = NAN,
               .system_seconds = NAN,
               .blocked_seconds = NAN};
}

static Row *AddRow(GArray *rows, const char *name, const char *module) {
  Row row = NewRow(rows->len, name, module);
  g_array_append_val(rows, row);
  return RowAt(rows, row.id);
}

// The row that `ids` knows by `key`, which is added if it is new.
static Row *InternRow(GArray *rows, GHashTable *ids, const char *key, const char *name,
                      const char *module) {
  gpointer id = NULL;
  if (g_hash_table_lookup_extended(ids, key, NULL, &id))
    return RowAt(rows, GPOINTER_TO_UINT(id));
  g_hash_table_insert(ids, g_strdup(key), GUINT_TO_POINTER(rows->len));
  return AddRow(rows, name, module);
}

static GHashTable *NewRowIds(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void AddFunctionsAndModules(Totals *totals) {
  g_autoptr(GHashTable) module_ids = NewRowIds();
  g_autoptr(GHashTable) twin_counts = NewRowIds();
  g_autoptr(GHashTable) function_ids = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (Function, function, totals->profile->functions) {
    const char *name = function->module != NULL ? function->module : UNKNOWN_MODULE;
    Row *module = InternRow(totals->modules, module_ids, name, name, function->module);
    Row *row = AddRow(totals->functions, function->name, function->module);
    row->module_id = module->module_id = module->id;
    row->symbol = function->symbol;
    row->total_seconds = function->estimated_total_seconds;

    gpointer namesake = NULL;
    if (g_hash_table_lookup_extended(function_ids, function->name, NULL, &namesake)) {
      row->has_namesake = true;
      RowAt(totals->functions, GPOINTER_TO_UINT(namesake))->has_namesake = true;
    }
    g_hash_table_insert(function_ids, function->name, GUINT_TO_POINTER(row->id));

    char *place = g_strdup_printf("%u %s", row->module_id, row->name);
    row->twins = GPOINTER_TO_UINT(g_hash_table_lookup(twin_counts, place));
    g_hash_table_insert(twin_counts, place, GUINT_TO_POINTER(row->twins + 1));
  }
}

static void AddPathToRow(Row *row, const CallPath *path, bool has_times) {
  row->calls = AddCounts(row->calls, path->calls);
  row->errors = AddCounts(row->errors, path->errors);
  row->collisions = AddCounts(row->collisions, path->collisions);
  if (has_times) {
    row->self_seconds = AddTimes(row->self_seconds, path->self_seconds);
    row->system_seconds = AddTimes(row->system_seconds, path->system_seconds);
    row->blocked_seconds = AddTimes(row->blocked_seconds, path->blocked_seconds);
    row->waiting_seconds += path->waiting_seconds;
    row->hook_seconds = AddTimes(row->hook_seconds, path->hook_seconds);
  }
}

static void SumPaths(Totals *totals) {
  bool has_times = !isnan(totals->profile->total_seconds);
  FOR_EACH (CallPath, path, totals->profile->paths) {
    Row *function = RowAt(totals->functions, path->function);
    AddPathToRow(function, path, has_times);
    AddPathToRow(RowAt(totals->modules, function->module_id), path, has_times);
  }
}

Row SumRun(const Profile *profile) {
  Row run = NewRow(0, "", NULL);
  FOR_EACH (CallPath, path, profile->paths)
    AddPathToRow(&run, path, !isnan(profile->total_seconds));
  return run;
}

static void SetTotalTimes(const Profile *profile, GArray *rows, const uint32_t *row_of_path) {
  g_autofree double *seconds = SumTimeOnStack(profile, row_of_path, rows->len);
  FOR_EACH (Row, row, rows)
    row->total_seconds = seconds[row->id];
}

static void SumStacks(Totals *totals) {
  const Profile *profile = totals->profile;
  g_autofree uint32_t *functions = NEW_ZEROED(uint32_t, profile->paths->len);
  g_autofree uint32_t *modules = NEW_ZEROED(uint32_t, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    functions[id] = PathAt(profile, id)->function;
    modules[id] = RowAt(totals->functions, functions[id])->module_id;
  }
  SetTotalTimes(profile, totals->functions, functions);
  SetTotalTimes(profile, totals->modules, modules);
}

static void AddAllocationToRow(Row *row, const Allocation *allocation) {
  row->allocations = AddCounts(row->allocations, allocation->objects);
  row->bytes = AddCounts(row->bytes, allocation->bytes);
}

static void SumAllocations(Totals *totals) {
  g_autoptr(GHashTable) type_ids = NewRowIds();
  g_autoptr(GHashTable) module_type_ids = NewRowIds();
  FOR_EACH (Allocation, allocation, totals->profile->allocations) {
    const char *type = allocation->type;
    Row *function = RowAt(totals->functions, PathAt(totals->profile, allocation->path)->function);
    g_autofree char *key = g_strdup_printf("%u %s", function->module_id, type);
    Row *in_module = InternRow(totals->module_types, module_type_ids, key, type, function->module);
    in_module->module_id = function->module_id;
    AddAllocationToRow(function, allocation);
    AddAllocationToRow(RowAt(totals->modules, function->module_id), allocation);
    AddAllocationToRow(InternRow(totals->types, type_ids, type, type, NULL), allocation);
    AddAllocationToRow(in_module, allocation);
  }
}

static int CompareHeat(const void *left_row, const void *right_row) {
  const Row *left = left_row;
  const Row *right = right_row;
  int order = LargerTimeFirst(left->self_seconds, right->self_seconds);
  if (order == 0)
    order = LargerCountFirst(left->calls, right->calls);
  return order != 0 ? order : strcmp(left->name, right->name);
}

static void MarkHotFunctions(Totals *totals) {
  g_autoptr(GArray) by_heat = g_array_copy(totals->functions);
  g_array_sort(by_heat, CompareHeat);
  double share = 0;
  FOR_EACH (Row, row, by_heat) {
    double own_share = ShareOf(totals->profile, row->self_seconds);
    if (!(own_share > 0) || share >= HOT_SHARE - ROUNDING_ALLOWANCE)
      break;
    RowAt(totals->functions, row->id)->is_hot = true;
    share += own_share;
  }
}

Totals *SumProfile(const Profile *profile) {
  Totals *totals = g_new(Totals, 1);
  *totals = (Totals){profile, NEW_GARRAY(Row), NEW_GARRAY(Row), NEW_GARRAY(Row), NEW_GARRAY(Row)};
  AddFunctionsAndModules(totals);
  SumPaths(totals);
  if (profile->has_stacks && !isnan(profile->total_seconds))
    SumStacks(totals);
  SumAllocations(totals);
  MarkHotFunctions(totals);
  return totals;
}

void FreeTotals(Totals *totals) {
  if (totals == NULL)
    return;
  g_array_unref(totals->functions);
  g_array_unref(totals->modules);
  g_array_unref(totals->types);
  g_array_unref(totals->module_types);
  g_free(totals);
}

const Row *FindFunction(const Totals *totals, const char *name) {
  const Row *found = NULL;
  FOR_EACH (Row, row, totals->functions)
    if (g_str_equal(row->name, name) && (found == NULL || CompareHeat(row, found) < 0))
      found = row;
  return found;
}

char *FunctionLabel(const Row *function) {
  GString *label = g_string_new(function->name);
  if (function->has_namesake && function->module != NULL)
    g_string_append_printf(label, " (%s)", function->module);
  if (function->twins > 0)
    g_string_append_printf(label, " #%u", function->twins + 1);
  return g_string_free(label, false);
}
