// The study's own tables, each for the terminal and the page alike.
#include <math.h>

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/present.h"
#include "profiles/analysis/view.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"

Table *NewResultTable(const Study *study, Shape shape) {
  Table *table = NewTable();
  AddColumn(table, "back end", COLUMN_TEXT);
  AddColumn(table, "time", COLUMN_FIGURE);
  if (shape != SHAPE_NARROW)
    AddSpreadColumns(table);
  AddColumn(table, "speed-up", COLUMN_FIGURE);
  AddColumn(table, "peak memory", COLUMN_FIGURE);
  AddColumn(table, "traced lookups", COLUMN_FIGURE);
  AddColumn(table, "share", COLUMN_SHARE);
  FOR_EACH (Step, step, study->steps) {
    AddTextCell(table, step->name);
    AddMedianCell(table, step->timing, study->request->plan);
    if (shape != SHAPE_NARROW)
      AddSpreadCells(table, step->timing);
    AddFigureCell(table, step->speed_up, FormatGain(step->speed_up));
    AddBytesCell(table, step->timing->peak_bytes);
    if (step->timing->status == STATUS_MEASURED && step->trace.totals == NULL)
      AddFigureCell(table, NAN, g_strdup(StatusName(STATUS_TIMED_OUT)));
    else
      AddTimeCell(table, step->lookup_seconds, "seconds");
    AddShareCell(table, step->lookup_share);
  }
  return table;
}

// What the other columns leave of a line when a gain reads "no detectable difference".
enum { FIXES_WIDTH = 42 };

Table *NewPredictionTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "step", COLUMN_TEXT);
  AddColumn(table, "what it fixes", COLUMN_TEXT);
  AddColumn(table, "share", COLUMN_FIGURE);
  AddColumn(table, "ceiling", COLUMN_FIGURE);
  AddColumn(table, "gain", COLUMN_FIGURE);
  FOR_EACH (Step, step, study->steps) {
    if (step->previous == NULL)
      continue;
    g_autofree char *name = g_strdup_printf("%s → %s", step->previous->name, step->name);
    AddTextCell(table, name);
    AddTextCell(table, NameFixedFunctions(step, FIXES_WIDTH));
    AddShareCell(table, step->fixed_share);
    AddFigureCell(table, step->ceiling, FormatGain(step->ceiling));
    AddRatioCell(table, step->gain, step->difference);
  }
  return table;
}

Table *NewDisagreementTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "with its callees", COLUMN_FUNCTION);
  AddColumn(table, "gprof (estimated)", COLUMN_SHARE);
  AddColumn(table, "trace (measured)", COLUMN_SHARE);
  AddColumn(table, "gperftools (sampled)", COLUMN_SHARE);
  FOR_EACH (Disagreement, disagreement, study->disagreements) {
    AddTextCell(table, disagreement->function);
    AddShareCell(table, disagreement->gprof_share);
    AddShareCell(table, disagreement->trace_share);
    AddShareCell(table, disagreement->sample_share);
  }
  return table;
}

Table *NewLeaderTable(const Totals *totals, size_t rows) {
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, "share", COLUMN_SHARE);
  AddColumn(table, "self", COLUMN_FIGURE);
  AddColumn(table, "calls", COLUMN_FIGURE);
  g_autoptr(View) view = SelectRows(totals, (Selection){.top = rows});
  FOR_EACH (Row, row, view->functions) {
    AddTextCell(table, row->name);
    AddShareCell(table, ShareOf(totals->profile, row->self_seconds));
    AddTimeCell(table, row->self_seconds, totals->profile->unit);
    AddCountCell(table, row->calls);
    SetRowTone(table, row->is_hot ? TONE_HOT : TONE_PLAIN);
  }
  return table;
}
