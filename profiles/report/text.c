// The report for a terminal.
#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/join.h"
#include "profiles/report/formats.h"
#include "profiles/report/profile_tables.h"
#include "profiles/report/terminal.h"
#include "profiles/support/arrays.h"

static void AppendTable(GString *out, Table *table, bool colour) {
  if (CountRows(table) > 0)
    AppendTextTable(out, table, colour);
  FreeTable(table);
}

static void AddCallRow(Table *table, const Totals *totals, const char *role, const Row *function,
                       double seconds, uint64_t calls, bool is_rough) {
  AddNameCell(table, role, function);
  AddRoughTimeCell(table, seconds, totals->profile->unit, is_rough);
  AddShareCell(table, ShareOf(totals->profile, seconds));
  AddCountCell(table, calls);
  bool is_joined = GetFact(totals->profile, CALLS_FROM_FACT) != NULL;
  AddTimeCell(table, is_joined ? TimeACall(seconds, calls) : NAN, totals->profile->unit);
}

// Each function's edges, as lists of Edge * with the most time first.
typedef struct {
  GSList *callers;
  GSList *callees;
} Neighbours;

static void AddNeighbourRows(Table *table, const Totals *totals, const Neighbours *neighbours,
                             bool is_rough) {
  const Row *functions = &g_array_index(totals->functions, Row, 0);
  for (GSList *link = neighbours->callers; link != NULL; link = link->next) {
    const Edge *edge = link->data;
    AddCallRow(table, totals, "  called by ", &functions[edge->caller], edge->seconds, edge->calls,
               is_rough);
  }
  for (GSList *link = neighbours->callees; link != NULL; link = link->next) {
    const Edge *edge = link->data;
    AddCallRow(table, totals, "  calls     ", &functions[edge->callee], edge->seconds, edge->calls,
               false);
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
  AddColumn(table, "total/call", COLUMN_FIGURE);
  FOR_EACH (Row, function, view->functions) {
    bool is_rough = IsMostlyHookCost(function);
    AddCallRow(table, totals, "", function, function->total_seconds, function->calls, is_rough);
    SetRowTone(table, TONE_GROUP);
    AddNeighbourRows(table, totals, &neighbours[function->id], is_rough);
  }
  for (guint id = 0; id < totals->functions->len; id++) {
    g_slist_free(neighbours[id].callers);
    g_slist_free(neighbours[id].callees);
  }
  return table;
}

// The one line below the table says what its marks mean, and what it leaves out.
static void AppendLegend(GString *out, const View *view, bool has_marks) {
  g_autoptr(GString) text = g_string_new(view->functions->len == 0 ? "No function to show. " : "");
  bool has_hot_rows = false;
  FOR_EACH (Row, function, view->functions)
    has_hot_rows |= has_marks && function->is_hot;
  g_autofree char *mark = DescribeHotMark(view->totals);
  g_autofree char *hook_cost = DescribeHookCost(view);
  g_autofree char *omission = DescribeOmission(view);
  if (has_hot_rows)
    g_string_append_printf(text, "* %s. ", mark);
  g_string_append_printf(text, "%s %s", omission ?: "", hook_cost ?: "");
  if (*g_strstrip(text->str) != '\0')
    AppendParagraph(out, "%s", text->str);
}

// In a table by self time, functions that only pass calls on would pad its end with zeros.
static void DropIdleRows(const View *view) {
  GArray *rows = view->functions;
  if (view->selection.key->functions != BY_TIME || view->selection.filter != NULL)
    return;
  for (guint i = rows->len; i-- > 0;)
    if (g_array_index(rows, Row, i).self_seconds == 0 &&
        g_array_index(rows, Row, i).calls == UNKNOWN_COUNT)
      g_array_remove_index(rows, i);
}

static bool AsksForTypes(const View *view) {
  return g_strv_contains((const char *[]){"type", "allocations", "count", NULL},
                         view->selection.key->name) ||
         view->selection.by_module || (view->selection.filter != NULL && view->functions->len == 0);
}

bool AppendTextReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  g_autoptr(View) view = SelectRows(report->view->totals, report->view->selection);
  if (!report->with_calls)
    DropIdleRows(view);
  AppendWarningText(out, view->totals->profile, NULL);
  AppendRunLine(out, report->title, view->totals->profile);
  AppendTable(out, report->with_calls ? NewCallTable(view) : NewFunctionTable(view, FOR_TERMINAL),
              report->colour);
  AppendLegend(out, view, !report->with_calls);
  if (!report->with_calls && AsksForTypes(view) && view->types->len > 0) {
    g_string_append_c(out, '\n');
    AppendTable(out, NewTypeTable(view, FOR_TERMINAL), report->colour);
  }
  return true;
}
