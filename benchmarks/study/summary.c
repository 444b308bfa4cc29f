// summary.json: the study's figures for scripts. docs/formats.md describes the keys.
#include <math.h>

#include "benchmarks/study/results.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/export.h"
#include "profiles/support/arrays.h"

enum { SUMMARY_FORMAT_VERSION = 2 };

static json_t *FileJson(const Step *step, const char *suffix, const Totals *totals) {
  return JsonText(totals != NULL ? SAY("%s%s", step->name, suffix) : NULL);
}

static json_t *HotFunctionsJson(const Totals *totals) {
  json_t *list = json_array();
  g_autoptr(GPtrArray) ranking = RankFunctions(totals);
  for (guint i = 0; totals != NULL && i < ranking->len; i++) {
    const Row *row = ranking->pdata[i];
    if (row->is_hot)
      json_array_append_new(list,
                            json_pack("{sososo}", "name", JsonText(row->name), "self_seconds",
                                      JsonNumber(row->self_seconds), "share",
                                      JsonNumber(ShareOf(totals->profile, row->self_seconds))));
  }
  return list;
}

static json_t *ProfileJson(const Step *step) {
  const Totals *totals = step->totals;
  double seconds = totals != NULL ? totals->profile->total_seconds : NAN;
  return json_pack("{sosososososo}", "trace_profile", FileJson(step, TRACE_SUFFIX, step->trace),
                   "profile", FileJson(step, SAMPLE_SUFFIX, totals), "profile_seconds",
                   JsonNumber(seconds), "lookup_seconds", JsonNumber(LookupSeconds(totals)),
                   "lookup_share", JsonNumber(LookupShare(totals)), "hot_functions",
                   HotFunctionsJson(totals));
}

static void SetGain(json_t *object, const char *key, const char *short_key, Gain gain) {
  g_autofree char *low = g_strconcat(short_key, "_low", NULL);
  g_autofree char *high = g_strconcat(short_key, "_high", NULL);
  g_autofree char *detected = g_strconcat(short_key, "_detected", NULL);
  json_object_set_new(object, key, JsonNumber(gain.ratio));
  json_object_set_new(object, low, JsonNumber(gain.low));
  json_object_set_new(object, high, JsonNumber(gain.high));
  json_object_set_new(object, detected, DifferenceJson(gain.difference));
}

static void SetPrediction(json_t *object, const Step *step) {
  json_t *functions = json_array();
  for (char **name = step->fixed_functions; *name != NULL; name++)
    json_array_append_new(functions, JsonText(*name));
  const char *explanation = step->prediction.explanation;
  json_object_set_new(object, "fixed_functions", functions);
  json_object_set_new(object, "fixed_share", JsonNumber(step->prediction.share));
  json_object_set_new(object, "predicted_ceiling", JsonNumber(step->prediction.ceiling.median));
  json_object_set_new(object, "ceiling_low", JsonNumber(step->prediction.ceiling.low));
  json_object_set_new(object, "ceiling_high", JsonNumber(step->prediction.ceiling.high));
  json_object_set_new(object, "explanation", JsonText(*explanation != '\0' ? explanation : NULL));
}

static json_t *WorkJson(Work work) {
  return json_pack("{sosososososo}", "calls", JsonNumber(work.calls), "instructions",
                   JsonNumber(work.instructions), "reads", JsonNumber(work.reads), "misses",
                   JsonNumber(work.misses), "last_level_misses", JsonNumber(work.last_level_misses),
                   "wrong_branches", JsonNumber(work.wrong_branches));
}

static void SetWork(json_t *object, const Work *work) {
  json_t *questions = json_object();
  for (Question question = 0; question < QUESTION_COUNT; question++)
    json_object_set_new(questions, operations[question].label, WorkJson(work[question]));
  json_object_set_new(object, "work", questions);
}

static json_t *StepJson(const Step *step) {
  json_t *object = TimingJson(step->timing);
  json_object_set_new(object, "description", JsonText(step->description));
  SetGain(object, "speed_up", "speed_up", step->speed_up);
  json_object_update_new(object, ProfileJson(step));
  json_object_set_new(object, "previous",
                      JsonText(step->previous != NULL ? step->previous->name : NULL));
  SetWork(object, step->work);
  SetPrediction(object, step);
  SetGain(object, "measured_gain", "gain", step->gain);
  json_object_set_new(object, "gain_rounds", JsonCount(step->gain.rounds));
  json_object_set_new(object, "gain_together", json_boolean(WasRunTogether(step)));
  return object;
}

static json_t *StepsJson(const GArray *steps) {
  json_t *list = json_array();
  FOR_EACH (Step, step, steps)
    json_array_append_new(list, StepJson(step));
  return list;
}

static json_t *GridJson(const Study *study) {
  json_t *list = json_array();
  FOR_EACH (Contender, contender, study->contenders) {
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
      json_t *cell = TimingJson(FindTiming(study->trial, contender->under[schedule].name));
      json_object_set_new(cell, "back_end", JsonText(contender->name));
      json_object_set_new(cell, "schedule", JsonText(schedule_names[schedule]));
      json_array_append_new(list, cell);
    }
  }
  return list;
}

static json_t *CallersJson(const Study *study) {
  json_t *list = json_array();
  FOR_EACH (Disagreement, disagreement, study->disagreements)
    json_array_append_new(list, json_pack("{sosososo}", "name", JsonText(disagreement->function),
                                          "gprof_share", JsonNumber(disagreement->gprof_share),
                                          "trace_share", JsonNumber(disagreement->trace_share),
                                          "sample_share", JsonNumber(disagreement->sample_share)));
  return json_pack("{soso}", "gprof_profile", FileJson(Baseline(study), GPROF_SUFFIX, study->gprof),
                   "disagreements", list);
}

GString *WriteSummary(const Study *study, const Check *check) {
  json_t *summary = json_pack("{si}", "format_version", SUMMARY_FORMAT_VERSION);
  json_object_set_new(summary, "command", JsonText(study->request->command));
  json_object_set_new(summary, "workload", JsonText(study->trial->link.name));
  json_object_set_new(summary, "facts", FactsJson(study->facts));
  json_object_set_new(summary, "timeout_seconds", JsonNumber(study->request->plan.timeout_seconds));
  json_object_set_new(summary, "sha256",
                      JsonText(study->witness != NULL ? study->witness->checksum : NULL));
  json_object_set_new(summary, "start_seconds", JsonNumber(study->trial->start_seconds));
  json_object_set_new(summary, "warnings",
                      IsNoisy(study) ? json_pack("[o]", JsonText(study->noise)) : json_array());
  json_object_set_new(summary, "counted_scale", JsonNumber(study->counted_scale));
  json_object_set_new(summary, "steps", StepsJson(study->steps));
  json_object_set_new(summary, "threads", StepsJson(study->thread_steps));
  json_object_set_new(summary, "grid", GridJson(study));
  json_object_set_new(summary, "callers", CallersJson(study));
  json_object_set_new(summary, "growth", SeriesJson(study->series));
  json_object_set_new(summary, "goals", check != NULL ? GoalsJson(check->goals) : json_null());
  return AppendJsonFile(g_string_new(NULL), summary);
}
