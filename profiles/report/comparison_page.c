// Two recordings, or a ladder of commands, as one page.
#include <math.h>

#include "profiles/report/bars.h"
#include "profiles/report/explorer.h"
#include "profiles/report/ladder.h"
#include "profiles/report/page.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/machine.h"

EMBED_FILE(comparison_html, "profiles/report/comparison.html");
EMBED_FILE(ladder_html, "profiles/report/ladder.html");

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

// Paired runs have no files to name, and a table has their figures.
static void AppendSide(GString *out, const Comparison *comparison, const char *side,
                       const char *title, const Profile *profile) {
  bool is_paired = comparison->pairing != NULL;
  g_autofree char *file = g_filename_display_basename(title);
  g_autofree char *command =
      is_paired ? g_strdup(GetFact(profile, "command")) : DescribeCommand(file, profile);
  g_autofree char *run = is_paired ? g_strdup("") : DescribeRun(profile);
  AppendHtml(out, "<p class=\"note\">%s: <code>%s</code><br>%s</p>\n", side, command, run);
  AppendWarnings(out, side, profile->warnings);
}

static void AppendComparison(GString *out, const char *id, const Comparison *comparison) {
  g_autoptr(GString) sides = g_string_new(NULL);
  if (comparison->pairing != NULL) {
    g_autoptr(Table) table = NewSideTable(comparison);
    AppendHtmlTable(sides, table);
  }
  AppendSide(sides, comparison, "Before", comparison->before_title, comparison->before->profile);
  AppendSide(sides, comparison, "After", comparison->after_title, comparison->after->profile);
  g_autoptr(GString) explorer = g_string_new(NULL);
  if (comparison->pairing != NULL && comparison->changes->len == 0)
    AppendHtml(explorer, "<p class=\"absent\">%s</p>\n", TOO_FEW_SAMPLES);
  else
    AppendChangeExplorer(explorer, id, comparison);
  g_autofree char *headline = DescribeVerdict(comparison);
  g_autofree char *scope = DescribeScope(comparison);
  g_autofree char *saving = DescribeSaving(&comparison->verdict);
  FILL_SLOTS(out, comparison_html, {"headline", headline}, {"saving", saving}, {"scope", scope},
             {"sides", sides->str}, {"explorer", explorer->str});
}

void AppendHtmlComparison(GString *out, const Comparison *comparison) {
  g_autofree char *before = g_filename_display_basename(comparison->before_title);
  g_autofree char *after = g_filename_display_basename(comparison->after_title);
  g_autofree char *title = g_strdup_printf("%s against %s", before, after);
  g_autoptr(GString) body = g_string_new(NULL);
  AppendHtml(body, "<h1>%s</h1>\n", title);
  AppendComparison(body, "function", comparison);
  AppendPage(out, title, body->str, NULL);
}

static Gain GainOf(const Verdict *verdict) {
  return GainBetween(verdict->gain, verdict->low, verdict->high, 0);
}

static void AppendLadderBars(GString *out, Ladder ladder, char **labels) {
  g_autofree Bar *bars = NEW_ZEROED(Bar, ladder.count + 1);
  g_autofree Gain *gains = NEW_ZEROED(Gain, ladder.count + 1);
  for (size_t rung = 0; rung <= ladder.count; rung++) {
    const Totals *totals = TotalsOfRung(ladder, rung);
    if (rung > 0)
      gains[rung] = GainOf(&ladder.steps[rung - 1].verdict);
    bars[rung] = (Bar){.name = labels[rung],
                       .seconds = CostOfRung(ladder, rung),
                       .totals = totals->functions->len > 0 ? totals : NULL,
                       .cpu_seconds = ladder.steps->pairing->method == METHOD_INSTRUCTIONS
                                          ? INFINITY
                                          : totals->profile->cpu_seconds,
                       .gain = rung > 0 ? &gains[rung] : NULL};
  }
  AppendBars(out, &(BarChart){bars, ladder.count + 1,
                              .label = "The cost of each step, split by function",
                              .is_counted = ladder.steps->pairing->method == METHOD_INSTRUCTIONS});
}

static char *DescribeWhole(Ladder ladder, char **labels) {
  Comparison whole = ladder.steps[ladder.count - 1];
  whole.verdict = whole.pairing->over_first;
  g_autofree char *verdict = DescribeVerdict(&whole);
  return g_strdup_printf(
      "From %s to %s%s. %s", labels[0], labels[ladder.count],
      AgreementOfLadder(ladder) >= AGREEMENT_VARIES ? ", whose results DIFFER on the way" : "",
      verdict);
}

// A lone step lies open.
static void AppendSteps(GString *out, Ladder ladder, char **labels) {
  for (size_t i = 0; i < ladder.count; i++) {
    g_autofree char *id =
        ladder.count > 1 ? g_strdup_printf("step%zu", i + 1) : g_strdup("function");
    AppendHtml(out, "<details%s><summary>From %s to %s</summary>\n",
               ladder.count > 1 ? "" : " open", labels[i], labels[i + 1]);
    AppendComparison(out, id, &ladder.steps[i]);
    g_string_append(out, "</details>\n");
  }
}

void AppendHtmlLadder(GString *out, Ladder ladder) {
  g_auto(GStrv) labels = LabelRungs(ladder);
  g_autoptr(GString) title = g_string_new(ladder.steps->before_title);
  for (size_t i = 0; i < ladder.count; i++)
    g_string_append_printf(title, " → %s", ladder.steps[i].after_title);
  if (ladder.subject != NULL)
    g_string_prepend(g_string_prepend(title, ": "), ladder.subject);
  g_autoptr(GString) bars = g_string_new(NULL);
  g_autoptr(GString) table = g_string_new(NULL);
  g_autoptr(GString) steps = g_string_new(NULL);
  g_autoptr(Table) rows = NewLadderTable(ladder);
  AppendLadderBars(bars, ladder, labels);
  rows->keeps_order = true; // a step has several rows
  AppendHtmlTable(table, rows);
  AppendSteps(steps, ladder, labels);
  g_autofree char *headline = DescribeWhole(ladder, labels);
  g_autofree char *legend = DescribeLadder(ladder);
  g_autofree char *machine = DescribeMachine();
  g_autoptr(GString) body = g_string_new(NULL);
  FILL_SLOTS(body, ladder_html, {"title", title->str}, {"headline", headline}, {"bars", bars->str},
             {"table", table->str}, {"legend", legend}, {"machine", machine},
             {"steps", steps->str});
  AppendPage(out, title->str, body->str, NULL);
}
