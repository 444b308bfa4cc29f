// A profile, or a comparison of two, as one page.
#include "profiles/report/call_graph.h"
#include "profiles/report/comparison.h"
#include "profiles/report/flame_graph.h"
#include "profiles/report/page.h"
#include "profiles/report/profile_tables.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/error.h"
#include "profiles/support/names.h"

EMBED_FILE(profile_page_html, "profiles/report/report.html");
EMBED_FILE(comparison_page_html, "profiles/report/comparison.html");

// Longer tables make a page slow and large. --top chooses another length.
enum { PAGE_ROWS = 1000 };

enum { HEADLINE_NAME_WIDTH = 60 };

static void AppendWarnings(GString *out, const char *title, const Profile *profile) {
  for (guint i = 0; i < profile->warnings->len; i++)
    AppendHtml(out, "<p class=\"warning\">%s: %s</p>\n", title,
               (const char *)profile->warnings->pdata[i]);
}

static void AppendFacts(GString *out, const Profile *profile) {
  if (profile->facts->len == 0)
    return;
  g_string_append(out, "<h2>The run</h2>\n<dl class=\"facts\">\n");
  FOR_EACH (Fact, fact, profile->facts)
    AppendHtml(out, "<dt>%s</dt><dd>%s</dd>\n", fact->key, fact->value);
  g_string_append(out, "</dl>\n");
}

// The rest of the page is worth having without Graphviz.
static void AppendGraphOrReason(GString *out, const Totals *totals) {
  g_autoptr(GError) error = NULL;
  if (!totals->profile->has_stacks && totals->profile->arcs->len == 0)
    SetError(&error, "this profile does not say who called whom");
  else
    AppendCallGraph(out, &(CallGraph){.totals = totals}, &error);
  if (error != NULL)
    AppendHtml(out, "<p class=\"absent\">There is no call graph: %s.</p>\n", error->message);
}

static char *Headline(const Totals *totals) {
  g_autofree char *hot = DescribeHotFunctions(totals);
  if (hot == NULL)
    return g_strdup("No time was recorded.");
  g_autoptr(View) top = SelectRows(totals, (Selection){.top = 1});
  const Row *first = &g_array_index(top->functions, Row, 0);
  g_autofree char *share = FormatShare(ShareOf(totals->profile, first->self_seconds));
  g_autofree char *name = ShortenName(first->name, HEADLINE_NAME_WIDTH);
  return g_strdup_printf("%s. %s leads, with %s.", hot, name, share);
}

bool AppendHtmlReport(GString *out, const Report *report, G_GNUC_UNUSED GError **error) {
  const Totals *totals = report->view->totals;
  Selection selection = report->view->selection;
  selection.top = selection.top > 0 ? selection.top : PAGE_ROWS;
  g_autoptr(View) view = SelectRows(totals, selection);

  g_autoptr(GString) warnings = g_string_new(NULL);
  g_autoptr(GString) flame_graph = g_string_new(NULL);
  g_autoptr(GString) tables = g_string_new(NULL);
  g_autoptr(GString) call_graph = g_string_new(NULL);
  g_autoptr(GString) facts = g_string_new(NULL);
  AppendWarnings(warnings, "Warning", totals->profile);
  AppendFlameGraph(flame_graph, totals->profile);
  AppendHtmlTables(tables, view);
  AppendGraphOrReason(call_graph, totals);
  AppendFacts(facts, totals->profile);

  g_autofree char *title = g_filename_display_basename(report->title);
  g_autofree char *headline = Headline(totals);
  g_autofree char *run = DescribeRun(totals->profile);
  g_autofree char *omitted = DescribeOmission(view);
  g_autofree char *hot_mark = DescribeHotMark(totals);
  g_autoptr(GString) body = g_string_new(NULL);
  FILL_SLOTS(body, profile_page_html, {"title", title}, {"headline", headline}, {"run", run},
             {"warnings", warnings->str}, {"flame_graph", flame_graph->str}, {"omitted", omitted},
             {"hot_mark", hot_mark}, {"tables", tables->str}, {"call_graph", call_graph->str},
             {"facts", facts->str});
  AppendPage(out, title, body->str, NULL);
  return true;
}

void AppendHtmlComparison(GString *out, const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  g_autoptr(GString) warnings = g_string_new(NULL);
  g_autoptr(GString) flame_graphs = g_string_new(NULL);
  g_autoptr(GString) table_html = g_string_new(NULL);
  Comparison shown = *comparison;
  shown.top = shown.top < SIZE_MAX ? shown.top : PAGE_ROWS;
  g_autoptr(Table) table = NewChangeTable(&shown, FOR_PAGE);
  AppendWarnings(warnings, "Before", before);
  AppendWarnings(warnings, "After", after);
  AppendChangeFlameGraphs(flame_graphs, before, after);
  AppendHtmlTable(table_html, table);
  g_autoptr(GString) sides = g_string_new(NULL);
  g_autoptr(Table) side_table = comparison->pairing != NULL ? NewSideTable(comparison) : NULL;
  if (side_table != NULL)
    AppendHtmlTable(sides, side_table);

  g_autofree char *before_title = g_filename_display_basename(comparison->before_title);
  g_autofree char *after_title = g_filename_display_basename(comparison->after_title);
  g_autofree char *before_run = DescribeRun(before);
  g_autofree char *after_run = DescribeRun(after);
  g_autofree char *headline = DescribeVerdict(comparison);
  g_autofree char *scope = DescribeScope(comparison);
  g_autofree char *before_command = DescribeCommand(before_title, before);
  g_autofree char *after_command = DescribeCommand(after_title, after);
  g_autofree char *omitted = DescribeChangeTable(&shown);
  g_autoptr(GString) body = g_string_new(NULL);
  FILL_SLOTS(body, comparison_page_html, {"before_title", before_title},
             {"after_title", after_title}, {"headline", headline}, {"scope", scope},
             {"sides", sides->str}, {"before_command", before_command},
             {"after_command", after_command}, {"before_run", before_run}, {"after_run", after_run},
             {"warnings", warnings->str}, {"flame_graphs", flame_graphs->str}, {"omitted", omitted},
             {"table", table_html->str});
  AppendPage(out, headline, body->str, NULL);
}
