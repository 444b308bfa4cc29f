// The tables of the study's page.
#include "benchmarks/study/tables.h"

#include <math.h>

#include "benchmarks/study/words.h"
#include "benchmarks/trials/cells.h"
#include "profiles/support/arrays.h"

enum { MOST_FEATURED = 3, LEADERS = 6 };

// A time that rests on fewer samples can be off by half, so only its limit is shown.
enum { FEWEST_SAMPLES = 15 };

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

Cost CostOf(const Step *step, size_t operation) {
  Cost cost = {.calls = UNKNOWN_COUNT, .seconds = {NAN, NAN, NAN}};
  if (step->totals == NULL)
    return cost;
  double share = 0;
  for (const char *const *name = operations[operation].functions; *name != NULL; name++) {
    const Row *row = FindFunction(step->totals, *name);
    share += InclusiveShare(step->totals, *name);
    cost.calls = AddCounts(cost.calls, row != NULL ? row->calls : UNKNOWN_COUNT);
  }
  double samples = (double)step->totals->profile->samples;
  double whole = step->totals->profile->total_seconds;
  Estimate part = EstimateShare(share, samples);
  cost.seconds = (Estimate){share * whole, part.low * whole, part.high * whole};
  cost.is_rough = share * samples < FEWEST_SAMPLES;
  return cost;
}

const char *StateCost(Cost cost) {
  return cost.is_rough ? SAY("under %s", SECONDS(cost.seconds.high)) : SECONDS(cost.seconds.median);
}

Cost CostOfOneCall(const Step *step, Question question) {
  Cost cost = CostOf(step, question);
  cost.seconds =
      (Estimate){TimeACall(cost.seconds.median, cost.calls),
                 TimeACall(cost.seconds.low, cost.calls), TimeACall(cost.seconds.high, cost.calls)};
  cost.is_rough &= !isnan(cost.seconds.high);
  return cost;
}

static void AddCostCell(Table *table, Cost cost) {
  AddFigureCell(table, cost.seconds.median, g_strdup(StateCost(cost)));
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
      AddCostCell(table, CostOfOneCall(step, question));
      for (size_t i = 0; i < G_N_ELEMENTS(means); i++)
        AddFigureCell(table, means[i], g_strdup(FormatMean(means[i])));
    }
  return table;
}

static void AddTotalRow(Table *table, const char *label, double first, double second) {
  AddTextCell(table, label);
  AddCountCell(table, UNKNOWN_COUNT);
  AddTimeCell(table, first, "seconds");
  AddTimeCell(table, second, "seconds");
  AddTextCell(table, "");
}

Table *NewRivalTable(const Step *first, const Step *second) {
  Table *table = NewTable();
  const Step *rivals[] = {first, second};
  AddColumn(table, "kind of call", COLUMN_TEXT);
  AddColumn(table, "calls", COLUMN_FIGURE);
  for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++)
    AddColumn(table, IndexOf(rivals[i]).label, COLUMN_FIGURE);
  AddColumn(table, "quicker", COLUMN_TEXT);
  double rest[] = {first->timing->time.median, second->timing->time.median};
  for (size_t operation = 0; operation < OPERATION_COUNT; operation++) {
    Cost costs[] = {CostOf(first, operation), CostOf(second, operation)};
    AddTextCell(table, operations[operation].label);
    AddCountCell(table, costs[0].calls);
    for (size_t i = 0; i < G_N_ELEMENTS(rivals); i++) {
      AddCostCell(table, costs[i]);
      rest[i] -= costs[i].seconds.median;
    }
    AddTextCell(table, IsCheaper(costs[0], costs[1])   ? first->name
                       : IsCheaper(costs[1], costs[0]) ? second->name
                                                       : "unclear");
  }
  AddTotalRow(table, "all other code", rest[0], rest[1]);
  AddTotalRow(table, "the whole link", first->timing->time.median, second->timing->time.median);
  SetRowTone(table, TONE_GROUP);
  return table;
}
