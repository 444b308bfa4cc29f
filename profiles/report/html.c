// A profile as one page.
#include "profiles/report/descriptions.h"
#include "profiles/report/explorer.h"
#include "profiles/report/page.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/names.h"

EMBED_FILE(profile_page_html, "profiles/report/report.html");

enum { HEADLINE_NAME_WIDTH = 60 };

static void AppendFacts(GString *out, const Profile *profile) {
  if (profile->facts->len == 0)
    return;
  g_string_append(out, "<h2>The run</h2>\n<dl class=\"facts\">\n");
  FOR_EACH (Fact, fact, profile->facts)
    AppendHtml(out, "<dt>%s</dt><dd>%s</dd>\n", fact->key, fact->value);
  g_string_append(out, "</dl>\n");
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
  g_autoptr(GString) warnings = g_string_new(NULL);
  g_autoptr(GString) explorer = g_string_new(NULL);
  g_autoptr(GString) facts = g_string_new(NULL);
  AppendWarnings(warnings, "Warning", totals->profile->warnings);
  AppendExplorer(explorer, LONE_EXPLORER, report->view);
  AppendFacts(facts, totals->profile);

  g_autofree char *title = g_filename_display_basename(report->title);
  g_autofree char *headline = Headline(totals);
  g_autofree char *run = DescribeRun(totals->profile);
  g_autoptr(GString) body = g_string_new(NULL);
  FILL_SLOTS(body, profile_page_html, {"title", title}, {"headline", headline}, {"run", run},
             {"warnings", warnings->str}, {"explorer", explorer->str}, {"facts", facts->str});
  AppendPage(out, title, body->str, NULL);
  return true;
}
