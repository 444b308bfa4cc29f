// A forecast for a terminal.
#include "profiles/growth/formats.h"
#include "profiles/growth/wording.h"
#include "profiles/report/terminal.h"

enum { LEAST_ROWS = 3, MOST_ROWS = 10 };

#define LEAST_SHARE 0.01

static size_t CountRowsToShow(const Forecast *forecast) {
  size_t rows = LEAST_ROWS;
  while (rows < MIN(forecast->trends->len, MOST_ROWS) &&
         TrendAt(forecast, rows)->seconds.value >= LEAST_SHARE * forecast->seconds.value)
    rows++;
  return rows + 1 == forecast->trends->len ? rows + 1 : rows;
}

void AppendTextForecast(GString *out, const Forecast *forecast, bool colour) {
  g_autofree char *finding = DescribeFinding(forecast);
  AppendParagraph(out, "%s", finding);
  g_autoptr(GPtrArray) details = ListDetails(forecast);
  for (guint i = 0; i < details->len; i++)
    AppendParagraph(out, "%s", (const char *)details->pdata[i]);

  g_string_append_c(out, '\n');
  g_autoptr(Table) table = NewTrendTable(forecast, CountRowsToShow(forecast));
  AppendTextTable(out, table, colour);
  g_string_append_c(out, '\n');

  g_autofree char *key = DescribeTrendTable(forecast);
  g_autofree char *series = DescribeSeries(forecast->series);
  AppendParagraph(out, "%s %s", key, series);
  g_autoptr(GPtrArray) warnings = ListWarnings(forecast);
  for (guint i = 0; i < warnings->len; i++)
    AppendParagraph(out, "warning: %s", (const char *)warnings->pdata[i]);
}
