// The sentences and tables of a forecast.
#include "profiles/growth/wording.h"

#include <math.h>

#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/names.h"

// A run of this length has 50 samples at the usual rate.
#define TELLING_RUN_SECONDS 0.2

// An exponent under this is spoken of as no growth.
#define LEAST_GROWTH 0.3

enum { NAME_WIDTH = 70 };    // of a name in a sentence
enum { LEAST_SAMPLES = 10 }; // for a leader to be named while the verdict is unclear
enum { LEADERS = 3 };        // that may get a sentence about the cache

char *FormatSize(double size) {
  return size == floor(size) && size < 1e18 ? FormatCount((uint64_t)size)
                                            : g_strdup_printf("%.15g", size);
}

static double RoundToTwoDigits(double number) {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  return g_ascii_strtod(g_ascii_formatd(text, sizeof text, "%.1e", number), NULL);
}

// Adding zero takes the sign off -0.
double RoundExponent(double exponent) {
  return round(exponent * 100) / 100 + 0.0;
}

static char *FormatRange(Guess seconds) {
  g_autofree char *low = FormatSeconds(seconds.low);
  g_autofree char *high = FormatSeconds(seconds.high);
  return g_strdup_printf("%s to %s", low, high);
}

static char *FormatInterval(Guess exponent) {
  return isinf(exponent.high) ? g_strdup_printf("%.2f or more", RoundExponent(exponent.low))
                              : g_strdup_printf("%.2f to %.2f", RoundExponent(exponent.low),
                                                RoundExponent(exponent.high));
}

static char *NameTrend(const Trend *trend) {
  g_autofree char *name = ShortenName(trend->function->name, NAME_WIDTH);
  if (trend->caller == NULL)
    return g_steal_pointer(&name);
  g_autofree char *caller = ShortenName(trend->caller->name, NAME_WIDTH);
  return g_strdup_printf("%s, called by %s,", name, caller);
}

// "Find, called by main, grows as n^2.00: it has 6.0% of the time at n = 4,000, takes over..."
static void AppendCourse(GString *text, const Forecast *forecast, const Trend *trend) {
  g_autofree char *name = NameTrend(trend);
  g_autofree char *share = FormatShare(trend->share);
  g_autofree char *largest = FormatSize(LargestSize(forecast->series));
  g_string_append(text, name);
  if (trend->fit.is_explosive)
    g_string_append(text, " grows faster than any power");
  else if (trend->fit.is_leap)
    g_string_append(text, " leaps at the largest size");
  else
    g_string_append_printf(text, " grows as n^%.2f", RoundExponent(trend->fit.exponent.value));
  g_string_append_printf(text, ": it has %s of the time at n = %s", share, largest);

  Guess takeover = FindTakeover(forecast, trend);
  if (!isnan(takeover.value)) {
    g_autofree char *low = FormatSize(RoundToTwoDigits(takeover.low));
    g_autofree char *high = FormatSize(RoundToTwoDigits(takeover.high));
    g_string_append_printf(text, ", takes over between n = %s and %s", low, high);
  }
  if (isfinite(forecast->seconds.value)) {
    g_autofree char *size = FormatSize(forecast->size);
    g_autofree char *seconds = FormatSeconds(trend->seconds.value);
    g_autofree char *whole = FormatSeconds(forecast->seconds.value);
    g_string_append_printf(text, ", and will take %s of the run's %s at n = %s", seconds, whole,
                           size);
  }
  g_string_append_c(text, '.');
}

// The leader always comes first, and then whatever else decides the verdict.
char *DescribeFinding(const Forecast *forecast) {
  GString *text = g_string_new(NULL);
  if (forecast->verdict != VERDICT_UNCLEAR || TrendAt(forecast, 0)->samples >= LEAST_SAMPLES) {
    AppendCourse(text, forecast, TrendAt(forecast, 0));
    g_string_append_c(text, ' ');
  }
  g_autofree char *name = NameTrend(forecast->subject);
  g_autofree char *interval = FormatInterval(forecast->subject->fit.exponent);
  if (forecast->verdict == VERDICT_WITHIN)
    g_string_append_printf(text, "Nothing that matters grows faster than n^%g.", forecast->limit);
  else if (forecast->verdict == VERDICT_OVER && forecast->subject != TrendAt(forecast, 0))
    AppendCourse(g_string_append(text, "But "), forecast, forecast->subject);
  else if (forecast->verdict == VERDICT_UNCLEAR && forecast->has_suspect && text->len > 0)
    g_string_append_printf(text,
                           "These runs cannot tell whether %s grows faster than n^%g: its "
                           "exponent is %s.",
                           name, forecast->limit, interval);
  else if (forecast->verdict == VERDICT_UNCLEAR)
    g_string_append_printf(text,
                           "These runs cannot tell whether anything grows faster than n^%g: "
                           "they gave too few samples.",
                           forecast->limit);
  return g_strchomp(g_string_free(text, false));
}

static char *DescribeCache(const Trend *trend) {
  g_autofree char *name = ShortenName(trend->function->name, NAME_WIDTH);
  return g_strdup_printf("%s is leaving the cache: its time grows as n^%.2f, but its instructions "
                         "only as n^%.2f.",
                         name, RoundExponent(trend->time_exponent.value),
                         RoundExponent(trend->fit.exponent.value));
}

static char *DescribeCalls(const Trend *trend) {
  double each = trend->fit.exponent.value - trend->calls_exponent;
  bool is_called_more = trend->calls_exponent >= LEAST_GROWTH;
  bool costs_more = each >= LEAST_GROWTH;
  const char *cause = is_called_more && costs_more
                          ? "It is called more often, and each call costs more"
                      : is_called_more ? "It is called more often, and a call costs no more"
                      : costs_more     ? "Each call costs more, and it is called no more often"
                                       : "It is called no more often, and a call costs no more";
  return g_strdup_printf("%s: its calls grow as n^%.2f, and the cost of one as n^%.2f.", cause,
                         RoundExponent(trend->calls_exponent), RoundExponent(each));
}

// A larger size gives a growing cost a larger share.
GArray *SuggestSizes(const Forecast *forecast) {
  const Series *series = forecast->series;
  double too_short = TELLING_RUN_SECONDS / MeasureTime(series, NULL, LargestIndex(series)).cost;
  double largest = LargestSize(series) * exp2(ceil(log2(CLAMP(too_short, 4, 256))));
  GArray *sizes = NEW_GARRAY(double);
  size_t kept = MIN(series->size_count, MOST_SIZES - 2);
  g_array_append_vals(sizes, series->sizes + series->size_count - kept, (guint)kept);
  g_array_append_vals(sizes, (double[]){largest / 2, largest}, 2);
  return sizes;
}

char *DescribeRemedy(const Forecast *forecast) {
  if (forecast->series->uncounted != NULL)
    return g_strdup_printf("A count of the instructions would tell, but %s",
                           forecast->series->uncounted);
  GString *text = g_string_new("Larger sizes would tell more: try --sizes");
  g_autoptr(GArray) sizes = SuggestSizes(forecast);
  for (guint i = 0; i < sizes->len; i++)
    g_string_append_printf(text, "%c%.15g", i == 0 ? ' ' : ',', g_array_index(sizes, double, i));
  g_string_append(text, forecast->series->is_cut_short
                            ? " or a larger --budget."
                            : " (more runs of these sizes would not help).");
  return g_string_free(text, false);
}

GPtrArray *ListDetails(const Forecast *forecast) {
  GPtrArray *details = g_ptr_array_new_with_free_func(g_free);
  const Trend *trend = forecast->subject;
  if (forecast->verdict == VERDICT_UNCLEAR)
    g_ptr_array_add(details, DescribeRemedy(forecast));
  if ((forecast->verdict != VERDICT_UNCLEAR || trend->fit.is_leap) && trend->callee != NULL) {
    g_autofree char *callee = ShortenName(trend->callee->name, NAME_WIDTH);
    g_ptr_array_add(details, g_strdup_printf("Most of its time is in %s.", callee));
  }
  if (forecast->verdict != VERDICT_UNCLEAR && !isnan(trend->calls_exponent))
    g_ptr_array_add(details, DescribeCalls(trend));
  for (guint i = 0; i < MIN(forecast->trends->len, LEADERS); i++)
    if (TrendAt(forecast, i)->leaves_cache)
      g_ptr_array_add(details, DescribeCache(TrendAt(forecast, i)));

  g_autofree char *size = FormatSize(forecast->size);
  g_autofree char *seconds = FormatSeconds(forecast->seconds.value);
  g_autofree char *range = FormatRange(forecast->seconds);
  g_ptr_array_add(
      details,
      isinf(forecast->seconds.value)
          ? g_strdup_printf("No time can be predicted for n = %s.", size)
          : g_strdup_printf("The whole run at n = %s is predicted to take %s of CPU time (%s).",
                            size, seconds, range));
  return details;
}

GPtrArray *ListWarnings(const Forecast *forecast) {
  const Series *series = forecast->series;
  size_t largest = LargestIndex(series);
  GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < series->tree->warnings->len; i++)
    g_ptr_array_add(warnings, g_strdup(series->tree->warnings->pdata[i]));
  if (series->uncounted != NULL)
    g_ptr_array_add(warnings,
                    g_strdup_printf("valgrind could not count every size: %s", series->uncounted));
  double cpu_share = series->cpu_seconds.at[largest] / series->wall_seconds.at[largest];
  if (cpu_share < 0.5)
    g_ptr_array_add(
        warnings, g_strdup_printf("the largest size was on the CPU for %.0f%% of its time; what it "
                                  "spent waiting, or on a busy machine, is not counted",
                                  100 * cpu_share));
  if (series->is_cut_short && forecast->verdict != VERDICT_UNCLEAR)
    g_ptr_array_add(warnings,
                    g_strdup("the time ran out; a larger --budget would narrow the ranges"));
  return warnings;
}

char *DescribeSeries(const Series *series) {
  g_autofree char *runs = FormatCount((uint64_t)SumOfSizes(&series->runs));
  g_autofree char *samples = FormatCount((uint64_t)round(SumOfSizes(&series->samples)));
  g_autofree char *seconds = FormatSeconds(series->elapsed_seconds);
  return g_strdup_printf("From %s runs and %s samples, in %s.", runs, samples, seconds);
}

static void AddExponentCell(Table *table, double exponent) {
  AddFigureCell(table, exponent,
                isnan(exponent) ? g_strdup("-") : g_strdup_printf("%.2f", RoundExponent(exponent)));
}

static void AddTrendRow(Table *table, const Trend *trend) {
  Guess exponent = trend->fit.exponent;
  bool has_range = !isnan(exponent.value) && isfinite(trend->seconds.high);
  AddTextCell(table, trend->function->name);
  AddExponentCell(table, exponent.value);
  AddFigureCell(table, exponent.low,
                isnan(exponent.low) ? g_strdup("-") : FormatInterval(exponent));
  AddExponentCell(table, trend->is_counted ? trend->time_exponent.value : NAN);
  AddExponentCell(table, trend->calls_exponent);
  AddFigureCell(table, trend->share, FormatShare(trend->share));
  AddTimeCell(table, isinf(trend->seconds.value) ? NAN : trend->seconds.value, "seconds");
  AddFigureCell(table, has_range ? trend->seconds.high : NAN,
                has_range ? FormatRange(trend->seconds) : g_strdup("-"));
  AddTextCell(table, trend->caller != NULL ? trend->caller->name : NULL);
  SetRowTone(table, trend->verdict == VERDICT_OVER ? TONE_HOT : TONE_PLAIN);
}

Table *NewTrendTable(const Forecast *forecast, size_t most) {
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  const char *const figures[] = {"exponent", "interval",  "of time", "of calls",
                                 "share",    "predicted", "range"};
  for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
    AddColumn(table, figures[i], COLUMN_FIGURE);
  AddColumn(table, "caller", COLUMN_ASIDE);

  Trend rest = {.fit.exponent = {NAN, NAN, NAN}, .calls_exponent = NAN};
  for (guint i = 0; i < forecast->trends->len; i++) {
    const Trend *trend = TrendAt(forecast, i);
    if (i < most) {
      AddTrendRow(table, trend);
    } else {
      rest.share += trend->share;
      rest.seconds.value += trend->seconds.value;
    }
  }
  if (forecast->trends->len > most) {
    g_autofree char *name = g_strdup_printf("%zu more", forecast->trends->len - most);
    rest.function = &(Function){.name = name};
    AddTrendRow(table, &rest);
    SetRowTone(table, TONE_GROUP);
  }
  return table;
}

char *DescribeTrendTable(const Forecast *forecast) {
  g_autofree char *largest = FormatSize(LargestSize(forecast->series));
  g_autofree char *size = FormatSize(forecast->size);
  return g_strdup_printf(
      "Shares are at n = %s, and predictions at n = %s; expect the real time within the range.%s",
      largest, size,
      forecast->series->counted_sizes >= LEAST_SIZES
          ? " Where a row has an exponent \"of time\", its first is that of its instructions."
          : "");
}

Table *NewRunTable(const Forecast *forecast) {
  const Series *series = forecast->series;
  Table *table = NewTable();
  AddColumn(table, "n", COLUMN_FIGURE);
  AddColumn(table, "runs", COLUMN_FIGURE);
  AddColumn(table, "samples", COLUMN_FIGURE);
  AddColumn(table, "CPU time of one", COLUMN_FIGURE);
  for (size_t size = 0; size < series->size_count; size++) {
    AddFigureCell(table, series->sizes[size], FormatSize(series->sizes[size]));
    AddCountCell(table, (uint64_t)series->runs.at[size]);
    AddCountCell(table, (uint64_t)round(series->samples.at[size]));
    AddTimeCell(table, MeasureTime(series, NULL, size).cost, "seconds");
  }
  return table;
}
