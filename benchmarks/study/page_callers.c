// The part of the page that sets gprof's estimates beside real stacks.
#include "benchmarks/study/page.h"
#include "benchmarks/study/words.h"
#include "profiles/report/call_graph.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"

EMBED_FILE(callers_html, "benchmarks/study/page/callers.html");
EMBED_FILE(graphs_html, "benchmarks/study/page/graphs.html");

#define TRUNK_SHARE (1 - SMALLEST_DISAGREEMENT)

// Both profilers put nearly the whole run under such a function.
static bool IsInTrunk(const Study *study, const Row *traced) {
  return ShareOf(Baseline(study)->trace.totals->profile, traced->total_seconds) >= TRUNK_SHARE &&
         InclusiveShare(study->gprof.totals, traced->name) >= TRUNK_SHARE;
}

// Both graphs show the same functions, so that they differ only where the profilers do. They start
// at the end of the trunk, so that they fit a screen.
static bool BelongsInGraphs(const Study *study, const char *function) {
  const Totals *trace = Baseline(study)->trace.totals;
  const Row *own = FindFunction(trace, function);
  if (own != NULL && IsInTrunk(study, own))
    FOR_EACH (Row, other, trace->functions)
      if (other->total_seconds < own->total_seconds && IsInTrunk(study, other))
        return false;
  return InclusiveShare(study->gprof.totals, function) >= SMALLEST_DISAGREEMENT ||
         InclusiveShare(trace, function) >= SMALLEST_DISAGREEMENT;
}

static const char *CallGraphHtml(Page *page, const Totals *totals) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  FOR_EACH (Disagreement, disagreement, page->study->disagreements)
    g_strv_builder_add(builder, disagreement->function);
  g_auto(GStrv) marked = g_strv_builder_end(builder);
  g_autofree bool *is_shown = NEW_ZEROED(bool, totals->functions->len);
  FOR_EACH (Row, row, totals->functions)
    is_shown[row->id] = BelongsInGraphs(page->study, row->name);

  GString *out = NewPiece(page);
  CallGraph graph = {totals, .is_shown = is_shown, .marked = (const char **)marked};
  if (page->error == NULL)
    AppendCallGraph(out, &graph, &page->error);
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
