// report.html: its frame, and the parts that need no file of their own.
#include "benchmarks/study/page.h"

#include "benchmarks/study/words.h"
#include "profiles/report/explorer.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"

EMBED_FILE(study_html, "benchmarks/study/page/study.html");
EMBED_FILE(study_css, "benchmarks/study/page/study.css");
EMBED_FILE(background_html, "benchmarks/study/page/background.html");
EMBED_FILE(threads_html, "benchmarks/study/page/threads.html");
EMBED_FILE(replay_html, "benchmarks/study/page/replay.html");
EMBED_FILE(fold_html, "benchmarks/study/page/fold.html");
EMBED_FILE(plot_html, "benchmarks/study/page/plot.html");

enum { MOST_TABLE_ROWS = 30 };

GString *NewPiece(Page *page) {
  GString *piece = g_string_new(NULL);
  g_ptr_array_add(page->pieces, piece);
  return piece;
}

static void FreePiece(void *piece) {
  g_string_free(piece, true);
}

const char *TableHtml(Page *page, Table *table) {
  GString *out = NewPiece(page);
  if (CountRows(table) > 0)
    AppendHtmlTable(out, table);
  FreeTable(table);
  return out->str;
}

const char *LeadersHtml(Page *page, const Totals *totals) {
  return totals != NULL ? TableHtml(page, NewLeaderTable(totals)) : "";
}

static const char *NoiseHtml(Page *page) {
  GString *out = NewPiece(page);
  if (IsNoisy(page->study))
    AppendHtml(out, "<p class=\"warning\"><b>Warning.</b> %s</p>\n", StateNoise(page->study));
  return out->str;
}

// Text in a picture cannot reflow, so the style sheet chooses one of two shapes.
static const char *PlotHtml(Page *page, char *(*draw)(const Study *, Shape, GError **)) {
  g_autofree char *wide = page->error == NULL ? draw(page->study, SHAPE_WIDE, &page->error) : NULL;
  g_autofree char *narrow = wide != NULL ? draw(page->study, SHAPE_NARROW, &page->error) : NULL;
  GString *out = NewPiece(page);
  FILL_SLOTS(out, plot_html, {"wide", wide}, {"narrow", narrow});
  return out->str;
}

static const char *ThreadsHtml(Page *page) {
  GString *out = NewPiece(page);
  GString *results = NewPiece(page);
  FOR_EACH (Step, step, page->study->thread_steps)
    AppendHtml(results, "<p class=\"finding\">%s</p>\n", StateResult(page->study, step));
  if (results->len > 0)
    FILL_SLOTS(out, threads_html, {"cores", CountOf(g_get_num_processors(), "core")},
               {"results", results->str});
  return out->str;
}

static const char *ReplayHtml(Page *page) {
  const Study *study = page->study;
  GString *out = NewPiece(page);
  if (IsReplay(study))
    FILL_SLOTS(out, replay_html, {"likeness", StateLikeness(study)},
               {"then", LeadersHtml(page, study->original)},
               {"now", LeadersHtml(page, Baseline(study)->totals)});
  return out->str;
}

static void AppendOwnFlameGraph(GString *out, const Step *step) {
  g_autoptr(View) view = SelectRows(step->totals, (Selection){.top = MOST_TABLE_ROWS});
  AppendExplorer(out, step->name, view);
}

static void AppendChangeGraphs(GString *out, const Step *step) {
  if (step->previous == NULL || step->previous->totals == NULL)
    return;
  const Totals *before = step->previous->totals;
  g_autoptr(GArray) changes = DiffProfiles(before, step->totals);
  AppendChangeExplorer(
      out, SAY("to-%s", step->name),
      &(Comparison){.before = before,
                    .after = step->totals,
                    .changes = changes,
                    .verdict = JudgeRecordings(before->profile, step->totals->profile),
                    .top = MOST_TABLE_ROWS});
}

// A fold for each step that has a profile, and for which `append` has something.
static const char *FoldsHtml(Page *page, void (*append)(GString *, const Step *)) {
  GString *out = NewPiece(page);
  FOR_EACH (Step, step, page->study->steps) {
    GString *contents = NewPiece(page);
    if (step->totals != NULL)
      append(contents, step);
    if (contents->len == 0)
      continue;
    const char *title = append == AppendChangeGraphs
                            ? SAY("%s → %s", step->previous->name, step->name)
                            : step->name;
    FILL_SLOTS(out, fold_html, {"title", title}, {"contents", contents->str});
  }
  return out->str;
}

static void AppendFactHtml(GString *out, const char *key, const char *value) {
  AppendHtml(out, "<dt>%s</dt><dd>%s</dd>\n", key, value);
}

static const char *FactsHtml(Page *page) {
  GString *out = NewPiece(page);
  FOR_EACH (Fact, fact, page->study->facts)
    AppendFactHtml(out, fact->key, fact->value);
  if (page->study->witness != NULL)
    AppendFactHtml(out, "SHA-256 of every output", page->study->witness->checksum);
  return out->str;
}

static const char *BodyHtml(Page *page) {
  const Study *study = page->study;
  GString *out = NewPiece(page);
  // clang-format off
  FILL_SLOTS(out, study_html,
      {"title", StateTitle(study)},
      {"job", StateJob(study)},
      {"slow_part", StateSlowPart(study)},
      {"changes", StateChanges(study)},
      {"gain", StateGain(study)},
      {"noise", NoiseHtml(page)},
      {"overview", PlotHtml(page, DrawOverview)},
      {"step_links", StepLinksHtml(page)},
      {"without_replay", IsReplay(study) ? "" : "hidden"},
      {"background", background_html},
      {"results", TableHtml(page, NewResultTable(study))},
      {"few_runs", StateFewRuns(study)},
      {"own_schedules", StateOwnSchedules(study)},
      {"same_bytes", StateSameBytes(study)},
      {"predictions", TableHtml(page, NewPredictionTable(study))},
      {"steps", StepsHtml(page)},
      {"grid_finding", StateGrid(study)},
      {"grid", TableHtml(page, NewGridTable(study))},
      {"costs_finding", StateCosts(study)},
      {"costs", TableHtml(page, NewCostTable(study))},
      {"threads", ThreadsHtml(page)},
      {"growth", StateGrowth(study)},
      {"growth_plot", PlotHtml(page, DrawGrowth)},
      {"replay", ReplayHtml(page)},
      {"callers", CallersHtml(page)},
      {"flame_graphs", FoldsHtml(page, AppendOwnFlameGraph)},
      {"change_graphs", FoldsHtml(page, AppendChangeGraphs)},
      {"facts", FactsHtml(page)},
      {"command", study->request->command});
  // clang-format on
  return out->str;
}

GString *WritePage(const Study *study, GError **error) {
  g_autoptr(GPtrArray) pieces = g_ptr_array_new_with_free_func(FreePiece);
  Page page = {study, pieces, NULL};
  const char *body = BodyHtml(&page);
  if (page.error != NULL) {
    g_propagate_error(error, page.error);
    return NULL;
  }
  GString *out = g_string_new(NULL);
  AppendPage(out, StateTitle(study), body, study_css);

  // The user's paths need not be UTF-8, but the page must be.
  g_autofree char *valid = g_utf8_make_valid(out->str, (gssize)out->len);
  return g_string_assign(out, valid);
}
