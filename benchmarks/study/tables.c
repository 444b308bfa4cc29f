// The tables of the study's page.
#include "benchmarks/study/tables.h"

#include <math.h>

#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "profiles/support/arrays.h"

enum { MOST_FEATURED = 3, LEADERS = 6 };

// A time that rests on fewer samples can be off by half, and is not shown.
enum { FEWEST_SAMPLES = 15 };

// What every back end does. The questions come first, in their order.
static const struct {
  const char *label;
  const char *functions[3];
} operations[] = {
    {"lookup", {"FindRelocAtPos", "FindSymbolAtPos"}},
    {"position", {"GetRelocPosition", "GetTargetPosition"}},
    {"cut", {"CutRange"}},
    {"insertion", {"InsertReloc", "InsertSymbol"}},
    {"segment search", {"FindSegmentAtPos"}},
};

GPtrArray *ListFeatured(const Study *study) {
  GPtrArray *steps = g_ptr_array_new();
  FOR_EACH (Step, step, study->steps)
    if (IsBackEnd(step))
      g_ptr_array_add(steps, step);
  for (guint i = 1; steps->len > MOST_FEATURED;) {
    const char *name = ((const Step *)steps->pdata[i])->name;
    if (g_str_equal(name, "hash") || g_str_equal(name, "tree"))
      i++;
    else
      g_ptr_array_remove_index(steps, i);
  }
  return steps;
}

IndexName IndexOf(const Step *step) {
  if (g_str_equal(step->name, "naive"))
    return (IndexName){"List", "a list"};
  if (g_str_equal(step->name, "hash"))
    return (IndexName){"Hash table", "a hash table"};
  if (g_str_equal(step->name, "tree"))
    return (IndexName){"Interval tree", "an interval tree"};
  return (IndexName){step->name, step->name};
}

// Its functions with their callees, as one row.
static Row SumOperation(const Totals *totals, size_t operation) {
  Row sum = {.calls = UNKNOWN_COUNT, .total_seconds = totals != NULL ? 0 : NAN};
  for (const char *const *name = operations[operation].functions; totals && *name; name++) {
    const Row *row = FindFunction(totals, *name);
    sum.total_seconds += row != NULL ? row->total_seconds : 0;
    sum.calls = AddCounts(sum.calls, row != NULL ? row->calls : UNKNOWN_COUNT);
  }
  if (totals != NULL &&
      ShareOf(totals->profile, sum.total_seconds) * (double)totals->profile->samples <
          FEWEST_SAMPLES)
    sum.total_seconds = NAN;
  return sum;
}

double TimeQuestion(const Step *step, Question question) {
  Row sum = SumOperation(step->totals, question);
  return TimeACall(sum.total_seconds, sum.calls);
}

const char *FormatMean(double mean) {
  if (isnan(mean))
    return "-";
  return mean < 10 ? SAY("%.*f", mean < 1 ? 2 : 1, mean) : COUNT((uint64_t)round(mean));
}

Table *NewGridTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "index", COLUMN_TEXT);
  for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
    AddColumn(table, schedule_names[schedule], COLUMN_FIGURE);
  AddColumn(table, "gain of pending", COLUMN_FIGURE);
  FOR_EACH (Contender, contender, study->contenders) {
    AddTextCell(table, contender->name);
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
      AddMedianCell(table, FindTiming(study->trial, contender->under[schedule].name),
                    study->request->plan);
    Gain gain = CompareLinkers(study, &contender->under[SCHEDULE_SWEEP],
                               &contender->under[SCHEDULE_PENDING]);
    AddFigureCell(table, gain.ratio, g_strdup(ClaimAsFigure(gain)));
  }
  return table;
}

Table *NewGrowthTable(const Study *study) {
  Table *table = NewTable();
  AddColumn(table, "back end", COLUMN_TEXT);
  for (guint point = 0; point < study->series->len; point++)
    AddColumn(table, SAY("scale %g", TrialAt(study->series, point)->link.size), COLUMN_FIGURE);
  AddColumn(table, "exponent (95% interval)", COLUMN_FIGURE);
  FOR_EACH (Contender, contender, study->contenders) {
    AddTextCell(table, contender->name);
    for (guint point = 0; point < study->series->len; point++)
      AddMedianCell(table, FindTiming(TrialAt(study->series, point), contender->name),
                    study->request->plan);
    Guess exponent = GuessGrowth(study->series, contender->name);
    const char *text =
        SAY("%.1f (%.1f to %.1f)", exponent.value, MAX(0, exponent.low), exponent.high);
    AddFigureCell(table, exponent.value, g_strdup(isfinite(exponent.high) ? text : "-"));
  }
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

Table *NewLeaderTable(const Totals *totals) {
  Table *table = NewTable();
  AddColumn(table, "function", COLUMN_FUNCTION);
  AddColumn(table, "share, without callees", COLUMN_SHARE);
  AddColumn(table, "own time", COLUMN_FIGURE);
  AddColumn(table, "calls", COLUMN_FIGURE);
  g_autoptr(GPtrArray) ranking = RankFunctions(totals);
  Row others = {.calls = UNKNOWN_COUNT};
  for (guint i = LEADERS; i < ranking->len; i++)
    others.self_seconds += ((const Row *)ranking->pdata[i])->self_seconds;
  for (guint i = 0; i < MIN(ranking->len, LEADERS + 1); i++) {
    const Row *row = i < LEADERS ? ranking->pdata[i] : &others;
    AddTextCell(table, i < LEADERS ? row->name : CountOf(ranking->len - LEADERS, "other"));
    AddShareCell(table, ShareOf(totals->profile, row->self_seconds));
    AddTimeCell(table, row->self_seconds, "seconds");
    AddCountCell(table, row->calls);
    SetRowTone(table, i < LEADERS ? TONE_PLAIN : TONE_GROUP);
  }
  return table;
}

Table *NewWorkTable(const GPtrArray *steps) {
  Table *table = NewTable();
  const char *headings[] = {"instructions", "memory reads", "cache misses", "wrong guesses"};
  AddColumn(table, "one call", COLUMN_TEXT);
  AddColumn(table, "time", COLUMN_FIGURE);
  for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
    AddColumn(table, headings[i], COLUMN_FIGURE);
  for (Question question = 0; question < QUESTION_COUNT; question++)
    for (guint at = 0; at < steps->len; at++) {
      const Step *step = steps->pdata[at];
      Work work = step->work[question];
      double means[] = {work.instructions, work.reads, work.misses, work.wrong_branches};
      AddTextCell(table, SAY("%s in %s", operations[question].label, IndexOf(step).phrase));
      AddTimeCell(table, TimeQuestion(step, question), "seconds");
      for (size_t i = 0; i < G_N_ELEMENTS(means); i++)
        AddFigureCell(table, means[i], g_strdup(FormatMean(means[i])));
    }
  return table;
}

Table *NewRivalTable(const Step *first, const Step *second) {
  Table *table = NewTable();
  const Step *rivals[] = {first, second};
  AddColumn(table, "time in each kind of call", COLUMN_TEXT);
  AddColumn(table, "calls", COLUMN_FIGURE);
  for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
    AddColumn(table, IndexOf(rivals[i]).label, COLUMN_FIGURE);
  for (size_t operation = 0; operation < G_N_ELEMENTS(operations); operation++) {
    AddTextCell(table, operations[operation].label);
    AddCountCell(table, SumOperation(first->totals, operation).calls);
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
      AddTimeCell(table, SumOperation(rivals[i]->totals, operation).total_seconds, "seconds");
  }
  AddTextCell(table, "the whole link");
  AddCountCell(table, UNKNOWN_COUNT);
  for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
    AddTimeCell(table, rivals[i]->timing->time.median, "seconds");
  SetRowTone(table, TONE_GROUP);
  return table;
}
