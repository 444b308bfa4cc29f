// Sorting, filtering and grouping of rows.
#include "profiles/analysis/view.h"

#include "profiles/analysis/order.h"
#include "profiles/support/arrays.h"

// A table that a key says nothing about keeps its usual order: time for functions, and allocations
// for types.
const SortKey sort_keys[SORT_KEY_COUNT] = {
    {"time", BY_TIME, BY_TIME, BY_ALLOCATIONS},
    {"calls", BY_CALLS, BY_CALLS, BY_ALLOCATIONS},
    {"function", BY_NAME, BY_NAME, BY_ALLOCATIONS},
    {"errors", BY_ERRORS, BY_ERRORS, BY_ALLOCATIONS},
    {"collisions", BY_COLLISIONS, BY_COLLISIONS, BY_ALLOCATIONS},
    {"allocations", BY_ALLOCATIONS, BY_ALLOCATIONS, BY_ALLOCATIONS},
    {"type", BY_NAME, BY_TIME, BY_NAME},
    {"count", BY_CALLS, BY_CALLS, BY_ALLOCATIONS},
    {"name", BY_NAME, BY_NAME, BY_NAME},
    {"total", BY_TOTAL, BY_TOTAL, BY_ALLOCATIONS},
};

static int CompareFigures(const Row *left, const Row *right, Ordering ordering) {
  switch (ordering) {
  case BY_TOTAL:
    if (LargerTimeFirst(left->total_seconds, right->total_seconds) != 0)
      return LargerTimeFirst(left->total_seconds, right->total_seconds);
    G_GNUC_FALLTHROUGH;
  case BY_TIME:
    if (LargerTimeFirst(left->self_seconds, right->self_seconds) != 0)
      return LargerTimeFirst(left->self_seconds, right->self_seconds);
    G_GNUC_FALLTHROUGH; // sampled times often tie
  case BY_CALLS:
    if (left->calls == UNKNOWN_COUNT && right->calls == UNKNOWN_COUNT)
      return LargerTimeFirst(left->self_seconds, right->self_seconds);
    return LargerCountFirst(left->calls, right->calls);
  case BY_ERRORS:
    return LargerCountFirst(left->errors, right->errors);
  case BY_COLLISIONS:
    return LargerCountFirst(left->collisions, right->collisions);
  case BY_ALLOCATIONS:
    return LargerCountFirst(left->allocations, right->allocations);
  case BY_NAME:
    break;
  }
  return 0;
}

// GLib's sort is stable, which leaves the last ties in the order of their ids.
static int CompareRows(const void *left_row, const void *right_row, void *ordering) {
  const Row *left = left_row;
  const Row *right = right_row;
  int order = CompareFigures(left, right, *(Ordering *)ordering);
  if (order == 0)
    order = strcmp(left->name, right->name);
  return order != 0 ? order : g_strcmp0(left->module, right->module);
}

static GArray *PickRows(GArray *rows, Ordering ordering, const Selection *selection) {
  GArray *picked = NEW_GARRAY(Row);
  FOR_EACH (Row, row, rows)
    if (selection->filter == NULL || strstr(row->name, selection->filter) != NULL ||
        strstr(row->symbol, selection->filter) != NULL)
      g_array_append_val(picked, *row);
  g_array_sort_with_data(picked, CompareRows, &ordering);
  if (selection->top > 0 && picked->len > selection->top)
    g_array_set_size(picked, (guint)selection->top);
  return picked;
}

static GArray *PickModules(const View *view) {
  g_autofree bool *is_used = NEW_ZEROED(bool, view->totals->modules->len);
  FOR_EACH (Row, function, view->functions)
    is_used[function->module_id] = true;
  if (view->selection.by_module)
    FOR_EACH (Row, type, view->types)
      is_used[type->module_id] = true;

  GArray *modules = NEW_GARRAY(Row);
  FOR_EACH (Row, module, view->totals->modules)
    if (is_used[module->id])
      g_array_append_val(modules, *module);
  Ordering ordering = view->selection.key->modules;
  g_array_sort_with_data(modules, CompareRows, &ordering);
  return modules;
}

static int CompareModuleRanks(const void *left, const void *right, void *module_ranks) {
  const uint32_t *ranks = module_ranks;
  return LargerCountFirst(ranks[((const Row *)right)->module_id],
                          ranks[((const Row *)left)->module_id]);
}

static void GroupByModule(View *view) {
  g_autofree uint32_t *ranks = NEW_ZEROED(uint32_t, view->totals->modules->len);
  for (uint32_t rank = 0; rank < view->modules->len; rank++)
    ranks[g_array_index(view->modules, Row, rank).id] = rank;
  g_array_sort_with_data(view->functions, CompareModuleRanks, ranks);
  g_array_sort_with_data(view->types, CompareModuleRanks, ranks);
}

View *SelectRows(const Totals *totals, Selection selection) {
  if (selection.key == NULL)
    selection.key = &sort_keys[0];
  View *view = g_new(View, 1);
  *view = (View){.totals = totals, .selection = selection};
  view->functions = PickRows(totals->functions, selection.key->functions, &selection);
  view->types = PickRows(selection.by_module ? totals->module_types : totals->types,
                         selection.key->types, &selection);
  view->modules = PickModules(view);
  if (selection.by_module)
    GroupByModule(view);
  return view;
}

void FreeView(View *view) {
  g_array_unref(view->modules);
  g_array_unref(view->functions);
  g_array_unref(view->types);
  g_free(view);
}

bool *ListShownFunctions(const View *view) {
  bool *is_shown = NEW_ZEROED(bool, view->totals->functions->len);
  FOR_EACH (Row, function, view->functions)
    is_shown[function->id] = true;
  return is_shown;
}
