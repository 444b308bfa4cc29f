// Builds JSON values. docs/formats.md describes their keys.
#include "benchmarks/trials/export.h"

#include "profiles/analysis/profile.h"
#include "profiles/support/arrays.h"

json_t *FactsJson(const GArray *facts) {
  json_t *object = json_object();
  FOR_EACH (Fact, fact, facts)
    json_object_set_new(object, fact->key, JsonText(fact->value));
  return object;
}

json_t *TimingJson(const Timing *timing) {
  json_t *runs = json_array();
  FOR_EACH (Run, run, timing->runs)
    json_array_append_new(runs, JsonNumber(run->outcome.wall_seconds));

  json_t *object = json_object();
  json_object_set_new(object, "name", JsonText(timing->linker->name));
  json_object_set_new(object, "status", JsonText(StatusName(timing->status)));
  json_object_set_new(object, "failure", JsonText(timing->failure));
  json_object_set_new(object, "seconds", JsonNumber(timing->time.median));
  json_object_set_new(object, "seconds_low", JsonNumber(timing->time.low));
  json_object_set_new(object, "seconds_high", JsonNumber(timing->time.high));
  json_object_set_new(object, "runs", runs);
  json_object_set_new(object, "cpu_seconds", JsonNumber(timing->usage.cpu_seconds));
  json_object_set_new(object, "system_seconds", JsonNumber(timing->usage.system_seconds));
  json_object_set_new(object, "page_faults", JsonCount(timing->usage.page_faults));
  json_object_set_new(object, "peak_bytes", JsonCount(timing->peak_bytes));
  json_object_set_new(object, "code_bytes", JsonCount(timing->code_bytes));
  json_object_set_new(object, "sha256", JsonText(timing->checksum));
  json_object_set_new(object, "executed", json_boolean(timing->was_executed));
  return object;
}

json_t *GoalsJson(const GArray *goals) {
  json_t *list = json_array();
  FOR_EACH (Goal, goal, goals)
    json_array_append_new(list,
                          json_pack("{sososososb}", "what", JsonText(goal->what), "value",
                                    JsonNumber(goal->value), "least", JsonNumber(goal->range.least),
                                    "most", JsonNumber(goal->range.most), "met", IsMet(goal)));
  return list;
}

static bool IsAtEverySize(const GPtrArray *series, const Timing *timing) {
  for (guint i = 0; i < series->len; i++)
    if (FindTiming(TrialAt(series, i), timing->linker->name) == NULL)
      return false;
  return true;
}

json_t *SeriesJson(const GPtrArray *series) {
  json_t *points = json_array();
  for (guint i = 0; i < series->len; i++) {
    const Trial *trial = series->pdata[i];
    json_t *timings = json_array();
    FOR_EACH (Timing, timing, trial->timings)
      if (IsAtEverySize(series, timing))
        json_array_append_new(timings, TimingJson(timing));
    json_array_append_new(points,
                          json_pack("{sfso}", "size", trial->link.size, "linkers", timings));
  }
  json_t *exponents = json_object();
  FOR_EACH (Timing, timing, TrialAt(series, 0)->timings)
    if (IsAtEverySize(series, timing))
      json_object_set_new(exponents, timing->linker->name,
                          JsonNumber(GrowthExponent(series, timing->linker->name)));
  return json_pack("{soso}", "exponents", exponents, "points", points);
}

json_t *DifferenceJson(Difference difference) {
  return difference == DIFFERENCE_UNTESTED ? json_null()
                                           : json_boolean(difference == DIFFERENCE_DETECTED);
}
