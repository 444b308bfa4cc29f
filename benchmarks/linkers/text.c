// The benchmark as text, for the terminal and for bench.txt alike; hence without colour.
#include <math.h>

#include "benchmarks/linkers/bench.h"
#include "benchmarks/trials/cells.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"

void AppendSetting(GString *out, const Bench *bench) {
  AppendParagraph(out, "command: %s", bench->command);
  FOR_EACH (Fact, fact, bench->facts)
    AppendParagraph(out, "%s: %s", fact->key, fact->value);
  AppendParagraph(
      out,
      "Times are medians of up to %u interleaved runs after a warm-up. An interval, and "
      "the test for a difference, need %d runs.",
      bench->plan.runs, FEWEST_FOR_INTERVAL);
}

// What became of the programs that were written, where that is not simply "they ran".
static void AppendChecks(GString *out, const BenchEntry *entry) {
  bool some_not_executed = false;
  for (guint i = 0; i < entry->trials->len; i++) {
    const Trial *trial = TrialAt(entry->trials, i);
    FOR_EACH (Timing, timing, trial->timings) {
      some_not_executed |= timing->status == STATUS_MEASURED && !timing->was_executed;
      if (timing->status == STATUS_NOT_INSTALLED && i == 0)
        AppendParagraph(out, "Skipped %s: %s is not installed.", timing->linker->name,
                        LinkerProgram(timing->linker, trial->link.toolchain));
    }
  }
  if (some_not_executed)
    AppendParagraph(out, "The programs were not run: %s is not installed.",
                    TrialAt(entry->trials, 0)->link.toolchain->emulator);
}

static Table *NewProgramTable(const Trial *trial) {
  const Timing *reference = ReferenceOf(trial);
  g_autofree char *ratio_heading =
      g_strdup_printf("time over %s's", reference != NULL ? reference->linker->name : "");
  Table *table = NewTable();
  AddColumn(table, "linker", COLUMN_TEXT);
  AddColumn(table, "time", COLUMN_FIGURE);
  AddSpreadColumns(table);
  AddColumn(table, "peak memory", COLUMN_FIGURE);
  AddColumn(table, "code bytes", COLUMN_FIGURE);
  AddColumn(table, ratio_heading, COLUMN_FIGURE);
  FOR_EACH (Timing, timing, trial->timings) {
    AddTextCell(table, timing->linker->name);
    AddMedianCell(table, timing, trial->plan);
    AddSpreadCells(table, timing);
    AddBytesCell(table, timing->peak_bytes);
    AddCountCell(table, timing->code_bytes);
    Gain gain = CompareTimings(timing, timing != reference ? reference : NULL);
    AddFigureCell(table, gain.ratio,
                  gain.difference == DIFFERENCE_UNDETECTED ? g_strdup(NO_DIFFERENCE)
                                                           : FormatGain(gain.ratio));
  }
  return table;
}

static void AddSeriesRow(Table *table, const BenchEntry *entry, size_t linker) {
  const char *name = TimingAt(LargestTrial(entry), linker)->linker->name;
  AddTextCell(table, name);
  for (guint i = 0; i < entry->trials->len; i++) {
    const Timing *timing = TimingAt(TrialAt(entry->trials, i), linker);
    AddFigureCell(table, timing->time.median,
                  timing->status == STATUS_MEASURED ? FormatSeconds(timing->time.median)
                                                    : g_strdup(StatusName(timing->status)));
  }
  double exponent = GrowthExponent(entry->trials, name);
  Growth growth = MeasureGrowth(entry, name);
  AddFigureCell(table, exponent,
                isnan(exponent) ? g_strdup("-") : g_strdup_printf("%.2f", exponent));
  AddFigureCell(table, growth.time, FormatGain(growth.time));
  AddFigureCell(table, growth.memory, FormatGain(growth.memory));
}

static Table *NewSeriesTable(const BenchEntry *entry) {
  Table *table = NewTable();
  AddColumn(table, "linker", COLUMN_TEXT);
  for (guint i = 0; i < entry->trials->len; i++) {
    g_autofree char *size = g_strdup_printf("%.10g", TrialAt(entry->trials, i)->link.size);
    AddColumn(table, size, COLUMN_FIGURE);
  }
  AddColumn(table, "exponent", COLUMN_FIGURE);
  AddColumn(table, "time", COLUMN_FIGURE);
  AddColumn(table, "memory", COLUMN_FIGURE);
  for (size_t i = 0; i < LargestTrial(entry)->timings->len; i++)
    if (TimingAt(LargestTrial(entry), i)->status != STATUS_NOT_INSTALLED)
      AddSeriesRow(table, entry, i);
  return table;
}

void AppendEntry(GString *out, const BenchEntry *entry) {
  const BenchWorkload *workload = entry->workload;
  g_string_append_c(out, '\n');
  AppendParagraph(out, "%s: %s", workload->name, workload->summary);
  if (entry->missing_packages != NULL) {
    AppendParagraph(out, "Skipped %s: install %s.", workload->name, entry->missing_packages);
    return;
  }
  g_autoptr(Table) table =
      workload->is_series ? NewSeriesTable(entry) : NewProgramTable(TrialAt(entry->trials, 0));
  AppendTextTable(out, table, false);
  if (workload->is_series)
    AppendParagraph(out, "\"time\" and \"memory\" are the growth from %s to %s.",
                    MiddleTrial(entry)->link.name, LargestTrial(entry)->link.name);
  FOR_EACH (Gate, gate, entry->gates)
    AppendParagraph(out, "%s at --max-exponent %g: %s. %s", gate->linker, MOST_EXPONENT,
                    gate->verdict != NULL ? gate->verdict : "not measured",
                    gate->finding != NULL ? gate->finding : "");
  AppendChecks(out, entry);
}

void AppendGoals(GString *out, const Bench *bench) {
  if (bench->goals->len == 0)
    return;
  g_string_append_c(out, '\n');
  AppendGoalTable(out, bench->goals, false);
}
