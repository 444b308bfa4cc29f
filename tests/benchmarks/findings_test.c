// The study's conclusions and sentences, on made-up measurements whose right answers are known.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "benchmarks/study/check.h"
#include "benchmarks/study/present.h"
#include "tests/benchmarks/timings.h"

#define ASSERT_NEAR(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)
#define ASSERT_SAYS(sentence, words) assert_non_null(strstr(sentence, words))

enum { RUNS = 7, TIMEOUT = 30, SAMPLES = 2500, MOST_STEPS = 4 };

#define LOOKUPS "FindRelocAtPos FindSymbolAtPos"

// Self times under main -> FixCode, except for MergeSections, which main calls. Half of `symbol` is
// in a callee.
typedef struct {
  double reloc, symbol, cut, merge;
} Costs;

static const Costs naive_costs = {5, 4, 0.75, 0.25};

static double Sum(Costs costs) {
  return costs.reloc + costs.symbol + costs.cut + costs.merge;
}

static PathId AddCall(Profile *profile, PathId parent, const char *name, double seconds) {
  PathId path = InternPath(profile, parent, AddFunction(profile, name, NULL, 0));
  PathAt(profile, path)->calls = 1;
  PathAt(profile, path)->self_seconds = seconds;
  return path;
}

static Totals *NewTotals(Costs costs) {
  Profile *profile = NewProfile("sample");
  profile->has_stacks = true;
  profile->self_basis = profile->total_basis = BASIS_SAMPLED;
  profile->total_seconds = Sum(costs);
  profile->samples = SAMPLES;
  PathId root = AddCall(profile, NO_PATH, "main", 0);
  PathId sweep = AddCall(profile, root, "FixCode", 0);
  AddCall(profile, sweep, "FindRelocAtPos", costs.reloc);
  AddCall(profile, AddCall(profile, sweep, "FindSymbolAtPos", costs.symbol / 2), "memcmp",
          costs.symbol / 2);
  AddCall(profile, sweep, "CutRange", costs.cut);
  AddCall(profile, root, "MergeSections", costs.merge);
  return SumProfile(profile);
}

static Study NewStudy(void) {
  static Request request = {.scale = 1, .plan.timeout_seconds = TIMEOUT};
  request.files = g_ptr_array_new();
  Trial *trial = g_new0(Trial, 1);
  trial->link.name = "it";
  trial->timings = g_array_sized_new(false, true, sizeof(Timing), MOST_STEPS); // steps point here
  return (Study){.request = &request,
                 .trial = trial,
                 .contenders = NEW_GARRAY(Contender),
                 .steps = NEW_GARRAY(Step),
                 .thread_steps = NEW_GARRAY(Step),
                 .noise = g_ptr_array_new()};
}

// It builds on the step before it. With no runs it has timed out.
static Step *AddStep(Study *study, const char *name, const char *fixes, Costs costs, int runs) {
  double seconds[RUNS];
  for (int run = 0; run < runs; run++)
    seconds[run] = Sum(costs);
  g_array_append_vals(study->trial->timings, NewTiming(name, seconds, seconds, runs), 1);
  guint count = study->steps->len;
  Step step = {.name = name,
               .timing = TimingAt(study->trial, count),
               .fixed_functions = g_strsplit(fixes, " ", -1),
               .builds_on = count > 0 ? Baseline(study)[count - 1].name : NULL,
               .totals = runs > 0 ? NewTotals(costs) : NULL};
  step.linker = step.timing->linker;
  step.sample.totals = step.trace.totals = step.totals;
  g_array_append_val(study->steps, step);
  return Baseline(study) + count;
}

// Sets `*study`, and returns the step from naive.
static const Step *TakeStep(Study *study, const char *fixes, Costs costs) {
  *study = NewStudy();
  AddStep(study, "naive", "", naive_costs, RUNS);
  const Step *step = AddStep(study, "hash", fixes, costs, RUNS);
  DrawConclusions(study);
  return step;
}

static void CeilingComesFromTheDeclaredFunctionsWithTheirCallees(void **state) {
  (void)state;
  Study study;
  const Step *step = TakeStep(&study, LOOKUPS, (Costs){0.125, 0.125, 0.75, 0.25});
  ASSERT_NEAR(step->prediction.ceiling.median, 10);
  assert_string_equal(StatePrediction(step),
                      "hash sets out to fix FindRelocAtPos and FindSymbolAtPos. That is 90.0% of "
                      "naive's time, so the ceiling is 10.0×.");
  assert_string_equal(
      StateResult(&study, step),
      "hash takes 1.25 s, and is 8.00× as fast as naive. The runs allow 8.00× to 8.00×.");
  assert_string_equal(ExplainGain(step), "");
  ASSERT_SAYS(StateProfile(step), "1.25 s (7 timed runs), and CutRange leads with 60.0%");
  assert_string_equal(StateSpeed(&study), "hash links it in 1.25 s, 8.00× as fast as naive");
}

static void CeilingIsBlindToTheResult(void **state) {
  (void)state;
  Study study;
  ASSERT_NEAR(TakeStep(&study, LOOKUPS, (Costs){0, 0, 0.01, 0.25})->prediction.ceiling.median, 10);
  ASSERT_NEAR(TakeStep(&study, LOOKUPS, (Costs){10, 9, 0.75, 0.25})->prediction.ceiling.median, 10);
}

static void NestedAndUnknownFunctionsAddNothing(void **state) {
  (void)state;
  Study study;
  const Step *step = TakeStep(&study, "FixCode CutRange Absent", naive_costs);
  ASSERT_NEAR(step->prediction.ceiling.median, 40);
  ASSERT_SAYS(StatePrediction(step), "FixCode, CutRange and Absent");
}

static void StepThatDeclaresNothingHasNoCeiling(void **state) {
  (void)state;
  Study study;
  const Step *step = TakeStep(&study, "", (Costs){0, 0, 0.75, 0.25});
  assert_true(isnan(step->prediction.ceiling.median));
  ASSERT_SAYS(StatePrediction(step), "no ceiling");
  assert_string_equal(ExplainGain(step), "");
}

static void GainOffItsCeilingIsExplainedFromTheData(void **state) {
  (void)state;
  static const struct {
    Costs costs;
    const char *words;
  } cases[] = {
      {{0.01, 0.01, 0.28, 0.2}, "faster too, from 1.00 s to 480 ms, most of all in CutRange."},
      {{0.01, 0.01, 0.75, 3}, "slower, from 1.00 s to 3.75 s, most of all in MergeSections."},
      {{2, 1, 0.75, 0.25}, "did not become free: together they went from 9.00 s to 3.00 s."},
      {{0, 0, 0.7, 0.25}, "error of measurement: the samples allow a ceiling of 8.90× to 11.3×"},
  };
  Study study;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    ASSERT_SAYS(ExplainGain(TakeStep(&study, LOOKUPS, cases[i].costs)), cases[i].words);
}

static void SlowerStepIsNotCalledAGain(void **state) {
  (void)state;
  Study study;
  const Step *step = TakeStep(&study, LOOKUPS, (Costs){10, 9, 0.75, 0.25});
  ASSERT_SAYS(StateResult(&study, step), "slower than naive, and takes 2.00× as long");
  assert_string_equal(StateSpeed(&study),
                      "naive links it in 10.00 s, and no step is detectably faster");
}

static void GainFromOneRunSaysSo(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, 1);
  const Step *copy = AddStep(&study, "copy", "", (Costs){4, 3, 0.75, 0.25}, 1);
  DrawConclusions(&study);
  ASSERT_SAYS(StateResult(&study, copy), "not detectably faster or slower than naive (from one");
  ASSERT_SAYS(StateSpeed(&study), "no step is detectably faster");

  AddStep(&study, "hash", "", (Costs){0, 0, 0.75, 0.25}, RUNS);
  DrawConclusions(&study);
  ASSERT_SAYS(StateSpeed(&study), "about 10× as fast as naive (from one run of naive)");
  ASSERT_SAYS(StateGain(&study), "(from one run of naive)");
  assert_string_equal(CellAt(NewResultTable(&study), 2, 4)->text, "10×†");
  ASSERT_SAYS(StateFewRuns(&study), "one run of naive and one run of copy");
}

static void BusyMachineGetsOnlyTheLeastGain(void **state) {
  (void)state;
  Study study;
  TakeStep(&study, LOOKUPS, (Costs){0, 0, 0.75, 0.25});
  g_ptr_array_add(study.noise, "It was busy.");
  DrawConclusions(&study);
  ASSERT_SAYS(StateSpeed(&study), "at least 6.40× as fast as naive");
  ASSERT_SAYS(StateNoise(&study), "It was busy.");
}

static void TimeoutIsNeverTurnedIntoAFigure(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, 0);
  const Step *step = AddStep(&study, "hash", LOOKUPS, (Costs){0.25, 0.25, 0.25, 0.25}, RUNS);
  DrawConclusions(&study);
  assert_true(isnan(step->speed_up.ratio) && isnan(step->prediction.ceiling.median));
  assert_string_equal(StateSpeed(&study),
                      "hash links it in 1.00 s, while naive was stopped after 30 s");
}

static void StepBehindATimeoutIsComparedWithTheLastThatFinished(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, RUNS);
  AddStep(&study, "cursor", "", naive_costs, 0);
  const Step *step = AddStep(&study, "hash", LOOKUPS, (Costs){0, 0, 1, 1}, RUNS);
  DrawConclusions(&study);
  ASSERT_SAYS(StateResult(&study, step), "5.00× as fast as naive");
}

static void LeadersSayWhatTheyLeaveOutAndAddUpToTheWhole(void **state) {
  (void)state;
  enum { FUNCTIONS = 21 };
  Profile *profile = NewProfile("sample");
  profile->total_seconds = FUNCTIONS;
  for (int i = 0; i < FUNCTIONS; i++)
    AddCall(profile, NO_PATH, g_strdup_printf("F%d", i), 1);
  Table *table = NewLeaderTable(SumProfile(profile));
  assert_int_equal(CountRows(table), 10);
  assert_string_equal(CellAt(table, 8, 0)->text, "9 more that are hot");
  assert_string_equal(CellAt(table, 9, 0)->text, "4 others");
  double sum = 0;
  for (size_t row = 0; row < CountRows(table); row++)
    sum += CellAt(table, row, 1)->value;
  ASSERT_NEAR(sum, 1);
}

static Study StudyWithGprof(Costs estimate) {
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, RUNS);
  study.gprof.totals = NewTotals(estimate);
  DrawConclusions(&study);
  return study;
}

static void DisagreementsAreFoundFromTheDataWidestFirst(void **state) {
  (void)state;
  Study study = StudyWithGprof((Costs){2, 3.9, 0.75, 3.35});
  assert_int_equal(study.disagreements->len, 3);
  assert_string_equal(g_array_index(study.disagreements, Disagreement, 2).function,
                      "FindRelocAtPos");
  ASSERT_SAYS(StateDisagreement(&study), "33.5% under MergeSections, where the trace shows 2.5%");
  ASSERT_SAYS(StateDisagreement(&study), "66.5% under FixCode, where the trace shows 97.5%");
}

static void GapFarBelowTheWidestIsLeftOut(void **state) {
  (void)state;
  Study study = StudyWithGprof((Costs){0.5, 3.2, 0.75, 5.55});
  assert_int_equal(study.disagreements->len, 3);
  FOR_EACH (Disagreement, found, study.disagreements)
    assert_string_not_equal(found->function, "FindSymbolAtPos");
}

static const Goal *FindGoal(const GArray *goals, const char *what) {
  FOR_EACH (Goal, goal, goals)
    if (g_str_equal(goal->what, what))
      return goal;
  fail_msg("no goal '%s'", what);
  return NULL;
}

static void GoalsAtScaleOneCanBeMetAndMissed(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", "", (Costs){2.5, 6, 1, 0.5}, RUNS);
  AddStep(&study, "hash", "", (Costs){0.06, 0, 0, 0}, RUNS);
  AddStep(&study, "tree", "", (Costs){0.06, 0, 0, 0}, RUNS);
  AddStep(&study, "btree", "", (Costs){0.04, 0, 0, 0}, RUNS);
  DrawConclusions(&study);
  GArray *goals = CheckStudy(&study, g_hash_table_new(g_str_hash, g_str_equal));
  assert_false(IsMet(FindGoal(goals, "hash: speed-up over naive")));
  assert_true(IsMet(FindGoal(goals, "tree: speed-up over naive")));
  assert_true(IsMet(FindGoal(goals, "btree: speed-up over hash")));
  assert_false(IsMet(FindGoal(goals, "btree: speed-up over tree")));
  assert_false(IsMet(FindGoal(goals, "naive: share of FindRelocAtPos")));
  assert_true(IsMet(FindGoal(goals, "naive: share of FindSymbolAtPos")));
  assert_true(IsMet(FindGoal(goals, "naive: rank of CutRange")));
  assert_false(IsMet(FindGoal(goals, "naive: rank of ResolveLocation")));
  assert_true(IsMet(FindGoal(goals, "naive: share under FixCode, by trace")));
  assert_false(IsMet(FindGoal(goals, "naive: share under MergeSections, by gprof")));
  ASSERT_NEAR(FindGoal(goals, "naive: calls of CutRange, over 2008's")->value, 1.0 / 3979);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(CeilingComesFromTheDeclaredFunctionsWithTheirCallees),
      cmocka_unit_test(CeilingIsBlindToTheResult),
      cmocka_unit_test(NestedAndUnknownFunctionsAddNothing),
      cmocka_unit_test(StepThatDeclaresNothingHasNoCeiling),
      cmocka_unit_test(GainOffItsCeilingIsExplainedFromTheData),
      cmocka_unit_test(SlowerStepIsNotCalledAGain),
      cmocka_unit_test(GainFromOneRunSaysSo),
      cmocka_unit_test(BusyMachineGetsOnlyTheLeastGain),
      cmocka_unit_test(TimeoutIsNeverTurnedIntoAFigure),
      cmocka_unit_test(StepBehindATimeoutIsComparedWithTheLastThatFinished),
      cmocka_unit_test(LeadersSayWhatTheyLeaveOutAndAddUpToTheWhole),
      cmocka_unit_test(DisagreementsAreFoundFromTheDataWidestFirst),
      cmocka_unit_test(GapFarBelowTheWidestIsLeftOut),
      cmocka_unit_test(GoalsAtScaleOneCanBeMetAndMissed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
