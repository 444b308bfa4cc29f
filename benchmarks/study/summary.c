// summary.json: the study's figures for scripts. docs/study.md describes the keys.
#include "benchmarks/measure/export.h"
#include "benchmarks/study/present.h"
#include "profiles/support/arrays.h"

enum { SUMMARY_FORMAT_VERSION = 1 };

static json_t *FileJson(const Recording *recording) {
  return JsonText(recording->totals != NULL ? recording->file_name : NULL);
}

static json_t *HotFunctionsJson(const Step *step) {
  json_t *list = json_array();
  for (guint i = 0; i < step->hot_count; i++) {
    const Row *row = step->ranking->pdata[i];
    json_array_append_new(
        list, json_pack("{sososo}", "name", JsonText(row->name), "self_seconds",
                        JsonNumber(row->self_seconds), "share",
                        JsonNumber(ShareOf(step->trace.totals->profile, row->self_seconds))));
  }
  return list;
}

static json_t *FixedFunctionsJson(const Step *step) {
  json_t *list = json_array();
  for (guint i = 0; i < step->fixed->len; i++)
    json_array_append_new(list, JsonText(((const Row *)step->fixed->pdata[i])->name));
  return list;
}

static json_t *StepJson(const Step *step) {
  json_t *object = TimingJson(step->timing);
  json_object_set_new(object, "description", JsonText(step->description));
  json_object_set_new(object, "speed_up", JsonNumber(step->speed_up));
  json_object_set_new(object, "profile", FileJson(&step->trace));
  json_object_set_new(object, "lookup_seconds", JsonNumber(step->lookup_seconds));
  json_object_set_new(object, "lookup_share", JsonNumber(step->lookup_share));
  json_object_set_new(object, "hot_functions", HotFunctionsJson(step));
  json_object_set_new(object, "previous",
                      JsonText(step->previous != NULL ? step->previous->name : NULL));
  json_object_set_new(object, "fixed_functions", FixedFunctionsJson(step));
  json_object_set_new(object, "predicted_ceiling", JsonNumber(step->ceiling));
  json_object_set_new(object, "measured_gain", JsonNumber(step->gain));
  json_object_set_new(object, "gain_detected", DifferenceJson(step->difference));
  return object;
}

static json_t *CallersJson(const Study *study) {
  json_t *list = json_array();
  FOR_EACH (Disagreement, disagreement, study->disagreements)
    json_array_append_new(list, json_pack("{sosososo}", "name", JsonText(disagreement->function),
                                          "gprof_share", JsonNumber(disagreement->gprof_share),
                                          "trace_share", JsonNumber(disagreement->trace_share),
                                          "sample_share", JsonNumber(disagreement->sample_share)));
  return json_pack("{sososo}", "gprof_profile", FileJson(&study->gprof), "sample_profile",
                   FileJson(&study->sample), "disagreements", list);
}

GString *WriteSummary(const Study *study, const GArray *goals) {
  json_t *steps = json_array();
  FOR_EACH (Step, step, study->steps)
    json_array_append_new(steps, StepJson(step));

  json_t *summary = json_pack("{si}", "format_version", SUMMARY_FORMAT_VERSION);
  json_object_set_new(summary, "command", JsonText(study->request->command));
  json_object_set_new(summary, "workload", JsonText(study->trial->link.name));
  json_object_set_new(summary, "facts", FactsJson(study->facts));
  json_object_set_new(summary, "timeout_seconds", JsonNumber(study->request->plan.timeout_seconds));
  json_object_set_new(summary, "sha256",
                      JsonText(study->witness != NULL ? study->witness->checksum : NULL));
  json_object_set_new(summary, "back_ends", steps);
  json_object_set_new(summary, "callers", CallersJson(study));
  json_object_set_new(summary, "growth", SweepJson(study->sweep));
  json_object_set_new(summary, "goals", goals != NULL ? GoalsJson(goals) : json_null());
  return JsonFile(summary);
}
