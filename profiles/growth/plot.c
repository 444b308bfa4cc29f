// Places are percentages of the plot, so it stretches to any page while its text keeps its size.
#include "profiles/growth/plot.h"

#include <math.h>

#include "profiles/growth/wording.h"
#include "profiles/report/page.h"
#include "profiles/report/palette.h"
#include "profiles/report/units.h"

enum { MOST_LINES = 5, STEPS = 24, MOST_TICKS = 7 };

// The logarithms of an axis's ends.
typedef struct {
  double from, to;
} Axis;

// Line 0 is the whole run, which has no trend.
typedef struct {
  const Forecast *forecast;
  const Trend *trends[MOST_LINES];
  size_t line_count;
  double first_size, last_size;
  Axis sizes, seconds;
} Plot;

static const char *const marks[MOST_LINES] = {"●", "■", "▲", "◆", "▼"};

static double Place(Axis axis, double value) {
  return 100 * (log(value) - axis.from) / (axis.to - axis.from);
}

static double PlaceSize(const Plot *plot, double size) {
  return Place(plot->sizes, size);
}

static double PlaceSeconds(const Plot *plot, double seconds) {
  return 100 - Place(plot->seconds, seconds);
}

static Axis AxisAround(double least, double most) {
  double margin = 0.04 * log(most / least) + 0.05;
  return (Axis){log(least) - margin, log(most) + margin};
}

static double TimeAt(const Plot *plot, size_t line, size_t size) {
  return line == 0 ? MeasureTime(plot->forecast->series, NULL, size).cost
                   : plot->trends[line]->times.at[size];
}

static Plot LayOut(const Forecast *forecast) {
  const Series *series = forecast->series;
  bool predicts = isfinite(forecast->seconds.high) && forecast->size > LargestSize(series);
  Plot plot = {forecast, .line_count = 1, .first_size = series->sizes[0],
               .last_size = predicts ? forecast->size : LargestSize(series)};
  for (guint i = 0; i < forecast->trends->len && plot.line_count < MOST_LINES; i++)
    if (TrendAt(forecast, i)->share > 0)
      plot.trends[plot.line_count++] = TrendAt(forecast, i);
  double least = INFINITY;
  double most = predicts ? forecast->seconds.high : 0;
  for (size_t line = 0; line < plot.line_count; line++)
    for (size_t size = 0; size < series->size_count; size++) {
      least = fmin(least, TimeAt(&plot, line, size) > 0 ? TimeAt(&plot, line, size) : INFINITY);
      most = fmax(most, TimeAt(&plot, line, size));
    }
  plot.sizes = AxisAround(plot.first_size, plot.last_size);
  plot.seconds = AxisAround(least, most);
  return plot;
}

// Powers of ten, thinned out where there are many, and with 2 and 5 between where there are few.
static void AppendSecondsAxis(GString *out, const Plot *plot) {
  static const double multiples[] = {1, 2, 5};
  double decades = (plot->seconds.to - plot->seconds.from) / M_LN10;
  size_t multiple_count = decades * 3 <= MOST_TICKS ? 3 : 1;
  for (int power = (int)floor(plot->seconds.from / M_LN10); power * M_LN10 < plot->seconds.to;
       power += (int)ceil(decades / MOST_TICKS))
    for (size_t i = 0; i < multiple_count; i++) {
      double seconds = multiples[i] * pow(10, power);
      double y = PlaceSeconds(plot, seconds);
      if (y >= 0 && y <= 100)
        AppendHtml(out,
                   "<line class=\"grid\" x2=\"100%%\" y1=\"%.1f%%\" y2=\"%.1f%%\"/>"
                   "<text class=\"y\" x=\"-6\" y=\"%.1f%%\">%g %s</text>\n",
                   y, y, y, seconds < 1 ? seconds * 1000 : seconds, seconds < 1 ? "ms" : "s");
    }
}

static void AppendSizeTick(GString *out, const Plot *plot, double size, const char *kind) {
  g_autofree char *label = FormatSize(size);
  double x = PlaceSize(plot, size);
  AppendHtml(out,
             "<line class=\"grid\" y2=\"100%%\" x1=\"%.1f%%\" x2=\"%.1f%%\"/>"
             "<text class=\"x %s\" x=\"%.1f%%\" y=\"100%%\" dy=\"1.3em\">%s</text>\n",
             x, x, kind, x, label);
}

// The ends always have a label. A size between them has one if there is room on a phone.
static void AppendSizeAxis(GString *out, const Plot *plot) {
  const double room = 24;
  const Series *series = plot->forecast->series;
  AppendSizeTick(out, plot, plot->first_size, "");
  AppendSizeTick(out, plot, plot->last_size, "last");
  double next_label = PlaceSize(plot, plot->last_size) - room / 2;
  for (size_t size = series->size_count; size-- > 0;) {
    double x = PlaceSize(plot, series->sizes[size]);
    if (next_label - x >= room && x - PlaceSize(plot, plot->first_size) >= room) {
      AppendSizeTick(out, plot, series->sizes[size], "");
      next_label = x;
    }
  }
}

// The whole run and the leader have a band for their range.
static void AppendPrediction(GString *out, const Plot *plot, size_t line) {
  double from = LargestSize(plot->forecast->series);
  g_autoptr(GString) middle = g_string_new(NULL);
  g_autoptr(GString) band = g_string_new(NULL);
  for (int step = 0; step <= STEPS && plot->last_size > from; step++) {
    double size = from * pow(plot->last_size / from, (double)step / STEPS);
    Guess seconds = PredictSeconds(plot->forecast, plot->trends[line], size);
    double x = PlaceSize(plot, size);
    g_string_append_printf(middle, "%.2f,%.2f ", x, PlaceSeconds(plot, seconds.value));
    g_string_append_printf(band, "%.2f,%.2f ", x, PlaceSeconds(plot, seconds.high));
    g_autofree char *low = g_strdup_printf("%.2f,%.2f ", x, PlaceSeconds(plot, seconds.low));
    g_string_prepend(band, low);
  }
  AppendHtml(out,
             "<polygon class=\"band\" points=\"%s\"/><polyline class=\"predicted\" points=\"%s\"/>",
             line <= 1 ? band->str : "", middle->str);
}

// A function has the colour that it has in the table, and on every other page.
static void AppendLine(GString *out, GString *legend, const Plot *plot, size_t line) {
  const Series *series = plot->forecast->series;
  const char *name = line == 0 ? "the whole run" : plot->trends[line]->function->name;
  const char *colour = line == 0 ? "var(--ink)" : ColourOf(name).fill;
  AppendHtml(legend, "<li><span style=\"color:%s\">%s</span> %s</li>\n", colour, marks[line], name);
  AppendHtml(out,
             "<g style=\"color:%s\"><svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">",
             colour);
  AppendPrediction(out, plot, line);
  g_autoptr(GString) corners = g_string_new(NULL);
  g_autoptr(GString) points = g_string_new(NULL);
  for (size_t size = 0; size < series->size_count; size++) {
    if (TimeAt(plot, line, size) <= 0)
      continue;
    g_autofree char *seconds = FormatSeconds(TimeAt(plot, line, size));
    double x = PlaceSize(plot, series->sizes[size]);
    double y = PlaceSeconds(plot, TimeAt(plot, line, size));
    g_string_append_printf(corners, "%.2f,%.2f ", x, y);
    AppendHtml(points,
               "<text class=\"point\" x=\"%.1f%%\" y=\"%.1f%%\">%s<title>%s: %s</title></text>\n",
               x, y, marks[line], name, seconds);
  }
  g_string_append_printf(out, "<polyline class=\"measured\" points=\"%s\"/></svg>\n%s</g>\n",
                         corners->str, points->str);
}

void AppendGrowthPlot(GString *out, GString *legend, const Forecast *forecast) {
  Plot plot = LayOut(forecast);
  AppendSecondsAxis(out, &plot);
  AppendSizeAxis(out, &plot);
  for (size_t line = 0; line < plot.line_count; line++)
    AppendLine(out, legend, &plot, line);
}
