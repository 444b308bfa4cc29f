// The part of the page that sets gprof's estimates beside real stacks.
#include "benchmarks/study/page.h"
#include "benchmarks/study/words.h"
#include "profiles/report/explorer.h"
#include "profiles/support/embed.h"

EMBED_FILE(callers_html, "benchmarks/study/page/callers.html");
EMBED_FILE(graphs_html, "benchmarks/study/page/graphs.html");

enum { MOST_ROWS = 8 };

static const char *CallGraphHtml(Page *page, const Totals *totals) {
  GString *out = NewPiece(page);
  g_autoptr(View) view = SelectRows(totals, (Selection){.top = MOST_ROWS});
  AppendExplorer(out, totals->profile->mode, view);
  return out->str;
}

// What the profiler has to say about a recording, such as time that it could not see.
static const char *RemarksHtml(Page *page, const Recording *recording) {
  GString *out = NewPiece(page);
  const GPtrArray *remarks = recording->totals->profile->warnings;
  for (guint i = 0; i < remarks->len; i++)
    AppendHtml(out, "<p class=\"note\">%s: %s</p>\n", recording->file_name,
               (const char *)remarks->pdata[i]);
  return out->str;
}

static const char *CallGraphsHtml(Page *page) {
  const Totals *estimated = page->study->gprof.totals;
  const Totals *measured = Baseline(page->study)->trace.totals;
  GString *out = NewPiece(page);
  if (estimated != NULL && measured != NULL)
    FILL_SLOTS(out, graphs_html, {"estimated", CallGraphHtml(page, estimated)},
               {"estimated_time", SECONDS(estimated->profile->total_seconds)},
               {"measured", CallGraphHtml(page, measured)},
               {"measured_time", SECONDS(measured->profile->total_seconds)},
               {"time", SECONDS(Baseline(page->study)->timing->time.median)},
               {"remarks", RemarksHtml(page, &page->study->gprof)});
  return out->str;
}

const char *CallersHtml(Page *page) {
  GString *out = NewPiece(page);
  FILL_SLOTS(out, callers_html, {"disagreement", StateDisagreement(page->study)},
             {"table", TableHtml(page, NewDisagreementTable(page->study))},
             {"graphs", CallGraphsHtml(page)});
  return out->str;
}
