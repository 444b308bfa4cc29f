// report.html: its frame, and the parts that need no file of their own.
#include "benchmarks/study/page.h"

#include "benchmarks/study/markup.h"
#include "benchmarks/study/page_steps.h"
#include "benchmarks/study/picture.h"
#include "benchmarks/study/results.h"
#include "benchmarks/study/statements.h"
#include "benchmarks/study/tables.h"
#include "benchmarks/study/words.h"
#include "profiles/report/explorer.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"

EMBED_FILE(study_html, "benchmarks/study/page/study.html");
EMBED_FILE(study_css, "benchmarks/study/page/study.css");
EMBED_FILE(study_js, "benchmarks/study/page/study.js");
EMBED_FILE(callers_html, "benchmarks/study/page/callers.html");
EMBED_FILE(original_html, "benchmarks/study/page/original.html");

enum { MOST_TABLE_ROWS = 30 };

static const char *HiddenIfEmpty(const char *part) {
  return *part == '\0' ? "hidden" : "";
}

static const char *OriginalHtml(const Study *study) {
  const Totals *today = Baseline(study)->totals;
  if (!IsReplay(study) || today == NULL)
    return "";
  return HTML(original_html, {"seconds", SAY("%.0f", study->original->profile->total_seconds)},
              {"share_then", SHARE(LookupShare(study->original))},
              {"share_now", SHARE(LookupShare(today))}, {"scale", SAY("%g", study->request->scale)},
              {"then", TableHtml(NewLeaderTable(study->original))},
              {"now", TableHtml(NewLeaderTable(today))});
}

// How often gprof saw `caller` start a sweep.
static uint64_t CountSweeps(const Profile *gprof, const char *caller) {
  FOR_EACH (Arc, arc, gprof->arcs)
    if (g_str_equal(FunctionAt(gprof, arc->caller)->name, caller) &&
        g_str_equal(FunctionAt(gprof, arc->callee)->name, "FixCodePreMerge"))
      return arc->calls;
  return 0;
}

static const char *CallersHtml(const Study *study) {
  if (study->disagreements->len == 0)
    return "";
  uint64_t small = CountSweeps(study->gprof->profile, "MergeSections");
  uint64_t large = CountSweeps(study->gprof->profile, "FixCode");
  if (small == 0 || large == 0)
    return "";
  return HTML(callers_html, {"name", Baseline(study)->name}, {"small", COUNT(small)},
              {"large", COUNT(large)}, {"all", COUNT(small + large)},
              {"table", TableHtml(NewDisagreementTable(study))});
}

// The page's links reach a profile by its name.
static void AppendProfile(GString *out, const char *name, const Totals *totals) {
  if (totals == NULL)
    return;
  AppendHtml(out, "<details><summary>The profile of %s</summary>\n", name);
  g_autoptr(View) view = SelectRows(totals, (Selection){.top = MOST_TABLE_ROWS});
  AppendExplorer(out, name, view);
  g_string_append(out, "</details>\n");
}

static void AppendChange(GString *out, const Step *before, const Step *after) {
  if (before->totals == NULL || after->totals == NULL)
    return;
  const char *name = SAY("%s beside %s", before->name, after->name);
  AppendHtml(out, "<details><summary>%s, function by function</summary>\n", name);
  g_autoptr(GArray) changes = DiffProfiles(before->totals, after->totals);
  Comparison comparison = {
      .before = before->totals, .after = after->totals, .changes = changes, .top = MOST_TABLE_ROWS};
  AppendChangeExplorer(out, name, &comparison);
  g_string_append(out, "</details>\n");
}

static const char *ProfilesHtml(const Study *study) {
  g_autoptr(GString) out = g_string_new(NULL);
  g_autoptr(GPtrArray) featured = ListFeatured(study);
  if (featured->len > 1)
    AppendChange(out, Baseline(study), featured->pdata[1]);
  FOR_EACH (Step, step, study->steps)
    AppendProfile(out, step->name, step->totals);
  AppendProfile(out, SAY("%s, by gprof", Baseline(study)->name), study->gprof);
  return g_intern_string(out->str);
}

static const char *AllWorkHtml(const Study *study) {
  g_autoptr(GPtrArray) steps = g_ptr_array_new();
  FOR_EACH (Step, step, study->steps)
    g_ptr_array_add(steps, step);
  return TableHtml(NewWorkTable(steps));
}

static const char *FactsHtml(const Study *study) {
  g_autoptr(GString) out = g_string_new(NULL);
  FOR_EACH (Fact, fact, study->facts)
    AppendHtml(out, "<dt>%s</dt><dd>%s</dd>\n", fact->key, fact->value);
  if (study->witness != NULL)
    AppendHtml(out, "<dt>SHA-256 of every output</dt><dd>%s</dd>\n", study->witness->checksum);
  return g_intern_string(out->str);
}

static const char *BodyHtml(const Study *study) {
  const char *indexes = IndexesHtml(study);
  const char *rivals = RivalsHtml(study);
  const char *cursor = CursorHtml(study);
  const char *callers = CallersHtml(study);
  const Step *last = LastStep(study);
  // clang-format off
  return HTML(study_html,
      {"title", Unbroken(StateTitle(study))},
      {"lookups", Unbroken(StateLookups(study))},
      {"link", NameLink(study)},
      {"noise", StateNoise(study)},
      {"picture", DrawLookups(study)},
      {"indexes", indexes}, {"without_indexes", HiddenIfEmpty(indexes)},
      {"rivals", rivals}, {"without_rivals", HiddenIfEmpty(rivals)},
      {"cursor", cursor}, {"without_cursor", HiddenIfEmpty(cursor)},
      {"baseline", Baseline(study)->name},
      {"steps", StepsHtml(study)},
      {"last", last->name},
      {"last_leaders", TableHtml(NewLeaderTable(last->totals))},
      {"results", TableHtml(NewStepTable(study))},
      {"speed", Unbroken(StateSpeed(study))},
      {"few_runs", StateFewRuns(study)},
      {"unclear", StateUnclear(study)},
      {"same_bytes", StateSameBytes(study)},
      {"grid", TableHtml(NewGridTable(study))},
      {"growth", TableHtml(NewGrowthTable(study))},
      {"original", OriginalHtml(study)},
      {"callers", callers}, {"without_callers", HiddenIfEmpty(callers)},
      {"counted_scale", SAY("%g", study->counted_scale)},
      {"uncounted", study->uncounted},
      {"facts", FactsHtml(study)},
      {"command", study->request->command},
      {"work", AllWorkHtml(study)},
      {"profiles", ProfilesHtml(study)},
      {"script", study_js});
  // clang-format on
}

GString *WritePage(const Study *study) {
  GString *out = g_string_new(NULL);
  AppendPage(out, StateTitle(study), BodyHtml(study), study_css);

  // The user's paths need not be UTF-8, but the page must be.
  g_autofree char *valid = g_utf8_make_valid(out->str, (gssize)out->len);
  return g_string_assign(out, valid);
}
