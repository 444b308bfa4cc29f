// The study's conclusions and sentences, on made-up measurements whose right answers are known.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "benchmarks/study/check.h"
#include "benchmarks/study/present.h"
#include "profiles/support/arrays.h"

#define ASSERT_NEAR(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)
#define ASSERT_SAYS(sentence, words) assert_non_null(strstr(sentence, words))

enum { RUNS = 7, TIMEOUT = 30 };

// Self times under main -> FixCode, except for MergeSections, which main calls.
typedef struct {
  double reloc, symbol, cut, merge;
} Costs;

static PathId AddCall(Profile *profile, PathId parent, const char *name, double seconds) {
  PathId path = InternPath(profile, parent, AddFunction(profile, name, NULL, 0));
  PathAt(profile, path)->calls = 1;
  PathAt(profile, path)->self_seconds = seconds;
  return path;
}

static Totals *NewTrace(Costs costs) {
  Profile *profile = NewProfile("trace");
  profile->has_stacks = true;
  profile->self_basis = profile->total_basis = BASIS_MEASURED;
  profile->total_seconds = costs.reloc + costs.symbol + costs.cut + costs.merge;
  PathId root = AddCall(profile, NO_PATH, "main", 0);
  PathId sweep = AddCall(profile, root, "FixCode", 0);
  AddCall(profile, sweep, "FindRelocAtPos", costs.reloc);
  AddCall(profile, sweep, "FindSymbolAtPos", costs.symbol);
  AddCall(profile, sweep, "CutRange", costs.cut);
  AddCall(profile, root, "MergeSections", costs.merge);
  return SumProfile(profile);
}

static Study NewStudy(void) {
  static Request request = {.scale = 1, .plan.timeout_seconds = TIMEOUT};
  request.files = g_ptr_array_new();
  Trial *trial = g_new0(Trial, 1);
  trial->link.name = "it";
  trial->timings = g_array_sized_new(false, true, sizeof(Timing), 8); // steps point into this
  return (Study){.request = &request, .trial = trial, .steps = NEW_ARRAY(Step)};
}

// Its runs take the median time plus or minus `noise`, in turn. NAN seconds are a timeout.
static void AddStep(Study *study, const char *name, double seconds, double noise, Costs costs) {
  Timing timing = {.linker = g_memdup2(&(Linker){.name = name}, sizeof(Linker)),
                   .status = isnan(seconds) ? STATUS_TIMED_OUT : STATUS_MEASURED,
                   .seconds = NEW_ARRAY(double),
                   .time.median = seconds};
  for (int run = 0; run < RUNS && !isnan(seconds); run++)
    g_array_append_vals(timing.seconds, &(double){seconds + (run % 2 ? noise : -noise)}, 1);
  g_array_append_val(study->trial->timings, timing);
  Step step = {.name = name,
               .timing = TimingAt(study->trial, study->steps->len),
               .trace.totals = isnan(seconds) ? NULL : NewTrace(costs)};
  g_array_append_val(study->steps, step);
}

static Study StudyOfOneStep(double seconds, double noise, Costs costs) {
  Study study = NewStudy();
  AddStep(&study, "naive", 10, 0, (Costs){5, 4, 0.75, 0.25});
  AddStep(&study, "hash", seconds, noise, costs);
  DrawConclusions(&study);
  return study;
}

static void CeilingComesFromThePreviousSharesOfWhatWasFixed(void **state) {
  (void)state;
  Study study = StudyOfOneStep(1.25, 0, (Costs){0.125, 0.125, 0.75, 0.25});
  ASSERT_NEAR(StepAt(&study, 1)->ceiling, 10);
  assert_string_equal(StatePrediction(StepAt(&study, 1)),
                      "naive spends 90.0% of its time in FindRelocAtPos and FindSymbolAtPos, so "
                      "Amdahl's law caps a fix there at 10.0×. hash gains 8.00×.");
  ASSERT_SAYS(StateBottleneck(StepAt(&study, 1)), "CutRange now leads, with 60.0%");
  assert_string_equal(StateResult(&study),
                      "hash links it in 1.25 s, 8.00× as fast as naive. The two lookups, "
                      "FindRelocAtPos and FindSymbolAtPos, go from 90.0% of the time to 20.0%.");
}

static void GainAboveTheCeilingNamesWhatElseShrank(void **state) {
  (void)state;
  Study study = StudyOfOneStep(0.5, 0, (Costs){0.01, 0.01, 0.28, 0.2});
  ASSERT_SAYS(StatePrediction(StepAt(&study, 1)), "at 10.0×. hash gains 20.0×");
  ASSERT_SAYS(StatePrediction(StepAt(&study, 1)), "most of all CutRange");
}

static void FixingAThirdFunctionRaisesTheCeiling(void **state) {
  (void)state;
  Study study = StudyOfOneStep(0.3, 0, (Costs){0.01, 0.01, 0.03, 0.25});
  ASSERT_NEAR(StepAt(&study, 1)->ceiling, 40);
  ASSERT_SAYS(StatePrediction(StepAt(&study, 1)), "FindRelocAtPos, FindSymbolAtPos and CutRange");
}

static void SlowerStepIsNotCalledAGain(void **state) {
  (void)state;
  Study study = StudyOfOneStep(20, 0, (Costs){10, 9, 0.75, 0.25});
  ASSERT_SAYS(StatePrediction(StepAt(&study, 1)), "hash takes 2.00× as long");
  ASSERT_NEAR(StepAt(&study, 1)->ceiling, 1);
  ASSERT_SAYS(StateResult(&study), "naive links it in 10.00 s, and no other back end is faster");
}

static void GainWithinTheNoiseIsNoGain(void **state) {
  (void)state;
  Study study = StudyOfOneStep(9.9, 1, (Costs){5, 4, 0.75, 0.25});
  ASSERT_SAYS(StatePrediction(StepAt(&study, 1)), "no detectable difference");
  ASSERT_SAYS(StateResult(&study), "no detectable difference");
}

static void TimeoutIsNeverTurnedIntoAFigure(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", NAN, 0, (Costs){0});
  AddStep(&study, "hash", 1, 0, (Costs){0.25, 0.25, 0.25, 0.25});
  DrawConclusions(&study);
  assert_true(isnan(StepAt(&study, 1)->speed_up) && isnan(StepAt(&study, 1)->ceiling));
  assert_string_equal(StateResult(&study),
                      "hash links it in 1.00 s, while naive was stopped after 30 s.");
}

static void DisagreementsAreFoundFromTheDataWidestFirst(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", 10, 0, (Costs){5, 4, 0.75, 0.25});
  study.gprof.totals = NewTrace((Costs){2, 3.9, 0.75, 3.35});
  DrawConclusions(&study);
  assert_int_equal(study.disagreements->len, 3);
  assert_string_equal(g_array_index(study.disagreements, Disagreement, 2).function,
                      "FindRelocAtPos");
  ASSERT_SAYS(StateDisagreement(&study), "33.5% under MergeSections, where real stacks show 2.5%");
  ASSERT_SAYS(StateDisagreement(&study), "66.5% under FixCode, where real stacks show 97.5%");
}

static void GapFarBelowTheWidestIsLeftOut(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", 10, 0, (Costs){5, 4, 0.75, 0.25});
  study.gprof.totals = NewTrace((Costs){0.5, 3.2, 0.75, 5.55});
  DrawConclusions(&study);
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
  Study study = StudyOfOneStep(0.1, 0, (Costs){0.01, 0.01, 0.04, 0.04});
  GArray *goals = CheckStudy(&study, g_hash_table_new(g_str_hash, g_str_equal));
  assert_false(IsMet(FindGoal(goals, "hash: speed-up over naive")));
  assert_true(IsMet(FindGoal(goals, "hash: speed-up of the two lookups")));
  assert_true(IsMet(FindGoal(goals, "naive: share of the two lookups")));
  assert_true(IsMet(FindGoal(goals, "naive: rank of CutRange")));
  assert_false(IsMet(FindGoal(goals, "naive: rank of ResolveLocation")));
  assert_true(IsMet(FindGoal(goals, "naive: share under FixCode, by trace")));
  assert_false(IsMet(FindGoal(goals, "naive: share under MergeSections, by sample")));
  ASSERT_NEAR(FindGoal(goals, "naive: calls of CutRange, over 2008's")->value, 1.0 / 3979);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(CeilingComesFromThePreviousSharesOfWhatWasFixed),
      cmocka_unit_test(GainAboveTheCeilingNamesWhatElseShrank),
      cmocka_unit_test(FixingAThirdFunctionRaisesTheCeiling),
      cmocka_unit_test(SlowerStepIsNotCalledAGain),
      cmocka_unit_test(GainWithinTheNoiseIsNoGain),
      cmocka_unit_test(TimeoutIsNeverTurnedIntoAFigure),
      cmocka_unit_test(DisagreementsAreFoundFromTheDataWidestFirst),
      cmocka_unit_test(GapFarBelowTheWidestIsLeftOut),
      cmocka_unit_test(GoalsAtScaleOneCanBeMetAndMissed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
