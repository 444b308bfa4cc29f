// The report for a terminal.
#include "profiles/analysis/call_tree.h"
#include "profiles/report/formats.h"
#include "profiles/report/profile_tables.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"

static void AppendPart(GString *out, const char *heading, Table *table, bool colour) {
  if (CountRows(table) > 0) {
    g_string_append_c(out, '\n');
    AppendStyled(out, heading, STYLE_BOLD, colour);
    g_string_append_c(out, '\n');
    AppendTextTable(out, table, colour);
  }
  FreeTable(table);
}

static void AddCallRow(Table *table, const Totals *totals, const char *role, const Row *function,
                       double seconds, uint64_t calls) {
  g_autofree char *label = FunctionLabel(function);
  g_autofree char *text = g_strconcat(role, label, NULL);
  AddTextCell(table, text);
  AddTimeCell(table, seconds, totals->profile->unit);
  AddShareCell(table, ShareOf(totals->profile, seconds));
  AddCountCell(table, calls);
}

// Each function's edges, as lists of Edge * with the most time first.
typedef struct {
  GSList *callers;
  GSList *callees;
} Neighbours;

static void AddNeighbourRows(Table *table, const Totals *totals, const Neighbours *neighbours) {
  const Row *functions = &g_array_index(totals->functions, Row, 0);
  for (GSList *link = neighbours->callers; link != NULL; link = link->next) {
    const Edge *edge = link->data;
    AddCallRow(table, totals, "  called by ", &functions[edge->caller], edge->seconds, edge->calls);
  }
  for (GSList *link = neighbours->callees; link != NULL; link = link->next) {
    const Edge *edge = link->data;
    AddCallRow(table, totals, "  calls     ", &functions[edge->callee], edge->seconds, edge->calls);
  }
}

static Table *NewCallTable(const View *view) {
  const Totals *totals = view->totals;
  g_autoptr(GArray) edges = ListEdges(totals->profile);
  g_autofree Neighbours *neighbours = NEW_ZEROED(Neighbours, totals->functions->len);
  for (guint i = edges->len; i-- > 0;) {
    Edge *edge = &g_array_index(edges, Edge, i);
    neighbours[edge->callee].callers = g_slist_prepend(neighbours[edge->callee].callers, edge);
    neighbours[edge->caller].callees = g_slist_prepend(neighbours[edge->caller].callees, edge);
  }

  Table *table = NewTable();
  g_autofree char *heading = g_strdup_printf("total (%s)", BasisName(totals->profile->total_basis));
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, heading, COLUMN_FIGURE);
  AddColumn(table, "share", COLUMN_SHARE);
  AddColumn(table, "calls", COLUMN_FIGURE);
  FOR_EACH (Row, function, view->functions) {
    AddCallRow(table, totals, "", function, function->total_seconds, function->calls);
    SetRowTone(table, TONE_GROUP);
    AddNeighbourRows(table, totals, &neighbours[function->id]);
  }
  for (guint id = 0; id < totals->functions->len; id++) {
    g_slist_free(neighbours[id].callers);
    g_slist_free(neighbours[id].callees);
  }
  return table;
}

static void AppendLegend(GString *out, const View *view) {
  g_autofree char *hot = DescribeHotFunctions(view->totals);
  g_autofree char *hook_cost = DescribeHookCost(view);
  if (view->functions->len == 0)
    g_string_append(out, "\nNo function to show.\n");
  else if (hot != NULL)
    AppendParagraph(out, "* the fewest that make up %.0f%%: %s.", 100 * HOT_SHARE, hot);
  if (hook_cost != NULL)
    AppendParagraph(out, "%s", hook_cost);
}

bool AppendTextReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  const View *view = report->view;
  const Profile *profile = view->totals->profile;
  g_autofree char *run = DescribeRun(profile);
  const char *command = GetFact(profile, "command");
  AppendParagraph(out, "%s%s%.200s", report->title, command != NULL ? ": " : "",
                  command != NULL ? command : "");
  AppendParagraph(out, "%s", run);
  for (guint i = 0; i < profile->warnings->len; i++)
    AppendParagraph(out, "warning: %s", (const char *)profile->warnings->pdata[i]);

  if (report->with_calls) {
    AppendPart(out, "Callers and callees", NewCallTable(view), report->colour);
    return true;
  }
  AppendPart(out, "Functions", NewFunctionTable(view, FOR_TERMINAL), report->colour);
  AppendLegend(out, view);
  if (!view->selection.by_module && KnowsModules(view->totals))
    AppendPart(out, "Modules", NewModuleTable(view, FOR_TERMINAL), report->colour);
  AppendPart(out, "Types", NewTypeTable(view, FOR_TERMINAL), report->colour);
  return true;
}
