// The data for the study's two plots. Their looks are in page/overview.gp and page/growth.gp.
#include <math.h>

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/gnuplot.h"
#include "benchmarks/study/present.h"
#include "benchmarks/study/words.h"
#include "profiles/report/palette.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/text.h"

EMBED_FILE(overview_script, "benchmarks/study/page/overview.gp");
EMBED_FILE(growth_script, "benchmarks/study/page/growth.gp");

// What every back end does, so that the rows can be compared. They have colours of their own in
// profiles/report/palette.c.
static const char *const operations[] = {
    "FindRelocAtPos",    "FindSymbolAtPos", "FindSegmentAtPos", "GetRelocPosition",
    "GetTargetPosition", "CutRange",        "JoinSections",     "ResolveLocation",
    "InsertReloc",       "InsertSymbol",
};
enum { OPERATION_COUNT = G_N_ELEMENTS(operations), REST = OPERATION_COUNT };

// What the scripts leave room for, in columns.
enum { STEP_WIDTH = 16 };

static const Colour colour_of_rest = {"#e4e1db", "#111111"};

static void PushFunction(PlotData *data, const char *name, Colour colour) {
  PushPlotText(data, "function_name", name);
  PushPlotText(data, "paint", colour.fill);
  PushPlotText(data, "ink", colour.ink);
}

static void PushTime(PlotData *data, const Study *study, const Step *step) {
  const char *time = Keep(FormatTiming(step->timing, study->request->plan));
  bool has_gain = step->speed_up.difference == DIFFERENCE_DETECTED;
  PushPlotText(data, "name", Keep(ShortenText(step->name, STEP_WIDTH)));
  PushPlotNumber(data, "seconds", step->timing->time.median);
  PushPlotText(data, "time_label",
               has_gain ? SAY("%s (%s)", time, ClaimAsFigure(step->speed_up)) : time);
}

// A picture may be seen alone, so it explains its own marks.
static const char *StateFootnote(const Study *study) {
  const char *fork = "";
  FOR_EACH (Step, step, study->steps)
    if (step->previous != NULL && step->previous != step - 1 && strlen(step->name) <= STEP_WIDTH)
      fork =
          SAY("%s builds on %s. ", step->name, Keep(ShortenText(step->previous->name, STEP_WIDTH)));
  return SAY("%s%s", fork, IsNoisy(study) ? "Busy machine." : "");
}

// The innermost operation on the path's stack, or REST.
static size_t OperationOf(const Profile *profile, PathId id) {
  for (; id != NO_PATH; id = PathAt(profile, id)->parent)
    for (size_t i = 0; i < OPERATION_COUNT; i++)
      if (g_str_equal(FunctionAt(profile, PathAt(profile, id)->function)->name, operations[i]))
        return i;
  return REST;
}

static void PushShares(PlotData *data, const Step *step) {
  double shares[OPERATION_COUNT + 1] = {0};
  const Profile *profile = step->totals != NULL ? step->totals->profile : NULL;
  for (PathId id = 0; profile != NULL && id < profile->paths->len; id++)
    shares[OperationOf(profile, id)] += ShareOf(profile, PathAt(profile, id)->self_seconds);
  for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
    PushPlotNumber(data, "share", shares[i]);
}

char *DrawOverview(const Study *study, Shape shape, GError **error) {
  g_autoptr(PlotData) data = NewPlotData();
  for (size_t i = 0; i < OPERATION_COUNT; i++)
    PushFunction(data, operations[i], ColourOf(operations[i]));
  PushFunction(data, "rest of the linker", colour_of_rest);
  FOR_EACH (Step, step, study->steps) {
    PushTime(data, study, step);
    PushShares(data, step);
  }

  SetPlotText(data, "headline", shape == SHAPE_STANDALONE ? StateTitle(study) : "");
  SetPlotText(data, "footnote", StateFootnote(study));
  SetPlotNumber(data, "is_wide", shape != SHAPE_NARROW);
  return DrawPlot(overview_script, data, StateSpeed(study), error);
}

char *DrawGrowth(const Study *study, Shape shape, GError **error) {
  g_autoptr(PlotData) data = NewPlotData();
  for (guint point = 0; point < study->series->len; point++)
    PushPlotNumber(data, "scale", TrialAt(study->series, point)->link.size);
  FOR_EACH (Contender, contender, study->contenders) {
    Guess exponent = GuessGrowth(study->series, contender->name);
    const char *name = Keep(ShortenText(contender->name, STEP_WIDTH));
    PushPlotText(data, "legend",
                 isnan(exponent.value) ? SAY("%s: timed out", name)
                                       : SAY("%s: %.1f (%.1f to %.1f)", name, exponent.value,
                                             exponent.low, exponent.high));
    for (guint point = 0; point < study->series->len; point++)
      PushPlotNumber(data, "seconds",
                     FindTiming(TrialAt(study->series, point), contender->name)->time.median);
  }
  SetPlotNumber(data, "is_wide", shape != SHAPE_NARROW);
  return DrawPlot(growth_script, data, StateGrowth(study), error);
}
