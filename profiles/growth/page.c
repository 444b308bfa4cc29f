// A forecast as a page.
#include "profiles/report/page.h"

#include "profiles/growth/formats.h"
#include "profiles/growth/plot.h"
#include "profiles/growth/wording.h"
#include "profiles/support/embed.h"

EMBED_FILE(growth_html, "profiles/growth/page.html");
EMBED_FILE(growth_css, "profiles/growth/page.css");

enum { MOST_ROWS = 100 };

// Each takes its argument.
static char *Paragraphs(GPtrArray *texts, const char *kind) {
  GString *html = g_string_new(NULL);
  for (guint i = 0; i < texts->len; i++)
    AppendHtml(html, "<p class=\"%s\">%s</p>\n", kind, (const char *)texts->pdata[i]);
  g_ptr_array_unref(texts);
  return g_string_free(html, false);
}

static char *TableHtml(Table *table) {
  GString *html = g_string_new(NULL);
  AppendHtmlTable(html, table);
  FreeTable(table);
  return g_string_free(html, false);
}

void AppendHtmlForecast(GString *out, const Forecast *forecast, G_GNUC_UNUSED bool colour) {
  const char *command = GetFact(forecast->series->tree, "command");
  g_autofree char *title = g_strconcat("Growth of ", command, NULL);
  g_autofree char *finding = DescribeFinding(forecast);
  g_autofree char *details = Paragraphs(ListDetails(forecast), "detail");
  g_autofree char *warnings = Paragraphs(ListWarnings(forecast), "warning");
  g_autofree char *key = DescribeTrendTable(forecast);
  g_autofree char *limit = g_strdup_printf("%g", forecast->limit);
  g_autofree char *functions = TableHtml(NewTrendTable(forecast, MOST_ROWS));
  g_autofree char *series = DescribeSeries(forecast->series);
  g_autofree char *runs = TableHtml(NewRunTable(forecast));
  g_autoptr(GString) plot = g_string_new(NULL);
  g_autoptr(GString) legend = g_string_new(NULL);
  AppendGrowthPlot(plot, legend, forecast);

  g_autoptr(GString) body = g_string_new(NULL);
  FILL_SLOTS(body, growth_html, {"command", command}, {"finding", finding}, {"plot", plot->str},
             {"legend", legend->str}, {"details", details}, {"warnings", warnings}, {"key", key},
             {"limit", limit}, {"functions", functions}, {"series", series}, {"runs", runs});
  AppendPage(out, title, body->str, growth_css);
}
