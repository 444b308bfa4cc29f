// The study's conclusions and sentences, on made-up measurements whose right answers are known.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "benchmarks/study/check.h"
#include "benchmarks/study/statements.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/noise.h"
#include "tests/study/timings.h"

#define ASSERT_NEAR(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)
#define ASSERT_SAYS(sentence, words) assert_non_null(strstr(sentence, words))

enum { RUNS = 7, TIMEOUT = 30, SAMPLES = 2500, MOST_STEPS = 4 };

#define BOTH "FindRelocAtPos FindSymbolAtPos"

// Self times under main -> FixCode, except for MergeSections, which main calls. A hundredth of
// `symbol` is in a callee.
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
  AddCall(profile, AddCall(profile, sweep, "FindSymbolAtPos", costs.symbol * 0.99), "memcmp",
          costs.symbol * 0.01);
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
                 .thread_steps = NEW_GARRAY(Step)};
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
  step.trace = step.totals;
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
  const Step *step = TakeStep(&study, BOTH, (Costs){0.125, 0.125, 0.75, 0.25});
  ASSERT_NEAR(step->prediction.ceiling.median, 10);
  ASSERT_NEAR(step->gain.low, 8);
  ASSERT_NEAR(LookupSeconds(step->totals), 0.25);
  assert_string_equal(step->prediction.explanation, "");
  assert_string_equal(StateFewRuns(&study), "");
  assert_string_equal(StateSpeed(&study), "hash links it in 1.25 s, 8.00× as fast as naive");
}

static void CeilingIsBlindToTheResult(void **state) {
  (void)state;
  Study study;
  ASSERT_NEAR(TakeStep(&study, BOTH, (Costs){0, 0, 0.01, 0.25})->prediction.ceiling.median, 10);
  ASSERT_NEAR(TakeStep(&study, BOTH, (Costs){10, 9, 0.75, 0.25})->prediction.ceiling.median, 10);
}

static void NestedFunctionsAddNothing(void **state) {
  (void)state;
  Study study;
  const Step *step = TakeStep(&study, "FixCode CutRange", naive_costs);
  ASSERT_NEAR(step->prediction.ceiling.median, 40);
}

static void GrowthLeavesOutTheStartOfAProcess(void **state) {
  (void)state;
  g_autoptr(GPtrArray) series = g_ptr_array_new();
  for (int size = 1; size <= 8; size *= 2) {
    Trial trial = {.link.size = size, .timings = NEW_GARRAY(Timing), .start_seconds = 0.002};
    double seconds = trial.start_seconds + 0.0002 * size;
    g_array_append_vals(trial.timings, NewTiming("flat", &seconds, &seconds, 1), 1);
    g_ptr_array_add(series, g_memdup2(&trial, sizeof trial));
  }
  assert_true(fabs(GrowthExponent(series, "flat") - 1) < 0.02);
}

static void StepThatDeclaresNothingHasNoCeiling(void **state) {
  (void)state;
  Study study;
  const Step *step = TakeStep(&study, "", (Costs){0, 0, 0.75, 0.25});
  assert_true(isnan(step->prediction.ceiling.median));
  assert_string_equal(step->prediction.explanation, "");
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
  };
  Study study;
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    ASSERT_SAYS(TakeStep(&study, BOTH, cases[i].costs)->prediction.explanation, cases[i].words);
  // 10.5 is over the ceiling of 10, but within its interval.
  assert_string_equal(TakeStep(&study, BOTH, (Costs){0, 0, 0.7, 0.25})->prediction.explanation, "");
}

static void SlowerStepIsNotCalledAGain(void **state) {
  (void)state;
  Study study;
  const Step *step = TakeStep(&study, BOTH, (Costs){10, 9, 0.75, 0.25});
  ASSERT_SAYS(ClaimInWords(step->gain, "naive"), "slower than naive, and takes 2.00× as long");
  assert_string_equal(StateSpeed(&study),
                      "naive links it in 10.00 s, and no step is detectably faster");
}

static void GainFromOneRoundHasNoIntervalAndSaysSo(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, 1);
  const Step *step = AddStep(&study, "hash", BOTH, (Costs){0, 0, 0.25, 0.25}, RUNS);
  DrawConclusions(&study);
  assert_true(isnan(step->gain.low) && step->gain.difference == DIFFERENCE_UNTESTED);
  assert_string_equal(step->prediction.explanation, "");
  ASSERT_SAYS(StateSpeed(&study), "perhaps 20.0× as fast as naive");
  ASSERT_SAYS(StateFewRuns(&study), "naive had only 1 timed run");
}

static void LinkThatWaitsIsWarnedOfButAProcessStartIsNot(void **state) {
  (void)state;
  Trial trial = {.timings = NEW_GARRAY(Timing)};
  g_array_append_vals(trial.timings, NewTiming("flat", (double[]){0.004}, (double[]){0.002}, 1), 1);
  g_array_append_vals(trial.timings, NewTiming("stopped", NULL, NULL, 0), 1);
  assert_null(WarnOfWaiting(&trial));
  g_array_append_vals(trial.timings, NewTiming("hash", (double[]){0.2}, (double[]){0.098}, 1), 1);
  ASSERT_SAYS(WarnOfWaiting(&trial), "hash spent 50%");
}

static void TimeoutIsNeverTurnedIntoAFigure(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, 0);
  const Step *step = AddStep(&study, "hash", BOTH, (Costs){0.25, 0.25, 0.25, 0.25}, RUNS);
  DrawConclusions(&study);
  assert_true(isnan(step->speed_up.ratio) && isnan(step->prediction.ceiling.median));
  assert_string_equal(StateSpeed(&study),
                      "hash links it in 1.00 s, while naive was stopped after 30 s");
}

static void StepBehindATimeoutIsComparedWithTheLastThatFinished(void **state) {
  (void)state;
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, RUNS);
  AddStep(&study, "cursor", BOTH, naive_costs, 0);
  const Step *step = AddStep(&study, "hash", "CutRange", (Costs){0, 0, 1, 1}, RUNS);
  DrawConclusions(&study);
  ASSERT_NEAR(step->gain.ratio, 5);
  ASSERT_NEAR(step->prediction.ceiling.median, 40);
}

static Study StudyWithGprof(Costs estimate) {
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive_costs, RUNS);
  study.gprof = NewTotals(estimate);
  DrawConclusions(&study);
  return study;
}

static void DisagreementsAreFoundFromTheDataWidestFirst(void **state) {
  (void)state;
  Study study = StudyWithGprof((Costs){2, 3.9, 0.75, 3.35});
  assert_int_equal(study.disagreements->len, 3);
  assert_string_equal(g_array_index(study.disagreements, Disagreement, 2).function,
                      "FindRelocAtPos");
  ASSERT_NEAR(g_array_index(study.disagreements, Disagreement, 2).gprof_share, 0.2);
}

static void GapFarBelowTheWidestIsLeftOut(void **state) {
  (void)state;
  Study study = StudyWithGprof((Costs){0.5, 3.2, 0.75, 5.55});
  assert_int_equal(study.disagreements->len, 3);
  FOR_EACH (Disagreement, found, study.disagreements)
    assert_string_not_equal(found->function, "FindSymbolAtPos");
}

// Against a naive whose lookup takes 4,000 instructions.
static const char *JudgeHash(Costs naive, Costs hash, double instructions) {
  Study study = NewStudy();
  AddStep(&study, "naive", "", naive, RUNS)->work[QUESTION_LOOKUP] =
      (Work){.calls = 10, .instructions = 4000};
  AddStep(&study, "hash", "", hash, RUNS)->work[QUESTION_LOOKUP] =
      (Work){.calls = 10, .instructions = instructions};
  DrawConclusions(&study);
  Check check = {.repeats = NEW_GARRAY(Repeat)};
  JudgeClaims(&check, &study);
  assert_int_equal(CountMissed(check.goals) > 0, strstr(check.verdicts->str, "NOT") != NULL);
  return g_strdelimit(check.verdicts->str, "\n", ' ');
}

static void CheckHoldsHoweverTheLookupsSplitTheTime(void **state) {
  (void)state;
  const Costs hash = {0.05, 0.05, 0.1, 0.1};
  assert_null(strstr(JudgeHash((Costs){20, 1.5, 0.5, 0.25}, hash, 200), "NOT"));
  assert_null(strstr(JudgeHash((Costs){1.5, 15, 1, 0.5}, hash, 200), "NOT"));
}

static void CheckNamesTheClaimThatFails(void **state) {
  (void)state;
  const Costs hash = {0.05, 0.05, 0.1, 0.1};
  ASSERT_SAYS(JudgeHash(naive_costs, hash, 2000), "naive's, in instructions: 2, and at least 10");
  ASSERT_SAYS(JudgeHash(naive_costs, hash, NAN), "in instructions: not measured");
  ASSERT_SAYS(JudgeHash(naive_costs, (Costs){2, 1, 0.1, 0.1}, 200), "naive's, in time: 3,");
  ASSERT_SAYS(JudgeHash((Costs){0.5, 9, 1, 0.1}, hash, 200), "rank of FindRelocAtPos: 3,");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(CeilingComesFromTheDeclaredFunctionsWithTheirCallees),
      cmocka_unit_test(CeilingIsBlindToTheResult),
      cmocka_unit_test(NestedFunctionsAddNothing),
      cmocka_unit_test(GrowthLeavesOutTheStartOfAProcess),
      cmocka_unit_test(StepThatDeclaresNothingHasNoCeiling),
      cmocka_unit_test(GainOffItsCeilingIsExplainedFromTheData),
      cmocka_unit_test(SlowerStepIsNotCalledAGain),
      cmocka_unit_test(GainFromOneRoundHasNoIntervalAndSaysSo),
      cmocka_unit_test(LinkThatWaitsIsWarnedOfButAProcessStartIsNot),
      cmocka_unit_test(TimeoutIsNeverTurnedIntoAFigure),
      cmocka_unit_test(StepBehindATimeoutIsComparedWithTheLastThatFinished),
      cmocka_unit_test(DisagreementsAreFoundFromTheDataWidestFirst),
      cmocka_unit_test(GapFarBelowTheWidestIsLeftOut),
      cmocka_unit_test(CheckHoldsHoweverTheLookupsSplitTheTime),
      cmocka_unit_test(CheckNamesTheClaimThatFails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
