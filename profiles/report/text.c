// The report for a terminal.
#include <math.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/join.h"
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

static void AppendSentence(GString *out, char *sentence) {
  if (sentence != NULL)
    AppendParagraph(out, "%s", sentence);
  g_free(sentence);
}

static void AppendLegend(GString *out, const View *view, bool has_marks) {
  g_autofree char *mark = DescribeHotMark(view->totals);
  g_autofree char *hot = DescribeHotFunctions(view->totals);
  if (view->functions->len == 0)
    g_string_append(out, "\nNo function to show.\n");
  else if (hot != NULL && has_marks)
    AppendParagraph(out, "* %s: %s.", mark, hot);
  if (has_marks && HasMuchSystemTime(view->totals->profile))
    AppendParagraph(out,
                    "system: the part of self that the kernel spent on the function's behalf.");
  AppendSentence(out, DescribeHookCost(view));
  AppendSentence(out, DescribeOmission(view));
}

bool AppendTextReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  const View *view = report->view;
  AppendRunText(out, NULL, report->title, view->totals->profile);
  if (report->with_calls) {
    AppendPart(out, "Callers and callees", NewCallTable(view), report->colour);
    AppendLegend(out, view, false);
    return true;
  }
  AppendPart(out, "Functions", NewFunctionTable(view, FOR_TERMINAL), report->colour);
  AppendLegend(out, view, true);
  if (!view->selection.by_module && KnowsModules(view->totals))
    AppendPart(out, "Modules", NewModuleTable(view, FOR_TERMINAL), report->colour);
  AppendPart(out, "Types", NewTypeTable(view, FOR_TERMINAL), report->colour);
  return true;
}
