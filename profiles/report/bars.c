// Lengths are percentages across and ems down, so the picture fits any width with its text at full
// size. The shapes and the style are in bars*.svg.
#include "profiles/report/bars.h"

#include <math.h>

#include "profiles/analysis/verdict.h"
#include "profiles/report/page.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/embed.h"
#include "profiles/support/text.h"

EMBED_FILE(bars_svg, "profiles/report/bars.svg");
EMBED_FILE(bars_row_svg, "profiles/report/bars_row.svg");
EMBED_FILE(bars_lens_svg, "profiles/report/bars_lens.svg");

// In ems.
#define LINE_HEIGHT 1.5
#define BAR_HEIGHT 1.7
#define LENS_HEIGHT 3.2

#define LEAST_MAGNIFICATION 10
#define LAST_TICK 0.85   // of the width; a label beyond it would be cut off
#define LEAST_SHARE 0.05 // of a bar, for a function or for waiting to matter

// SVG does not wrap its text, so these keep it within a phone's width, in characters.
enum { LINE_WIDTH = 44, SHORT_NAME_WIDTH = 14, SWATCH_WIDTH = 3 };
enum { MOST_TICKS = 6, NUMBER_SIZE = G_ASCII_DTOSTR_BUF_SIZE };

// Neighbours in a bar must differ, so colours go by place. Dark and light take turns.
static const char *const colours[] = {"#a63603", "#e69f00", "#332288",
                                      "#88ccee", "#117733", "#cc79a7"};
#define REST_COLOUR "#9aa0a8"
#define WAITING_COLOUR "#dcdfe3"

// Lasts until the end of the block.
#define NUMBER(value) g_ascii_formatd((char[NUMBER_SIZE]){0}, NUMBER_SIZE, "%.6g", value)

typedef struct {
  const BarChart *chart;
  GPtrArray *functions; // their names, in the order of `colours`
} Picture;

static char *FormatLength(const BarChart *chart, double seconds) {
  return chart->is_counted ? FormatTime(round(seconds), "instructions") : FormatSeconds(seconds);
}

// The part of a bar that lies in the functions of this name.
static double SecondsIn(const BarChart *chart, const Bar *bar, const char *function) {
  if (bar->totals == NULL || !(bar->totals->profile->total_seconds > 0))
    return 0;
  double seconds = 0;
  FOR_EACH (Row, row, bar->totals->functions)
    if (g_str_equal(row->name, function))
      seconds += chart->functions != NULL ? row->total_seconds : row->self_seconds;
  return ShareOf(bar->totals->profile, seconds) * MIN(bar->cpu_seconds, bar->seconds);
}

static double SecondsWaiting(const Bar *bar) {
  double seconds = bar->seconds - bar->cpu_seconds;
  return bar->totals != NULL && seconds >= LEAST_SHARE * bar->seconds ? seconds : 0;
}

// A function matters by its share of a bar, and more so by what it changes from bar to bar.
static double WeighFunction(const BarChart *chart, const char *function) {
  double weight = 0;
  for (const Bar *bar = chart->bars; bar < chart->bars + chart->count; bar++) {
    double seconds = SecondsIn(chart, bar, function);
    weight = fmax(weight, seconds / bar->seconds);
    if (bar == chart->bars || bar->totals == NULL || bar[-1].totals == NULL)
      continue;
    double change = fabs(seconds - SecondsIn(chart, bar - 1, function));
    weight = fmax(weight, 2 * change / fmax(bar->seconds, bar[-1].seconds));
  }
  return weight;
}

// The weightiest function that is not chosen yet; NULL if none has a fair share of any bar.
static const char *ChooseNext(const BarChart *chart, GPtrArray *chosen) {
  const char *best = NULL;
  double best_weight = 0;
  for (const Bar *bar = chart->bars; bar < chart->bars + chart->count; bar++) {
    for (guint i = 0; bar->totals != NULL && i < bar->totals->functions->len; i++) {
      const Row *row = &g_array_index(bar->totals->functions, Row, i);
      if (!(ShareOf(bar->totals->profile, row->self_seconds) >= LEAST_SHARE) ||
          g_ptr_array_find_with_equal_func(chosen, row->name, g_str_equal, NULL))
        continue;
      double weight = WeighFunction(chart, row->name);
      if (weight > best_weight) {
        best = row->name;
        best_weight = weight;
      }
    }
  }
  return best;
}

static GPtrArray *ChooseFunctions(const BarChart *chart) {
  GPtrArray *chosen = g_ptr_array_new();
  while (chosen->len < G_N_ELEMENTS(colours)) {
    const char *next =
        chart->functions != NULL ? chart->functions[chosen->len] : ChooseNext(chart, chosen);
    if (next == NULL)
      break;
    g_ptr_array_add(chosen, (char *)next);
  }
  return chosen;
}

typedef struct {
  GString *out;
  unsigned lines;
  size_t used; // of the last one
} Key;

static void AddToKey(Key *key, const char *label, const char *colour) {
  g_autofree char *name = ShortenText(label, LINE_WIDTH - SWATCH_WIDTH);
  size_t width = SWATCH_WIDTH + TextWidth(name);
  if (key->used + width > LINE_WIDTH) {
    AppendHtml(key->out, "</text><text y=\"%sem\">", NUMBER(1 + LINE_HEIGHT * key->lines++));
    key->used = 0;
  }
  AppendHtml(key->out, "<tspan dx=\"%s\" fill=\"%s\">■</tspan> %s ", key->used > 0 ? "0.5em" : "0",
             colour, name);
  key->used += width;
}

// Returns its height.
static double AppendKey(GString *out, const Picture *picture) {
  bool has_waiting = false;
  for (size_t i = 0; i < picture->chart->count; i++)
    has_waiting |= SecondsWaiting(&picture->chart->bars[i]) > 0;
  if (picture->functions->len == 0 && !has_waiting)
    return 0;
  Key key = {.out = g_string_append(out, "<text y=\"1em\">"), .lines = 1};
  for (guint i = 0; i < picture->functions->len; i++)
    AddToKey(&key, picture->functions->pdata[i], colours[i]);
  AddToKey(&key, "the rest", REST_COLOUR);
  if (has_waiting)
    AddToKey(&key, "waiting", WAITING_COLOUR);
  g_string_append(out, "</text>");
  return LINE_HEIGHT * key.lines;
}

static char *DescribeGain(const Bar *bar) {
  const Gain *gain = bar->gain;
  if (gain == NULL || isnan(gain->ratio))
    return g_strdup("");
  Verdict verdict = {.before_seconds = bar[-1].seconds,
                     .after_seconds = bar->seconds,
                     .low = gain->low,
                     .high = gain->high};
  if (gain->difference != DIFFERENCE_DETECTED)
    return g_strdup(isnan(gain->low) || IsVague(&verdict) ? "unclear" : "no gain");
  g_autofree char *factor = FormatGain(fmax(gain->ratio, 1 / gain->ratio));
  return g_strdup_printf(gain->ratio > 1 ? "a gain of %s" : "slower, by %s", factor);
}

static void AppendPart(GString *out, const BarChart *chart, const char *name, const char *colour,
                       double start, double seconds, double scale) {
  if (!(seconds > 0))
    return;
  g_autofree char *printable = PrintableText(name);
  g_autofree char *time = FormatLength(chart, seconds);
  AppendHtml(out, "<rect x=\"%s%%\" width=\"%s%%\" height=\"100%%\" fill=\"%s\">",
             NUMBER(100 * start / scale), NUMBER(100 * seconds / scale), colour);
  AppendHtml(out, "<title>%s: %s</title></rect>", printable, time);
}

// A dashed outline of the bar before shows even a small gain.
static void AppendParts(GString *out, const Picture *picture, const Bar *bar, double scale) {
  if (bar->gain != NULL && bar[-1].seconds <= scale)
    AppendHtml(out, "<rect class=\"before\" width=\"%s%%\" height=\"100%%\"/>",
               NUMBER(100 * bar[-1].seconds / scale));
  double start = 0;
  for (guint i = 0; i < picture->functions->len; i++) {
    double seconds = SecondsIn(picture->chart, bar, picture->functions->pdata[i]);
    AppendPart(out, picture->chart, picture->functions->pdata[i], colours[i], start, seconds,
               scale);
    start += seconds;
  }
  double waiting = SecondsWaiting(bar);
  double busy = bar->seconds - waiting;
  AppendPart(out, picture->chart, "the rest", REST_COLOUR, start, MAX(0, busy - start), scale);
  AppendPart(out, picture->chart, "waiting", WAITING_COLOUR, busy, waiting, scale);
}

// Returns its height. A long name gets a line of its own.
static double AppendRow(GString *out, const Picture *picture, const Bar *bar, double scale,
                        double y) {
  g_autoptr(GString) parts = g_string_new(NULL);
  bool has_time = bar->seconds > 0;
  if (has_time)
    AppendParts(parts, picture, bar, scale);
  g_autofree char *whole =
      has_time ? FormatLength(picture->chart, bar->seconds) : g_strdup(bar->absence);
  bool states_sum = bar->sum != NULL;
  g_autofree char *remark =
      states_sum ? g_strdup_printf("in %s, %s in all", picture->chart->functions_noun, whole)
                 : DescribeGain(bar);
  g_autofree char *name = ShortenText(bar->name, LINE_WIDTH);
  bool is_long = TextWidth(name) > SHORT_NAME_WIDTH;
  double text_height = is_long ? 2 * LINE_HEIGHT : LINE_HEIGHT;
  FILL_SLOTS(out, bars_row_svg, {"y", NUMBER(y)}, {"seconds", NUMBER(fmax(bar->seconds, 0))},
             {"name", name}, {"new_line", is_long ? "x=\"0\" dy=\"1.5em\"" : ""},
             {"time", states_sum ? bar->sum : whole}, {"remark", remark},
             {"below_text", NUMBER(text_height)}, {"parts", parts->str});
  return text_height + BAR_HEIGHT;
}

// Ticks are 1, 2 or 5 times a power of ten apart.
static void AppendAxis(GString *out, double scale, double y) {
  double power = pow(10, floor(log10(scale / MOST_TICKS)));
  double least = scale / MOST_TICKS / power;
  double stride = power * (least > 5 ? 10 : least > 2 ? 5 : 2);
  AppendHtml(out, "<svg y=\"%sem\" class=\"axis\"><line x2=\"100%%\"/>\n", NUMBER(y));
  for (int tick = 0; tick * stride < LAST_TICK * scale; tick++) {
    const char *x = NUMBER(100 * tick * stride / scale);
    AppendHtml(out, "<line x1=\"%s%%\" x2=\"%s%%\" y2=\"1.1em\"/>", x, x);
    AppendHtml(out, "<text x=\"%s%%\" dx=\"4\" y=\"1.1em\">%s %s</text>\n", x,
               NUMBER(tick * stride * (scale < 1 ? 1000 : 1)), scale < 1 ? "ms" : "s");
  }
  g_string_append(out, "</svg>\n");
}

// The longest time up to `limit`, or 0.
static double Longest(const BarChart *chart, double limit) {
  double longest = 0;
  for (const Bar *bar = chart->bars; bar < chart->bars + chart->count; bar++)
    if (bar->seconds <= limit)
      longest = MAX(longest, bar->seconds);
  return longest;
}

// The bars up to `limit`, and their axis, from `y` down. Returns where they end.
static double AppendPanel(GString *out, const Picture *picture, double limit, double y) {
  const BarChart *chart = picture->chart;
  double scale = Longest(chart, limit);
  for (const Bar *bar = chart->bars; bar < chart->bars + chart->count; bar++)
    if (isinf(limit) || bar->seconds <= limit)
      y += AppendRow(out, picture, bar, scale, y);
  if (scale > 0 && !chart->is_counted)
    AppendAxis(out, scale, y);
  return y + LINE_HEIGHT;
}

// Each lens magnifies the short bars of the panel above it. Returns where the last one ends.
static double AppendLenses(GString *out, const Picture *picture, double y) {
  double above = Longest(picture->chart, INFINITY);
  double scale;
  while ((scale = Longest(picture->chart, above / LEAST_MAGNIFICATION)) > 0) {
    g_autoptr(GString) rows = g_string_new(NULL);
    double height = AppendPanel(rows, picture, scale, LENS_HEIGHT);
    g_autofree char *magnification = FormatCount((uint64_t)round(above / scale));
    FILL_SLOTS(out, bars_lens_svg, {"y", NUMBER(y)}, {"rows", rows->str},
               {"depth", NUMBER(height - LENS_HEIGHT / 2)}, {"sliver", NUMBER(100 * scale / above)},
               {"magnification", magnification});
    y += height;
    above = scale;
  }
  return y;
}

double AppendBars(GString *out, const BarChart *chart) {
  g_autoptr(GPtrArray) functions = ChooseFunctions(chart);
  Picture picture = {chart, functions};
  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GString) rows = g_string_new(NULL);
  g_autoptr(GString) lenses = g_string_new(NULL);
  double height = AppendKey(key, &picture);
  height = AppendPanel(rows, &picture, INFINITY, height);
  height = AppendLenses(lenses, &picture, height);
  FILL_SLOTS(out, bars_svg, {"height", NUMBER(height)}, {"label", chart->label}, {"key", key->str},
             {"rows", rows->str}, {"lenses", lenses->str});
  return height;
}
