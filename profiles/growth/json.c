// A forecast for scripts. An unknown figure is null.
#include "profiles/support/json.h"

#include <math.h>

#include "profiles/growth/formats.h"
#include "profiles/growth/wording.h"
#include "profiles/support/arrays.h"

static const char *const verdict_names[] = {
    [VERDICT_WITHIN] = "within", [VERDICT_UNCLEAR] = "unclear", [VERDICT_OVER] = "over"};

static json_t *JsonSymbol(const Function *function) {
  return JsonText(function != NULL ? function->symbol : NULL);
}

static json_t *JsonTrend(const Forecast *forecast, const Trend *trend) {
  json_t *seconds = json_array();
  for (size_t size = 0; size < forecast->series->size_count; size++)
    json_array_append_new(seconds, JsonNumber(trend->times.at[size]));
  Guess exponent = trend->fit.exponent;
  bool is_named = trend == forecast->subject || trend == TrendAt(forecast, 0);
  Guess takeover = is_named ? FindTakeover(forecast, trend) : (Guess){NAN, NAN, NAN};
  // clang-format off
  return json_pack("{so so so so so so so so so so so so so so so so so so so ss}",
                   "name", JsonSymbol(trend->function),
                   "demangled_name", JsonText(trend->function->name),
                   "module", JsonText(trend->function->module),
                   "exponent", JsonNumber(RoundExponent(exponent.value)),
                   "exponent_low", JsonNumber(RoundExponent(exponent.low)),
                   "exponent_high", JsonNumber(RoundExponent(exponent.high)),
                   "time_exponent", JsonNumber(RoundExponent(trend->time_exponent.value)),
                   "instructions_exponent", JsonNumber(trend->is_counted ? RoundExponent(exponent.value) : NAN),
                   "calls_exponent", JsonNumber(RoundExponent(trend->calls_exponent)),
                   "predicted_seconds", JsonNumber(trend->seconds.value),
                   "predicted_low", JsonNumber(trend->seconds.low),
                   "predicted_high", JsonNumber(trend->seconds.high),
                   "takeover_size", JsonNumber(takeover.value),
                   "takeover_low", JsonNumber(takeover.low),
                   "takeover_high", JsonNumber(takeover.high),
                   "caller", JsonSymbol(trend->caller),
                   "callee", JsonSymbol(trend->callee),
                   "share", JsonNumber(trend->share),
                   "seconds", seconds,
                   "verdict", verdict_names[trend->verdict]);
  // clang-format on
}

static json_t *JsonTrends(const Forecast *forecast) {
  json_t *rows = json_array();
  for (guint i = 0; i < forecast->trends->len; i++)
    json_array_append_new(rows, JsonTrend(forecast, TrendAt(forecast, i)));
  return rows;
}

static json_t *JsonSizes(const Forecast *forecast) {
  const Series *series = forecast->series;
  json_t *rows = json_array();
  for (size_t size = 0; size < series->size_count; size++)
    json_array_append_new(rows, json_pack("{sf sI sI sf}", "size", series->sizes[size], "runs",
                                          (json_int_t)series->runs.at[size], "samples",
                                          (json_int_t)(series->samples.at[size] + 0.5), "seconds",
                                          MeasureTime(series, NULL, size).cost));
  return rows;
}

static json_t *JsonSuggestion(const Forecast *forecast) {
  if (forecast->verdict != VERDICT_UNCLEAR)
    return json_null();
  g_autoptr(GArray) sizes = SuggestSizes(forecast);
  json_t *numbers = json_array();
  FOR_EACH (double, size, sizes)
    json_array_append_new(numbers, JsonNumber(*size));
  return numbers;
}

void AppendJsonForecast(GString *out, const Forecast *forecast, G_GNUC_UNUSED bool colour) {
  g_autofree char *finding = DescribeFinding(forecast);
  g_autoptr(GPtrArray) warnings = ListWarnings(forecast);
  // clang-format off
  json_t *root = json_pack("{so so ss sf so so so so so so sf so so}",
                           "command", JsonText(GetFact(forecast->series->tree, "command")),
                           "finding", JsonText(finding),
                           "verdict", verdict_names[forecast->verdict],
                           "max_exponent", forecast->limit,
                           "suggested_sizes", JsonSuggestion(forecast),
                           "predicted_size", JsonNumber(forecast->size),
                           "predicted_seconds", JsonNumber(forecast->seconds.value),
                           "predicted_low", JsonNumber(forecast->seconds.low),
                           "predicted_high", JsonNumber(forecast->seconds.high),
                           "sizes", JsonSizes(forecast),
                           "elapsed_seconds", forecast->series->elapsed_seconds,
                           "warnings", JsonTexts(warnings),
                           "functions", JsonTrends(forecast));
  // clang-format on
  AppendJsonFile(out, root);
}
