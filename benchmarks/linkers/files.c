// bench.json and bench.csv. docs/benchmarks.md describes both.
#include <math.h>

#include "benchmarks/linkers/bench.h"
#include "benchmarks/trials/export.h"
#include "profiles/report/csv.h"
#include "profiles/support/arrays.h"

enum { BENCH_FORMAT_VERSION = 1 };

static json_t *ProgramJson(const Trial *trial) {
  const Timing *reference = ReferenceOf(trial);
  json_t *linkers = json_array();
  FOR_EACH (Timing, timing, trial->timings) {
    json_t *object = TimingJson(timing);
    Gain gain = CompareTimings(timing, timing != reference ? reference : NULL);
    json_object_set_new(object, "ratio", JsonNumber(gain.ratio));
    json_object_set_new(object, "difference_detected", DifferenceJson(gain.difference));
    json_array_append_new(linkers, object);
  }
  return json_pack("{soso}", "reference",
                   JsonText(reference != NULL ? reference->linker->name : NULL), "linkers",
                   linkers);
}

static json_t *GrowthJson(const BenchEntry *entry) {
  json_t *by_linker = json_object();
  FOR_EACH (Timing, timing, LargestTrial(entry)->timings) {
    Growth growth = MeasureGrowth(entry, timing->linker->name);
    json_object_set_new(
        by_linker, timing->linker->name,
        json_pack("{soso}", "time", JsonNumber(growth.time), "memory", JsonNumber(growth.memory)));
  }
  json_t *object = SeriesJson(entry->trials);
  json_object_set_new(object, "tenfold_growth", by_linker);
  json_t *gates = json_object();
  FOR_EACH (Gate, gate, entry->gates)
    json_object_set_new(gates, gate->linker,
                        json_pack("{soso}", "verdict", JsonText(gate->verdict), "finding",
                                  JsonText(gate->finding)));
  json_object_set_new(object, "gates", gates);
  return object;
}

static json_t *EntryJson(const BenchEntry *entry) {
  json_t *object = json_pack("{ssso}", "name", entry->workload->name, "missing_packages",
                             JsonText(entry->missing_packages));
  if (entry->missing_packages == NULL)
    json_object_update_new(object, entry->workload->is_series
                                       ? GrowthJson(entry)
                                       : ProgramJson(TrialAt(entry->trials, 0)));
  return object;
}

GString *WriteBenchJson(const Bench *bench) {
  json_t *workloads = json_array();
  json_t *series = json_array();
  FOR_EACH (BenchEntry, entry, bench->entries)
    json_array_append_new(entry->workload->is_series ? series : workloads, EntryJson(entry));

  json_t *document = json_pack("{si}", "format_version", BENCH_FORMAT_VERSION);
  json_object_set_new(document, "command", JsonText(bench->command));
  json_object_set_new(document, "facts", FactsJson(bench->facts));
  json_object_set_new(document, "timeout_seconds", JsonNumber(bench->plan.timeout_seconds));
  json_object_set_new(document, "workloads", workloads);
  json_object_set_new(document, "sweeps", series);
  json_object_set_new(document, "goals", GoalsJson(bench->goals));
  return AppendJsonFile(g_string_new(NULL), document);
}

static void AppendCsvRow(GString *out, const char *workload, double size, const Timing *timing) {
  AppendCsvText(out, workload);
  AppendCsvNumber(out, size > 0 ? size : NAN);
  AppendCsvText(out, timing->linker->name);
  AppendCsvText(out, StatusName(timing->status));
  AppendCsvCount(out, timing->runs->len);
  AppendCsvNumber(out, timing->time.median);
  AppendCsvNumber(out, timing->time.low);
  AppendCsvNumber(out, timing->time.high);
  AppendCsvCount(out, timing->peak_bytes);
  AppendCsvCount(out, timing->code_bytes);
  AppendCsvText(out, timing->was_executed ? "yes" : "no");
  g_string_append_c(out, '\n');
}

GString *WriteBenchCsv(const Bench *bench) {
  GString *out = g_string_new("workload,size,linker,status,runs,seconds,seconds_low,seconds_high,"
                              "peak_bytes,code_bytes,executed\n");
  FOR_EACH (BenchEntry, entry, bench->entries) {
    for (guint i = 0; i < entry->trials->len; i++) {
      const Trial *trial = TrialAt(entry->trials, i);
      FOR_EACH (Timing, timing, trial->timings)
        AppendCsvRow(out, entry->workload->name, trial->link.size, timing);
    }
  }
  return out;
}
