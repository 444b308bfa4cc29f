// report.html. Its words and markup are the templates in page/; this fills their slots.
#include "profiles/report/page.h"

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/present.h"
#include "profiles/report/call_graph.h"
#include "profiles/report/flame_graph.h"
#include "profiles/report/profile_tables.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"

EMBED_FILE(study_html, "benchmarks/study/page/study.html");
EMBED_FILE(study_css, "benchmarks/study/page/study.css");
EMBED_FILE(replay_html, "benchmarks/study/page/replay.html");
EMBED_FILE(step_html, "benchmarks/study/page/step.html");
EMBED_FILE(tile_html, "benchmarks/study/page/tile.html");
EMBED_FILE(graphs_html, "benchmarks/study/page/graphs.html");
EMBED_FILE(fold_html, "benchmarks/study/page/fold.html");
EMBED_FILE(plot_html, "benchmarks/study/page/plot.html");
EMBED_FILE(fact_html, "benchmarks/study/page/fact.html");
EMBED_FILE(warning_html, "benchmarks/study/page/warning.html");

enum { REPLAY_ROWS = 7, STEP_ROWS = 5 };
#define TRUNK_SHARE (1 - SMALLEST_DISAGREEMENT)

typedef struct {
  const Study *study;
  const Palette *palette;
  GPtrArray *pieces; // every string of HTML, to be freed with the page
  GError *error;     // the first that a plot or a graph gave
} Page;

static GString *NewPiece(Page *page) {
  GString *piece = g_string_new(NULL);
  g_ptr_array_add(page->pieces, piece);
  return piece;
}

static void FreePiece(void *piece) {
  g_string_free(piece, true);
}

// Frees the table.
static const char *TableHtml(Page *page, Table *table) {
  GString *out = NewPiece(page);
  if (CountRows(table) > 0)
    AppendHtmlTable(out, table, page->palette);
  FreeTable(table);
  return out->str;
}

static const char *LeadersHtml(Page *page, const Totals *totals, size_t rows) {
  return totals != NULL ? TableHtml(page, NewLeaderTable(totals, rows)) : "";
}

// Text in a picture cannot reflow, so the style sheet chooses one of two shapes.
static const char *PlotHtml(Page *page, char *(*draw)(const Study *, Shape, GError **)) {
  g_autofree char *wide = page->error == NULL ? draw(page->study, SHAPE_WIDE, &page->error) : NULL;
  g_autofree char *narrow = wide != NULL ? draw(page->study, SHAPE_NARROW, &page->error) : NULL;
  GString *out = NewPiece(page);
  FILL_SLOTS(out, plot_html, {"wide", wide}, {"narrow", narrow});
  return out->str;
}

static const char *ReplayHtml(Page *page) {
  const Study *study = page->study;
  GString *out = NewPiece(page);
  if (IsReplay(study))
    FILL_SLOTS(out, replay_html, {"likeness", StateLikeness(study)},
               {"then", LeadersHtml(page, study->original, REPLAY_ROWS)},
               {"now", LeadersHtml(page, StepAt(study, 0)->trace.totals, REPLAY_ROWS)});
  return out->str;
}

// Frees the figure.
static void AppendTile(GString *out, const char *label, char *figure) {
  FILL_SLOTS(out, tile_html, {"label", label}, {"figure", figure});
  g_free(figure);
}

static const char *TilesHtml(Page *page, const Step *step) {
  GString *out = NewPiece(page);
  AppendTile(out, "time", FormatTiming(step->timing, page->study->request->plan));
  if (step->previous != NULL) {
    AppendTile(out, "predicted ceiling", FormatGain(step->ceiling));
    AppendTile(out, "measured gain",
               step->difference == DIFFERENCE_UNDETECTED ? g_strdup("none")
                                                         : FormatGain(step->gain));
  }
  return out->str;
}

static const char *StepsHtml(Page *page) {
  GString *out = NewPiece(page);
  FOR_EACH (Step, step, page->study->steps)
    FILL_SLOTS(out, step_html, {"name", step->name}, {"description", step->description},
               {"tiles", TilesHtml(page, step)}, {"prediction", StatePrediction(step)},
               {"bottleneck", StateBottleneck(step)},
               {"leaders", LeadersHtml(page, step->trace.totals, STEP_ROWS)});
  return out->str;
}

// The first of a list of folds is open.
static void AppendFold(GString *out, const char *title, const GString *contents) {
  FILL_SLOTS(out, fold_html, {"open", out->len == 0 ? "open" : ""}, {"title", title},
             {"contents", contents->str});
}

static const char *FlameGraphsHtml(Page *page) {
  GString *out = NewPiece(page);
  FOR_EACH (Step, step, page->study->steps) {
    if (step->trace.totals == NULL)
      continue;
    GString *graph = NewPiece(page);
    AppendFlameGraph(graph, step->trace.totals->profile, page->palette);
    AppendFold(out, step->name, graph);
  }
  return out->str;
}

static const char *ChangeGraphsHtml(Page *page) {
  GString *out = NewPiece(page);
  FOR_EACH (Step, step, page->study->steps) {
    if (step->trace.totals == NULL || step->previous == NULL)
      continue;
    GString *graphs = NewPiece(page);
    AppendChangeFlameGraphs(graphs, step->previous->trace.totals->profile,
                            step->trace.totals->profile);
    g_autofree char *title =
        g_strdup_printf("%s → %s, coloured by change", step->previous->name, step->name);
    AppendFold(out, title, graphs);
  }
  return out->str;
}

// Both profilers put nearly the whole run under such a function.
static bool IsInTrunk(const Study *study, const Row *traced) {
  return ShareOf(StepAt(study, 0)->trace.totals->profile, traced->total_seconds) >= TRUNK_SHARE &&
         InclusiveShare(study->gprof.totals, traced->name) >= TRUNK_SHARE;
}

// Both graphs show the same functions, so that they differ only where the profilers do. They start
// at the end of the trunk, so that they fit a screen.
static bool BelongsInGraphs(const Study *study, const char *function) {
  const Totals *trace = StepAt(study, 0)->trace.totals;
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
  CallGraph graph = {totals, page->palette, .is_shown = is_shown, .marked = (const char **)marked};
  if (page->error == NULL)
    AppendCallGraph(out, &graph, &page->error);
  return out->str;
}

static const char *CallGraphsHtml(Page *page) {
  const Totals *estimated = page->study->gprof.totals;
  const Totals *measured = StepAt(page->study, 0)->trace.totals;
  GString *out = NewPiece(page);
  if (estimated != NULL && measured != NULL)
    FILL_SLOTS(out, graphs_html, {"estimated", CallGraphHtml(page, estimated)},
               {"measured", CallGraphHtml(page, measured)});
  return out->str;
}

static const char *ProfileTablesHtml(Page *page) {
  GString *out = NewPiece(page);
  FOR_EACH (Step, step, page->study->steps) {
    if (step->trace.totals == NULL)
      continue;
    GString *tables = NewPiece(page);
    g_autoptr(View) view = SelectRows(step->trace.totals, (Selection){0});
    AppendHtmlTables(tables, view, page->palette);
    AppendFold(out, step->name, tables);
  }
  return out->str;
}

static const char *WarningsHtml(Page *page) {
  GString *out = NewPiece(page);
  g_autoptr(GPtrArray) warnings = ListWarnings(page->study);
  for (guint i = 0; i < warnings->len; i++)
    FILL_SLOTS(out, warning_html, {"warning", warnings->pdata[i]});
  return out->str;
}

static const char *FactsHtml(Page *page) {
  GString *out = NewPiece(page);
  FOR_EACH (Fact, fact, page->study->facts)
    FILL_SLOTS(out, fact_html, {"key", fact->key}, {"value", fact->value});
  if (page->study->witness != NULL)
    FILL_SLOTS(out, fact_html, {"key", "SHA-256 of every output"},
               {"value", page->study->witness->checksum});
  return out->str;
}

GString *WritePage(const Study *study, GError **error) {
  g_autoptr(Palette) palette = ChooseColours(study);
  g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(FreePiece);
  Page page = {study, palette, pieces, NULL};
  GString *body = NewPiece(&page);
  FILL_SLOTS(body, study_html, {"speed", StateSpeed(study)}, {"lookups", StateLookups(study)},
             {"overview", PlotHtml(&page, DrawOverview)},
             {"wide_results", TableHtml(&page, NewResultTable(study, SHAPE_WIDE))},
             {"narrow_results", TableHtml(&page, NewResultTable(study, SHAPE_NARROW))},
             {"same_bytes", StateSameBytes(study)}, {"replay", ReplayHtml(&page)},
             {"steps", StepsHtml(&page)}, {"flame_graphs", FlameGraphsHtml(&page)},
             {"change_graphs", ChangeGraphsHtml(&page)}, {"disagreement", StateDisagreement(study)},
             {"disagreements", TableHtml(&page, NewDisagreementTable(study))},
             {"warnings", WarningsHtml(&page)}, {"call_graphs", CallGraphsHtml(&page)},
             {"growth", StateGrowth(study)}, {"growth_plot", PlotHtml(&page, DrawGrowth)},
             {"tables", ProfileTablesHtml(&page)}, {"facts", FactsHtml(&page)},
             {"command", study->request->command});
  if (page.error != NULL) {
    g_propagate_error(error, page.error);
    return NULL;
  }
  g_autofree char *title = g_strdup_printf("atpos study of %s", study->trial->link.name);
  GString *out = g_string_new(NULL);
  AppendPage(out, title, body->str, study_css);

  // The user's paths need not be UTF-8, but the page must be.
  g_autofree char *valid = g_utf8_make_valid(out->str, (gssize)out->len);
  return g_string_assign(out, valid);
}
