// Rows of totals as tables. A column that a profile has nothing for hides itself.
#include "profiles/report/profile_tables.h"

#include <math.h>

#include "profiles/report/page.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"

#define HOT_MARK "*"
#define HOOK_MARK "~"
#define NESTING "  "

// Every run is descheduled now and then. Less than this share of it earns no column.
#define LEAST_BLOCKED_SHARE 0.01

static double BlockedSeconds(const Totals *totals) {
  double seconds = NAN;
  FOR_EACH (Row, module, totals->modules)
    seconds = AddTimes(seconds, module->blocked_seconds);
  return seconds;
}

typedef struct {
  Table *table;
  const Profile *profile;
  Medium medium;
  bool shows_blocked;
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
  AddColumn(table, profile->total_basis == BASIS_ESTIMATED ? "total (estimate)" : "total",
            COLUMN_FIGURE);
  AddColumn(table, "blocked", COLUMN_FIGURE);
  AddColumn(table, "calls", COLUMN_FIGURE);
  AddColumn(table, "errors", COLUMN_COUNTER);
  AddColumn(table, "collisions", COLUMN_COUNTER);
  AddColumn(table, medium == FOR_TERMINAL ? "allocs" : "allocations", COLUMN_COUNTER);
  AddColumn(table, "module", COLUMN_ASIDE);
  return (Builder){table, profile, medium,
                   ShareOf(profile, BlockedSeconds(view->totals)) >= LEAST_BLOCKED_SHARE};
}

static void AddTimeRow(const Builder *builder, const Row *row, const char *name, const char *module,
                       Tone tone) {
  Table *table = builder->table;
  const char *unit = builder->profile->unit;
  g_autofree char *marks =
      g_strconcat(row->is_hot ? HOT_MARK : "", IsMostlyHookCost(row) ? HOOK_MARK : "", NULL);
  if (builder->medium == FOR_TERMINAL)
    AddTextCell(table, marks);
  AddTextCell(table, name);
  g_autofree char *self = FormatTime(row->self_seconds, unit);
  bool marks_figure = builder->medium == FOR_PAGE && IsMostlyHookCost(row);
  AddFigureCell(table, row->self_seconds, g_strconcat(marks_figure ? HOOK_MARK : "", self, NULL));
  AddShareCell(table, ShareOf(builder->profile, row->self_seconds));
  AddTimeCell(table, row->total_seconds, unit);
  AddTimeCell(table, builder->shows_blocked ? row->blocked_seconds : NAN, unit);
  AddCountCell(table, row->calls);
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

    // A terminal has room only for a file's own name; the module table has its path.
    g_autofree char *name = is_nested            ? g_strconcat(NESTING, function->name, NULL)
                            : medium == FOR_PAGE ? g_strdup(function->name)
                                                 : FunctionLabel(function);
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

void AppendHtmlTables(GString *out, const View *view, const Palette *palette) {
  const struct {
    const char *heading;
    Table *table;
    bool is_wanted;
  } parts[] = {
      {"Functions", NewFunctionTable(view, FOR_PAGE), true},
      {"Modules", NewModuleTable(view, FOR_PAGE), KnowsModules(view->totals)},
      {"Types", NewTypeTable(view, FOR_PAGE), true},
  };
  g_autofree char *hook_cost = DescribeHookCost(view);
  if (hook_cost != NULL)
    AppendHtml(out, "<p class=\"note\">%s</p>\n", hook_cost);
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    if (parts[i].is_wanted && CountRows(parts[i].table) > 0) {
      AppendHtml(out, "<h3>%s</h3>\n", parts[i].heading);
      AppendHtmlTable(out, parts[i].table, palette);
    }
    FreeTable(parts[i].table);
  }
}

static void AppendTime(GString *text, const char *before, double seconds, const char *after) {
  g_autofree char *time = FormatSeconds(seconds);
  if (!isnan(seconds))
    g_string_append_printf(text, "%s%s%s", before, time, after);
}

char *DescribeRun(const Profile *profile) {
  if (isnan(profile->total_seconds))
    return g_strdup_printf("A %s profile: counts are measured, and there are no times.",
                           profile->mode);
  GString *text = g_string_new(NULL);
  g_autofree char *total = FormatTime(profile->total_seconds, profile->unit);
  g_autofree char *samples = FormatCount(profile->samples);
  g_string_printf(text, "A %s profile of %s", profile->mode, total);
  if (profile->samples != UNKNOWN_COUNT)
    g_string_append_printf(text, " in %s sample%s", samples, profile->samples == 1 ? "" : "s");
  double blocked = NAN;
  double hooks = 0;
  FOR_EACH (CallPath, path, profile->paths) {
    blocked = AddTimes(blocked, path->blocked_seconds);
    hooks = AddTimes(hooks, path->hook_seconds);
  }
  if (!isnan(blocked))
    AppendTime(text, ": ", fmax(profile->total_seconds - blocked, 0),
               " on the CPU or waiting for it");
  AppendTime(text, ", and ", blocked, " blocked");
  if (profile->self_basis == profile->total_basis)
    g_string_append_printf(text, ". Times are %s.", BasisName(profile->self_basis));
  else
    g_string_append_printf(text, ". Self times are %s; totals with callees are %s%s.",
                           BasisName(profile->self_basis), BasisName(profile->total_basis),
                           profile->total_basis == BASIS_ESTIMATED ? " from call counts" : "");
  AppendTime(text, " The command took ", profile->wall_seconds, "");
  if (!isnan(profile->wall_seconds)) {
    AppendTime(text, ", with ", profile->cpu_seconds, " of CPU time");
    AppendTime(text, "; ", hooks > 0 ? hooks : NAN, " was taken off for the hooks");
    g_string_append_c(text, '.');
  }
  return g_string_free(text, false);
}

char *DescribeHotFunctions(const Totals *totals) {
  unsigned count = 0;
  double seconds = 0;
  FOR_EACH (Row, function, totals->functions) {
    count += function->is_hot;
    seconds += function->is_hot ? function->self_seconds : 0;
  }
  if (count == 0)
    return NULL;
  g_autofree char *share = FormatShare(ShareOf(totals->profile, seconds));
  return g_strdup_printf("%u of %u functions take%s %s of the time", count, totals->functions->len,
                         count == 1 ? "s" : "", share);
}

char *DescribeHookCost(const View *view) {
  FOR_EACH (Row, function, view->functions)
    if (IsMostlyHookCost(function))
      return g_strdup(HOOK_MARK " mostly hook cost: more was taken off for the hooks than is left, "
                                "so the time is rough.");
  return NULL;
}
