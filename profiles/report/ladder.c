// The one table of a ladder, and its form for a terminal.
#include "profiles/report/ladder.h"

#include <math.h>

#include "profiles/analysis/library.h"
#include "profiles/report/terminal.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/text.h"

enum { FUNCTIONS_A_STEP = 3 };

// A function is named if its change is at least this part of the step's largest.
#define NOTABLE_PART 0.05

const Totals *TotalsOfRung(Ladder ladder, size_t rung) {
  return rung == 0 ? ladder.steps->before : ladder.steps[rung - 1].after;
}

double CostOfRung(Ladder ladder, size_t rung) {
  return rung == 0 ? ladder.steps->verdict.before_seconds
                   : ladder.steps[rung - 1].verdict.after_seconds;
}

static const char *NameOfRung(Ladder ladder, size_t rung) {
  return rung == 0 ? ladder.steps->before_title : ladder.steps[rung - 1].after_title;
}

// Drops the first or last word of all, if they share it and each has another.
static bool DropSharedWord(char **labels, bool is_last) {
  const char *space = is_last ? strrchr(*labels, ' ') : strchr(*labels, ' ');
  if (space == NULL)
    return false;
  g_autofree char *word =
      is_last ? g_strdup(space) : g_strndup(*labels, (gsize)(space - *labels) + 1);
  for (char **label = labels; *label != NULL; label++)
    if (!(is_last ? g_str_has_suffix(*label, word) : g_str_has_prefix(*label, word)))
      return false;
  for (char **label = labels; *label != NULL; label++) {
    size_t kept = strlen(*label) - strlen(word);
    memmove(*label, *label + (is_last ? 0 : strlen(word)), kept);
    (*label)[kept] = '\0';
  }
  return true;
}

GStrv LabelRungs(Ladder ladder) {
  GStrv labels = NEW_ZEROED(char *, ladder.count + 2);
  bool are_commands = true;
  for (size_t rung = 0; rung <= ladder.count; rung++) {
    labels[rung] = g_strstrip(PrintableText(NameOfRung(ladder, rung)));
    are_commands &= g_str_equal(NameOfRung(ladder, rung),
                                GetFact(TotalsOfRung(ladder, rung)->profile, "command"));
  }
  while (are_commands && (DropSharedWord(labels, true) || DropSharedWord(labels, false)))
    continue;
  for (size_t rung = ladder.count; rung > 0; rung--) {
    g_autofree char *label = g_steal_pointer(&labels[rung]); // which ends the list here
    labels[rung] = g_strv_contains((const char *const *)labels, label)
                       ? g_strdup_printf("%s (%zu)", label, rung + 1)
                       : g_strdup(label);
  }
  return labels;
}

// As "1.52× (1.48–1.57)". A slow-down is a gain under 1, and is called one.
static void AddGainCell(Table *table, const Verdict *verdict) {
  int decimals = verdict->gain >= 100 ? 0 : verdict->gain >= 10 ? 1 : verdict->gain < 0.1 ? 4 : 2;
  while (decimals < 5 && verdict->gain < 2 && verdict->high - verdict->low < pow(10, -decimals) &&
         fabs(verdict->gain - 1) < 2 * pow(10, -decimals))
    decimals++;
  GString *text = g_string_new(IsVague(verdict) ? "unclear" : "no gain");
  if (verdict->kind != VERDICT_NO_DIFFERENCE)
    g_string_printf(text, "%s%.*f×", verdict->high < 1 ? "slower: " : "", decimals, verdict->gain);
  if (isnan(verdict->low))
    g_string_append(text, " (unsure)");
  else
    g_string_append_printf(text, " (%.*f–%.*f)", decimals, verdict->low, decimals, verdict->high);
  AddFigureCell(table, verdict->gain, g_string_free(text, false));
}

static void AddBlankCells(Table *table, size_t count) {
  for (size_t i = 0; i < count; i++)
    AddTextCell(table, NULL);
}

static double TotalOf(const Row *function) {
  return function != NULL ? function->total_seconds : 0;
}

// What changes the time of a library's function is an edit to its caller, so both are named.
static void AddChangeName(Table *table, const Comparison *step, const Change *change) {
  bool is_before = change->after == NULL || (change->before != NULL && change->seconds < 0);
  const Row *row = is_before ? change->before : change->after;
  const Function *caller =
      FindOwnCaller((is_before ? step->before : step->after)->profile, row->id);
  g_autofree char *label = FunctionLabel(row);
  g_autofree char *both = caller != NULL ? g_strdup_printf("%s in %s", label, caller->name) : NULL;
  AddTextCell(table, both != NULL ? both : label);
}

// The first goes on the step's own row.
static void AddFunctionCells(Table *table, const Comparison *step) {
  size_t shown = 0;
  FOR_EACH (Change, change, step->changes) {
    double largest = fabs(g_array_index(step->changes, Change, 0).seconds);
    if (change->difference != DIFFERENCE_DETECTED || shown == MIN(FUNCTIONS_A_STEP, step->top) ||
        fabs(change->seconds) < NOTABLE_PART * largest)
      continue;
    AddBlankCells(table, shown++ > 0 ? 4 : 0);
    double total = TotalOf(change->after) - TotalOf(change->before);
    AddChangeName(table, step, change);
    AddFigureCell(table, change->seconds, FormatChange(change->seconds, step->after->profile));
    AddFigureCell(table, total, FormatChange(total, step->after->profile));
  }
  AddBlankCells(table, shown > 0 ? 0 : 3);
}

Table *NewLadderTable(Ladder ladder) {
  Table *table = NewTable();
  AddColumn(table, "step", COLUMN_TEXT);
  AddColumn(table, g_str_equal(ladder.steps->verdict.unit, "seconds") ? "time" : "count",
            COLUMN_FIGURE);
  AddColumn(table, "gain", COLUMN_FIGURE);
  AddColumn(table, "over the first", COLUMN_FIGURE);
  AddColumn(table, "changed most", COLUMN_FUNCTION);
  AddColumn(table, "self", COLUMN_FIGURE);
  AddColumn(table, "total", COLUMN_FIGURE);
  g_auto(GStrv) labels = LabelRungs(ladder);
  for (size_t rung = 0; rung <= ladder.count; rung++) {
    const Comparison *step = rung > 0 ? &ladder.steps[rung - 1] : NULL;
    bool differs = step != NULL && AgreementOf(step->pairing) >= AGREEMENT_VARIES;
    g_autofree char *label = g_strconcat(labels[rung], differs ? " !" : "", NULL);
    double cost = CostOfRung(ladder, rung);
    AddTextCell(table, label);
    AddFigureCell(table, cost, FormatCost(cost, TotalsOfRung(ladder, rung)->profile));
    if (step == NULL) {
      AddBlankCells(table, 5);
      continue;
    }
    AddGainCell(table, &step->verdict);
    AddGainCell(table, &step->pairing->over_first);
    AddFunctionCells(table, step);
  }
  return table;
}

static void AppendAgreement(GString *text, Ladder ladder) {
  g_auto(GStrv) labels = LabelRungs(ladder);
  Agreement worst = AgreementOfLadder(ladder);
  if (worst == AGREEMENT_NOTHING)
    g_string_append(text, " " NOTHING_COMPARED);
  if (worst == AGREEMENT_SAME)
    g_string_append(text, " All give the same result.");
  for (size_t i = 0; i < ladder.count; i++) {
    g_autofree char *how = DescribeAgreement(ladder.steps[i].pairing);
    if (AgreementOf(ladder.steps[i].pairing) >= AGREEMENT_VARIES)
      g_string_append_printf(text, " ! The result changed from %s to %s. %s", labels[i],
                             labels[i + 1], how);
  }
}

char *DescribeLadder(Ladder ladder) {
  static const char *const subjects[] = {"Times are by the clock", "Times are CPU times",
                                         "Counts are of instructions"};
  const Pairing *pairing = ladder.steps->pairing;
  GString *text = g_string_new(NULL);
  g_string_printf(
      text,
      "%s, from %zu shared rounds. A gain is over the step before, with its 95%% "
      "interval. Self is the change in a function's own code, and total is with its callees.",
      subjects[pairing->method], pairing->rounds);
  bool has_no_gain = false;
  bool has_functions = false;
  for (size_t i = 0; i < ladder.count; i++) {
    has_no_gain |= ladder.steps[i].verdict.kind != VERDICT_DIFFERENCE;
    has_functions |= ladder.steps[i].changes->len > 0;
  }
  if (has_no_gain)
    g_string_append_printf(text, " To see a smaller gain, use %s.", pairing->advice);
  if (!has_functions)
    g_string_append(text, " " TOO_FEW_SAMPLES);
  AppendAgreement(text, ladder);
  if (pairing->note != NULL)
    g_string_append_printf(text, " %s", pairing->note);
  return g_string_free(text, false);
}

void AppendTextLadder(GString *out, Ladder ladder) {
  g_auto(GStrv) labels = LabelRungs(ladder);
  for (size_t rung = 0; rung <= ladder.count; rung++)
    AppendCommandText(out, labels[rung], TotalsOfRung(ladder, rung)->profile);
  g_autoptr(Table) table = NewLadderTable(ladder);
  g_autofree char *legend = DescribeLadder(ladder);
  g_string_append_c(out, '\n');
  AppendTextTable(out, table, ladder.steps->colour);
  g_string_append_c(out, '\n');
  AppendParagraph(out, "%s", legend);
}
