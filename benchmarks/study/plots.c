// The data for the study's two plots. Their looks are in page/overview.gp and page/growth.gp.
#include <math.h>

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/gnuplot.h"
#include "benchmarks/study/present.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/text.h"

EMBED_FILE(overview_script, "benchmarks/study/page/overview.gp");
EMBED_FILE(growth_script, "benchmarks/study/page/growth.gp");

// With the entry for the rest, the legend has two full lines.
enum { MOST_FEATURED = 7 };
#define LEAST_FEATURED_SHARE 0.03

// What the scripts leave room for, in columns.
enum { BACK_END_WIDTH = 12, FUNCTION_WIDTH = 25, HEADLINE_WIDTH = 88 };

static const Colour colour_of_rest = {"#e4e1db", "#111111"};

static double SelfShare(const Step *step, const char *function) {
  double seconds = 0;
  FOR_EACH (Row, row, step->trace.totals->functions)
    seconds += g_str_equal(row->name, function) ? row->self_seconds : 0;
  return ShareOf(step->trace.totals->profile, seconds);
}

static void Feature(GPtrArray *featured, const char *function) {
  if (featured->len < MOST_FEATURED &&
      !g_ptr_array_find_with_equal_func(featured, function, g_str_equal, NULL))
    g_ptr_array_add(featured, (char *)function);
}

// The functions that get a colour: the lookups, then each step's first, then each step's second...
static GPtrArray *ChooseFeatured(const Study *study) {
  GPtrArray *featured = g_ptr_array_new();
  for (size_t i = 0; i < G_N_ELEMENTS(lookups); i++)
    Feature(featured, lookups[i]);
  for (guint rank = 0; rank < MOST_FEATURED; rank++) {
    FOR_EACH (Step, step, study->steps) {
      if (step->trace.totals == NULL || rank >= step->ranking->len)
        continue;
      const Row *row = step->ranking->pdata[rank];
      if (SelfShare(step, row->name) >= LEAST_FEATURED_SHARE)
        Feature(featured, row->name);
    }
  }
  return featured;
}

Palette *ChooseColours(const Study *study) {
  g_autoptr(GPtrArray) featured = ChooseFeatured(study);
  Palette *palette = NewPalette();
  for (guint i = 0; i < featured->len; i++)
    AssignColour(palette, featured->pdata[i]);
  return palette;
}

static void PushShortText(PlotData *data, const char *array, const char *text, size_t width) {
  g_autofree char *shortened = ShortenText(text, width);
  PushPlotText(data, array, shortened);
}

static void PushFunction(PlotData *data, const char *name, Colour colour) {
  PushShortText(data, "function_name", name, FUNCTION_WIDTH);
  PushPlotText(data, "paint", colour.fill);
  PushPlotText(data, "ink", colour.ink);
}

static void PushTime(PlotData *data, const Study *study, const Step *step) {
  g_autofree char *time = FormatTiming(step->timing, study->request->plan);
  g_autofree char *gain = FormatGain(step->speed_up);
  bool has_gain = step != StepAt(study, 0) && !isnan(step->speed_up);
  g_autofree char *label = has_gain ? g_strdup_printf("%s (%s)", time, gain) : g_strdup(time);
  PushShortText(data, "name", step->name, BACK_END_WIDTH);
  PushPlotNumber(data, "seconds", step->timing->time.median);
  PushPlotText(data, "time_label", label);
  for (size_t i = 0; i < G_N_ELEMENTS(lookups); i++)
    PushPlotNumber(data, "lookup_seconds", InclusiveSeconds(step->trace.totals, lookups[i]));
}

// Every row has a share for every entry of the legend; the last is what the others leave.
static void PushShares(PlotData *data, const Step *step, const GPtrArray *featured) {
  bool has_profile = step->hot_count > 0;
  double rest = has_profile ? 1 : 0;
  for (guint i = 0; i < featured->len; i++) {
    double share = has_profile ? SelfShare(step, featured->pdata[i]) : 0;
    PushPlotNumber(data, "share", share);
    rest -= share;
  }
  PushPlotNumber(data, "share", rest);
}

char *DrawOverview(const Study *study, Shape shape, GError **error) {
  g_autoptr(PlotData) data = NewPlotData();
  g_autoptr(GPtrArray) featured = ChooseFeatured(study);
  g_autoptr(Palette) palette = ChooseColours(study);
  for (guint i = 0; i < featured->len; i++)
    PushFunction(data, featured->pdata[i], ColourOf(palette, featured->pdata[i]));
  PushFunction(data, "all others", colour_of_rest);
  FOR_EACH (Step, step, study->steps) {
    PushTime(data, study, step);
    PushShares(data, step, featured);
  }

  g_autofree char *headline = ShortenText(StateSpeed(study), HEADLINE_WIDTH);
  SetPlotText(data, "headline", shape == SHAPE_STANDALONE ? headline : "");
  SetPlotNumber(data, "is_wide", shape != SHAPE_NARROW);
  return DrawPlot(overview_script, data, StateResult(study), error);
}

char *DrawGrowth(const Study *study, Shape shape, GError **error) {
  g_autoptr(PlotData) data = NewPlotData();
  for (guint point = 0; point < study->sweep->len; point++)
    PushPlotNumber(data, "scale", TrialAt(study->sweep, point)->link.size);
  for (guint i = 0; i < study->steps->len; i++) {
    double exponent = GrowthExponent(study->sweep, StepAt(study, i)->name);
    g_autofree char *name = ShortenText(StepAt(study, i)->name, BACK_END_WIDTH);
    g_autofree char *legend = isnan(exponent)
                                  ? g_strdup_printf("%s: timed out", name)
                                  : g_strdup_printf("%s: exponent %.2f", name, exponent);
    PushPlotText(data, "legend", legend);
    for (guint point = 0; point < study->sweep->len; point++)
      PushPlotNumber(data, "seconds", TimingAt(TrialAt(study->sweep, point), i)->time.median);
  }
  SetPlotNumber(data, "is_wide", shape != SHAPE_NARROW);
  return DrawPlot(growth_script, data, StateGrowth(study), error);
}
