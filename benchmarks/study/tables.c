// The study's own tables, each for the terminal and the page alike.
#include <math.h>

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/present.h"
#include "benchmarks/study/words.h"
#include "profiles/support/arrays.h"

enum { LEAST_LEADERS = 5, MOST_LEADERS = 8 };

static void AddGainCell(Table *table, Gain gain) {
  AddFigureCell(table, gain.ratio, g_strdup(ClaimAsFigure(gain)));
}

Table *NewResultTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "version", COLUMN_TEXT);
  AddColumn(table, "time", COLUMN_FIGURE);
  AddSpreadColumns(table);
  AddColumn(table, SAY("gain over %s", Baseline(study)->name), COLUMN_FIGURE);
  AddColumn(table, "two lookups", COLUMN_SHARE);
  FOR_EACH (Step, step, study->steps) {
    AddTextCell(table, step->name);
    AddMedianCell(table, step->timing, study->request->plan);
    AddSpreadCells(table, step->timing);
    AddGainCell(table, step != Baseline(study) ? step->speed_up : step->gain);
    AddShareCell(table, LookupShare(step->totals));
  }
  return table;
}

Table *NewPredictionTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "step", COLUMN_TEXT);
  AddColumn(table, "share to fix", COLUMN_FIGURE);
  AddColumn(table, "ceiling", COLUMN_FIGURE);
  AddColumn(table, "gain", COLUMN_FIGURE);
  AddColumn(table, "its range", COLUMN_FIGURE);
  FOR_EACH (Step, step, study->steps) {
    if (step->previous == NULL)
      continue;
    double ceiling = step->prediction.ceiling.median;
    AddTextCell(table, SAY("%s → %s", step->previous->name, step->name));
    AddShareCell(table, step->prediction.share);
    AddFigureCell(table, ceiling, FormatGain(ceiling));
    AddGainCell(table, step->gain);
    AddFigureCell(table, step->gain.low, g_strdup(StateRange(step->gain.low, step->gain.high)));
  }
  return table;
}

// Where a time lies among all of the trial's, from 0 to 1 on a log scale; the least has a stub.
static double PlaceOnLogScale(const Trial *trial, double seconds) {
  double least = INFINITY;
  double most = 0;
  FOR_EACH (Timing, timing, trial->timings) {
    least = fmin(least, timing->time.median / 2);
    most = fmax(most, timing->time.median);
  }
  return log(seconds / least) / log(most / least);
}

Table *NewGridTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "index", COLUMN_TEXT);
  for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
    AddColumn(table, schedule_names[schedule], COLUMN_SHARE);
  AddColumn(table, "gain of pending", COLUMN_FIGURE);
  FOR_EACH (Contender, contender, study->contenders) {
    AddTextCell(table, contender->name);
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
      const Timing *timing = FindTiming(study->trial, contender->under[schedule].name);
      AddFigureCell(table, PlaceOnLogScale(study->trial, timing->time.median),
                    FormatTiming(timing, study->request->plan));
    }
    AddGainCell(table, CompareLinkers(study, &contender->under[SCHEDULE_SWEEP],
                                      &contender->under[SCHEDULE_PENDING]));
  }
  return table;
}

static void AddCostRows(Table *table, const GArray *steps) {
  FOR_EACH (Step, step, steps) {
    AddTextCell(table, step->name);
    AddTimeCell(table, step->timing->time.median, "seconds");
    AddTimeCell(table, step->timing->usage.cpu_seconds, "seconds");
    AddTimeCell(table, step->timing->usage.system_seconds, "seconds");
    AddCountCell(table, step->timing->usage.page_faults);
    AddBytesCell(table, step->timing->peak_bytes);
  }
}

Table *NewCostTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "version", COLUMN_TEXT);
  AddColumn(table, "time", COLUMN_FIGURE);
  AddColumn(table, "CPU time", COLUMN_FIGURE);
  AddColumn(table, "system time", COLUMN_FIGURE);
  AddColumn(table, "page faults", COLUMN_FIGURE);
  AddColumn(table, "peak memory", COLUMN_FIGURE);
  AddCostRows(table, study->steps);
  AddCostRows(table, study->thread_steps);
  return table;
}

Table *NewDisagreementTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "with its callees", COLUMN_FUNCTION);
  AddColumn(table, "gprof's estimate", COLUMN_SHARE);
  AddColumn(table, "traced run", COLUMN_SHARE);
  AddColumn(table, "sampled run", COLUMN_SHARE);
  FOR_EACH (Disagreement, disagreement, study->disagreements) {
    AddTextCell(table, disagreement->function);
    AddShareCell(table, disagreement->gprof_share);
    AddShareCell(table, disagreement->trace_share);
    AddShareCell(table, disagreement->sample_share);
  }
  return table;
}

// Functions that get no row of their own.
typedef struct {
  uint64_t count;
  double share;
} Remainder;

static void AddRemainderRow(Table *table, Remainder remainder, const char *label) {
  if (remainder.count == 0)
    return;
  AddTextCell(table, label);
  AddShareCell(table, remainder.share);
  AddShareCell(table, NAN);
  AddCountCell(table, UNKNOWN_COUNT);
  SetRowTone(table, TONE_GROUP);
}

Table *NewLeaderTable(const Totals *totals) {
  const Profile *profile = totals->profile;
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, "itself", COLUMN_SHARE);
  AddColumn(table, "with callees", COLUMN_FIGURE);
  AddColumn(table, "calls", COLUMN_FIGURE);
  g_autoptr(GPtrArray) ranking = RankFunctions(totals);
  Remainder hot = {0};
  Remainder others = {0};
  for (guint i = 0; i < ranking->len; i++) {
    const Row *row = ranking->pdata[i];
    if (i >= (row->is_hot ? MOST_LEADERS : LEAST_LEADERS)) {
      Remainder *remainder = row->is_hot ? &hot : &others;
      remainder->count++;
      remainder->share += ShareOf(profile, row->self_seconds);
      continue;
    }
    AddTextCell(table, row->name);
    AddShareCell(table, ShareOf(profile, row->self_seconds));
    AddShareCell(table, profile->has_stacks ? ShareOf(profile, row->total_seconds) : NAN);
    AddCountCell(table, row->calls);
    SetRowTone(table, row->is_hot ? TONE_HOT : TONE_PLAIN);
  }
  AddRemainderRow(table, hot,
                  SAY("%s more that %s hot", COUNT(hot.count), hot.count == 1 ? "is" : "are"));
  AddRemainderRow(table, others, CountOf(others.count, "other"));
  return table;
}

Table *NewFixedTable(const Step *step) {
  Table *table = NewTable();
  AddColumn(table, "function to fix", COLUMN_FUNCTION);
  AddColumn(table, "with callees", COLUMN_SHARE);
  if (isnan(step->prediction.share))
    return table;
  for (char **name = step->fixed_functions; *name != NULL; name++) {
    AddTextCell(table, *name);
    AddShareCell(table, InclusiveShare(step->previous->totals, *name));
  }
  AddTextCell(table, "total (nested calls counted once)");
  AddShareCell(table, step->prediction.share);
  SetRowTone(table, TONE_GROUP);
  return table;
}
