// A profile, or a comparison of two, as one page.
#include <math.h>

#include "profiles/report/comparison.h"
#include "profiles/report/explorer.h"
#include "profiles/report/page.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/names.h"

EMBED_FILE(profile_page_html, "profiles/report/report.html");
EMBED_FILE(comparison_page_html, "profiles/report/comparison.html");

#define EXPLORER_ID "function"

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
  AppendWarnings(warnings, "Warning", totals->profile);
  AppendExplorer(explorer, EXPLORER_ID, report->view);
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

// NULL where the two times are not known to differ, or do not measure the same and so have no gain.
static char *DescribeSaving(const Verdict *verdict) {
  double saved = verdict->before_seconds - verdict->after_seconds;
  if (verdict->kind == VERDICT_NO_DIFFERENCE || !(saved * (verdict->gain - 1) > 0))
    return NULL;
  g_autofree char *time = FormatTime(fabs(saved), verdict->unit);
  return g_strdup_printf(
      "%s %s: %s a run%s.", g_str_equal(verdict->unit, "seconds") ? "Time" : "Work",
      saved > 0 ? "saved" : "added", time, IsDecided(verdict) ? "" : ", which may be noise");
}

void AppendHtmlComparison(GString *out, const Comparison *comparison) {
  const Profile *before = comparison->before->profile;
  const Profile *after = comparison->after->profile;
  g_autoptr(GString) warnings = g_string_new(NULL);
  g_autoptr(GString) explorer = g_string_new(NULL);
  AppendWarnings(warnings, "Before", before);
  AppendWarnings(warnings, "After", after);
  AppendChangeExplorer(explorer, EXPLORER_ID, comparison);
  g_autoptr(GString) sides = g_string_new(NULL);
  g_autoptr(Table) side_table = comparison->pairing != NULL ? NewSideTable(comparison) : NULL;
  if (side_table != NULL)
    AppendHtmlTable(sides, side_table);

  g_autofree char *before_title = g_filename_display_basename(comparison->before_title);
  g_autofree char *after_title = g_filename_display_basename(comparison->after_title);
  // Paired runs have no files to name, and the table of sides has their figures.
  g_autofree char *before_run = side_table == NULL ? DescribeRun(before) : NULL;
  g_autofree char *after_run = side_table == NULL ? DescribeRun(after) : NULL;
  g_autofree char *headline = DescribeVerdict(comparison);
  g_autofree char *scope = DescribeScope(comparison);
  g_autofree char *before_command = side_table == NULL ? DescribeCommand(before_title, before)
                                                       : g_strdup(GetFact(before, "command"));
  g_autofree char *after_command = side_table == NULL ? DescribeCommand(after_title, after)
                                                      : g_strdup(GetFact(after, "command"));
  g_autofree char *saving = DescribeSaving(&comparison->verdict);
  g_autoptr(GString) body = g_string_new(NULL);
  FILL_SLOTS(body, comparison_page_html, {"before_title", before_title},
             {"after_title", after_title}, {"headline", headline}, {"scope", scope},
             {"sides", sides->str}, {"before_command", before_command},
             {"after_command", after_command}, {"before_run", before_run}, {"after_run", after_run},
             {"warnings", warnings->str}, {"saving", saving}, {"explorer", explorer->str});
  AppendPage(out, headline, body->str, NULL);
}
