// Rows of totals as tables. A column that a profile has nothing for hides itself.
#include "profiles/report/profile_tables.h"

#include <math.h>

#include "profiles/analysis/join.h"
#include "profiles/support/arrays.h"

#define HOT_MARK "*"
#define NESTING "  "

// Every run is descheduled now and then. Less than this share of it earns no column.
#define LEAST_BLOCKED_SHARE 0.01

typedef struct {
  Table *table;
  const Profile *profile;
  Medium medium;
  bool shows_system;
  bool shows_blocked;
  bool shows_waiting;
  bool shows_time_a_call;
} Builder;

static Builder StartTimeTable(const View *view, Medium medium, const char *heading,
                              ColumnKind kind) {
  const Profile *profile = view->totals->profile;
  Table *table = NewTable();
  if (medium == FOR_TERMINAL)
    AddColumn(table, "", COLUMN_TEXT);
  AddColumn(table, heading, kind);
  AddColumn(table, "self", COLUMN_FIGURE);
  AddColumn(table, "share", COLUMN_SHARE);
  AddColumn(table, "system", COLUMN_FIGURE);
  AddColumn(table, profile->total_basis == BASIS_ESTIMATED ? "total (estimate)" : "total",
            COLUMN_FIGURE);
  AddColumn(table, "blocked", COLUMN_FIGURE);
  AddColumn(table, "waiting", COLUMN_FIGURE);
  AddColumn(table, "calls", COLUMN_FIGURE);
  AddColumn(table, "self/call", COLUMN_FIGURE);
  AddColumn(table, "total/call", COLUMN_FIGURE);
  AddColumn(table, "errors", COLUMN_COUNTER);
  AddColumn(table, "collisions", COLUMN_COUNTER);
  AddColumn(table, medium == FOR_TERMINAL ? "allocs" : "allocations", COLUMN_COUNTER);
  AddColumn(table, "module", COLUMN_ASIDE);
  Row run = SumRun(profile);
  return (Builder){table,
                   profile,
                   medium,
                   .shows_system = HasMuchSystemTime(profile),
                   .shows_blocked = ShareOf(profile, run.blocked_seconds) >= LEAST_BLOCKED_SHARE,
                   .shows_waiting = ShareOf(profile, run.waiting_seconds) >= LEAST_BLOCKED_SHARE,
                   .shows_time_a_call =
                       kind == COLUMN_FUNCTION && GetFact(profile, CALLS_FROM_FACT) != NULL};
}

static void AddTimeRow(const Builder *builder, const Row *row, const char *name, const char *module,
                       Tone tone) {
  Table *table = builder->table;
  const char *unit = builder->profile->unit;
  g_autofree char *marks =
      g_strconcat(row->is_hot ? HOT_MARK : "", IsMostlyHookCost(row) ? ROUGH_MARK : "", NULL);
  if (builder->medium == FOR_TERMINAL)
    AddTextCell(table, marks);
  AddTextCell(table, name);
  AddRoughTimeCell(table, row->self_seconds, unit,
                   builder->medium == FOR_PAGE && IsMostlyHookCost(row));
  AddShareCell(table, ShareOf(builder->profile, row->self_seconds));
  AddTimeCell(table, builder->shows_system ? row->system_seconds : NAN, unit);
  AddTimeCell(table, row->total_seconds, unit);
  AddTimeCell(table, builder->shows_blocked ? row->blocked_seconds : NAN, unit);
  AddTimeCell(table, builder->shows_waiting ? row->waiting_seconds : NAN, unit);
  AddCountCell(table, row->calls);
  uint64_t calls = builder->shows_time_a_call && tone != TONE_GROUP ? row->calls : UNKNOWN_COUNT;
  AddTimeCell(table, TimeACall(row->self_seconds, calls), unit);
  AddTimeCell(table, TimeACall(row->total_seconds, calls), unit);
  AddCountCell(table, row->errors);
  AddCountCell(table, row->collisions);
  AddCountCell(table, row->allocations);
  AddTextCell(table, module);
  SetRowTone(table, row->is_hot ? TONE_HOT : tone);
}

static bool IsNested(const View *view, Medium medium) {
  return view->selection.by_module && medium == FOR_TERMINAL;
}

// The module's row if `row` is the first of its module in `rows`, or NULL.
static const Row *ModuleStartedBy(const View *view, GArray *rows, const Row *row) {
  bool is_first = row == &g_array_index(rows, Row, 0) || row[-1].module_id != row->module_id;
  return is_first ? &g_array_index(view->totals->modules, Row, row->module_id) : NULL;
}

Table *NewFunctionTable(const View *view, Medium medium) {
  bool is_nested = IsNested(view, medium);
  Builder builder =
      StartTimeTable(view, medium, is_nested ? "module / function" : "function", COLUMN_FUNCTION);
  FOR_EACH (Row, function, view->functions) {
    const Row *module = ModuleStartedBy(view, view->functions, function);
    if (is_nested && module != NULL)
      AddTimeRow(&builder, module, module->name, NULL, TONE_GROUP);

    // A terminal has room only for a file's own name; --by-module has its path.
    g_autofree char *label = FunctionLabel(function);
    g_autofree char *name = g_strconcat(is_nested ? NESTING : "", label, NULL);
    const char *file = is_nested ? NULL : function->module;
    if (file != NULL && medium == FOR_TERMINAL && strrchr(file, '/') != NULL)
      file = strrchr(file, '/') + 1;
    AddTimeRow(&builder, function, name, file, TONE_PLAIN);
  }
  return builder.table;
}

Table *NewModuleTable(const View *view, Medium medium) {
  Builder builder = StartTimeTable(view, medium, "module", COLUMN_TEXT);
  FOR_EACH (Row, module, view->modules)
    AddTimeRow(&builder, module, module->name, NULL, TONE_PLAIN);
  return builder.table;
}

static void AddTypeRow(Table *table, const Row *row, const char *name, const char *module,
                       Tone tone) {
  AddTextCell(table, name);
  AddCountCell(table, row->allocations);
  AddBytesCell(table, row->bytes);
  AddTextCell(table, module);
  SetRowTone(table, tone);
}

Table *NewTypeTable(const View *view, Medium medium) {
  bool is_nested = IsNested(view, medium);
  Table *table = NewTable();
  AddColumn(table, is_nested ? "module / type" : "type", COLUMN_TEXT);
  AddColumn(table, "allocations", COLUMN_FIGURE);
  AddColumn(table, "bytes", COLUMN_FIGURE);
  AddColumn(table, "module", COLUMN_ASIDE);
  FOR_EACH (Row, type, view->types) {
    const Row *module = is_nested ? ModuleStartedBy(view, view->types, type) : NULL;
    if (module != NULL)
      AddTypeRow(table, module, module->name, NULL, TONE_GROUP);
    g_autofree char *name = g_strconcat(is_nested ? NESTING : "", type->name, NULL);
    AddTypeRow(table, type, name, is_nested ? NULL : type->module, TONE_PLAIN);
  }
  return table;
}

bool KnowsModules(const Totals *totals) {
  FOR_EACH (Row, module, totals->modules)
    if (module->module != NULL)
      return true;
  return false;
}
