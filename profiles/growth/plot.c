// Places are percentages of the plot, so it stretches to any page while its text keeps its size.
#include "profiles/growth/plot.h"

#include <math.h>

#include "profiles/growth/wording.h"
#include "profiles/report/page.h"
#include "profiles/report/units.h"

enum { MOST_LINES = 5, STEPS = 24, MOST_TICKS = 7 };

// The logarithms of an axis's ends.
typedef struct {
  double from, to;
} Axis;

// Line 0 is the whole run, which has no trend. Its number picks a line's colour in the style sheet.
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

static const GrowthPoint *PointsOf(const Plot *plot, size_t line) {
  return line == 0 ? plot->forecast->runs : plot->trends[line]->points;
}

// The subject of the finding comes first, and then the largest predictions.
static Plot LayOut(const Forecast *forecast) {
  const Series *series = forecast->series;
  Plot plot = {forecast, .line_count = 1, .first_size = fmin(series->sizes[0], forecast->size),
               .last_size = fmax(LargestSize(series), forecast->size)};
  for (guint i = 0; i <= forecast->trends->len && plot.line_count < MOST_LINES; i++) {
    const Trend *trend = i == 0 ? forecast->subject : TrendAt(forecast, i - 1);
    if (trend->fit_count > 0 && (i == 0 || trend != forecast->subject))
      plot.trends[plot.line_count++] = trend;
  }
  double least = forecast->seconds.low;
  double most = forecast->seconds.high;
  for (size_t line = 0; line < plot.line_count; line++)
    for (size_t size = 0; size < series->size_count; size++)
      if (PointsOf(&plot, line)[size].cost > 0) {
        least = fmin(least, PointsOf(&plot, line)[size].cost);
        most = fmax(most, PointsOf(&plot, line)[size].cost);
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

// A line from one size to another. The whole run and the subject have a band where it is predicted.
static void AppendStretch(GString *out, const Plot *plot, size_t line, double from, double to,
                          bool is_predicted) {
  g_autoptr(GString) middle = g_string_new(NULL);
  g_autoptr(GString) band = g_string_new(NULL);
  for (int step = 0; step <= STEPS; step++) {
    double size = from * pow(to / from, (double)step / STEPS);
    Guess seconds = PredictSeconds(plot->forecast, plot->trends[line], size);
    double x = PlaceSize(plot, size);
    g_string_append_printf(middle, "%.2f,%.2f ", x, PlaceSeconds(plot, seconds.value));
    g_string_append_printf(band, "%.2f,%.2f ", x, PlaceSeconds(plot, seconds.high));
    g_autofree char *low = g_strdup_printf("%.2f,%.2f ", x, PlaceSeconds(plot, seconds.low));
    g_string_prepend(band, low);
  }
  if (is_predicted && line <= 1)
    AppendHtml(out, "<polygon class=\"band line-%zu\" points=\"%s\"/>\n", line, band->str);
  AppendHtml(out, "<polyline class=\"%s line-%zu\" points=\"%s\"/>\n",
             is_predicted ? "predicted" : "fitted", line, middle->str);
}

static void AppendLines(GString *out, const Plot *plot) {
  double largest = LargestSize(plot->forecast->series);
  g_string_append(out, "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">\n");
  for (size_t line = plot->line_count; line-- > 0;) {
    AppendStretch(out, plot, line, plot->first_size, largest, false);
    if (plot->last_size > largest)
      AppendStretch(out, plot, line, largest, plot->last_size, true);
  }
  g_string_append(out, "</svg>\n");
}

static const char *NameOf(const Plot *plot, size_t line) {
  return line == 0 ? "the whole run" : plot->trends[line]->function->name;
}

static void AppendPoints(GString *out, const Plot *plot, size_t line) {
  for (size_t size = 0; size < plot->forecast->series->size_count; size++) {
    const GrowthPoint *point = &PointsOf(plot, line)[size];
    g_autofree char *seconds = FormatSeconds(point->cost);
    if (point->cost > 0)
      AppendHtml(out,
                 "<text class=\"point line-%zu\" x=\"%.1f%%\" y=\"%.1f%%\">%s"
                 "<title>%s: %s</title></text>\n",
                 line, PlaceSize(plot, point->size), PlaceSeconds(plot, point->cost), marks[line],
                 NameOf(plot, line), seconds);
  }
}

static void AppendLegend(GString *out, const Plot *plot) {
  g_string_append(out, "<ul class=\"legend\">\n");
  for (size_t line = 0; line < plot->line_count; line++) {
    const Trend *trend = plot->trends[line];
    AppendHtml(out, "<li><span class=\"line-%zu\">%s</span> %s%s</li>\n", line, marks[line],
               NameOf(plot, line), trend != NULL && trend->has_callees ? ", with callees" : "");
  }
  g_string_append(out, "</ul>\n");
}

void AppendGrowthPlot(GString *out, const Forecast *forecast) {
  Plot plot = LayOut(forecast);
  g_string_append(out, "<div class=\"plot\"><svg role=\"img\" aria-label=\"CPU time against "
                       "size, both on logarithmic scales\">\n");
  AppendSecondsAxis(out, &plot);
  AppendSizeAxis(out, &plot);
  AppendLines(out, &plot);
  for (size_t line = plot.line_count; line-- > 0;)
    AppendPoints(out, &plot, line);
  g_string_append(out, "<text class=\"x\" x=\"50%\" y=\"100%\" dy=\"2.7em\">size n</text>\n"
                       "</svg></div>\n");
  AppendLegend(out, &plot);
}
