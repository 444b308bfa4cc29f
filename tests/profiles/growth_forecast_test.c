// Forecasts for made-up programs, which are "counted", and "sampled" with seeded noise until the
// forecast has had enough. The sizes are 1/4, 1/2 and 1.
#include "profiles/growth/forecast.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "profiles/growth/wording.h"
#include "tests/profiles/random_counts.h"

#define TICK 0.004
#define TURN_SECONDS 0.2
#define BUDGET_SECONDS 60

// A path that takes `seconds` * size^power, in `size^calls_power` thousand calls if that is not 0.
// Its stack is the names from the outermost on. One that starts with "str" is the C library's, one
// with "in_" is inlined, and one with "sys_" spends its time in the kernel. The instructions of
// that one, and of one with "cache_", are linear.
typedef struct {
  const char *stack;
  double seconds;
  double power;
  double calls_power;
} Cost;

typedef struct {
  Series *series;
  Forecast *forecast;
} Result;

static void ClearResult(Result *result) {
  FreeForecast(result->forecast);
  FreeSeries(result->series);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, ClearResult)

static CallPath *AddStack(Profile *profile, const char *stack) {
  g_auto(GStrv) names = g_strsplit(stack, " ", 0);
  PathId path = NO_PATH;
  for (char **name = names; *name != NULL; name++) {
    FunctionId function = AddFunction(profile, *name, NULL, 0);
    FunctionAt(profile, function)->object =
        g_strdup(g_str_has_prefix(*name, "str") ? "libc.so.6" : "program");
    path = InternPath(profile, path, function);
    PathAt(profile, path)->calls = UNKNOWN_COUNT;
    PathAt(profile, path)->is_inlined = g_str_has_prefix(*name, "in_");
  }
  return PathAt(profile, path);
}

// An infinite power stands for an exponential.
static double Grow(double size, double power) {
  return isinf(power) ? exp(20 * (size - 1)) : pow(size, power);
}

static Profile *MakeRun(const Cost *costs, double size, double slowness, GRand *random) {
  Profile *profile = NewProfile("sample");
  profile->cpu_seconds = 0;
  profile->samples = 0;
  for (const Cost *cost = costs; cost->stack != NULL; cost++) {
    double seconds = cost->seconds * Grow(size, cost->power) * slowness;
    double samples = RandomCount(random, seconds / TICK);
    CallPath *path = AddStack(profile, cost->stack);
    path->self_seconds = samples * TICK;
    path->system_seconds = strstr(cost->stack, "sys_") != NULL ? path->self_seconds : 0;
    if (cost->calls_power != 0)
      path->calls = (uint64_t)(1000 * pow(size, cost->calls_power));
    profile->samples += (uint64_t)samples;
    profile->cpu_seconds += seconds;
  }
  profile->total_seconds = (double)profile->samples * TICK;
  profile->wall_seconds = profile->cpu_seconds;
  return profile;
}

// The machine's speed varies by 15% from round to round, and by 5% from run to run.
static void MakeRound(Series *series, const Cost *costs, GRand *random) {
  double slowness = RandomFactor(random, 0.15);
  for (size_t size = 0; size < series->size_count; size++)
    for (double end = series->elapsed_seconds + TURN_SECONDS; series->elapsed_seconds < end;) {
      g_autoptr(Profile) profile =
          MakeRun(costs, series->sizes[size], slowness * RandomFactor(random, 0.05), random);
      AddRun(series, size, profile);
      series->elapsed_seconds += profile->cpu_seconds;
    }
}

// An instruction takes a nanosecond.
static void Count(Series *series, const Cost *costs, size_t counted_sizes) {
  series->counted_sizes = counted_sizes;
  for (const Cost *cost = costs; cost->stack != NULL; cost++) {
    bool is_linear = strstr(cost->stack, "sys_") != NULL || strstr(cost->stack, "cache_") != NULL;
    BySize counts = {0};
    for (size_t size = 0; size < counted_sizes; size++)
      counts.at[size] =
          1e9 * cost->seconds * Grow(series->sizes[size], is_linear ? 1 : cost->power);
    for (PathId id = 0; id < series->tree->paths->len; id++) {
      g_autoptr(GString) stack = g_string_new(NULL);
      for (PathId up = id; up != NO_PATH; up = PathAt(series->tree, up)->parent) {
        g_string_prepend(stack, FunctionAt(series->tree, PathAt(series->tree, up)->function)->name);
        g_string_prepend_c(stack, ' ');
      }
      if (g_str_equal(stack->str + 1, cost->stack))
        AddAlongPath(series->instructions, series->tree, id, &counts, true);
    }
  }
}

#define SIMULATE(seed, size, ...) Simulate(seed, size, 3, (const Cost[]){__VA_ARGS__, {0}})
#define SIMULATE_COUNTING(sizes, ...) Simulate(1, 8, sizes, (const Cost[]){__VA_ARGS__, {0}})

static Result Simulate(guint32 seed, double size, size_t counted_sizes, const Cost *costs) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Series *series = NewSeries((double[]){0.25, 0.5, 1}, 3);
  MakeRound(series, costs, random);
  Count(series, costs, counted_sizes);
  for (double next_look = 2;; next_look *= 1.5) {
    while (series->elapsed_seconds < fmin(next_look, BUDGET_SECONDS))
      MakeRound(series, costs, random);
    Forecast *forecast = MakeForecast(series, (Question){size, USUAL_LIMIT});
    if (!(forecast->needs_runs || forecast->is_rough) || next_look >= BUDGET_SECONDS)
      return (Result){series, forecast};
    FreeForecast(forecast);
  }
}

static const Trend *Leader(const Result *result) {
  return TrendAt(result->forecast, 0);
}

static void AssertWithinFactor(double value, double truth, double factor) {
  if (!(value > truth / factor && value < truth * factor))
    fail_msg("%g is not within a factor of %g of %g", value, factor, truth);
}

static void SmallQuadraticComesFirstWithItsTakeoverAndCaller(void **state) {
  (void)state;
  for (guint32 seed = 0; seed < 5; seed++) {
    g_auto(Result) result = SIMULATE(seed, 32, {"main load", 0.06, 0, 0},
                                     {"main parse", 0.124, 1, 0}, {"main check find", 0.016, 2, 0});
    const Trend *leader = Leader(&result);
    assert_int_equal(result.forecast->verdict, VERDICT_OVER);
    assert_ptr_equal(result.forecast->subject, leader);
    assert_string_equal(leader->function->name, "find");
    assert_string_equal(leader->caller->name, "check");
    assert_true(leader->fit.exponent.value > 1.6);
    Guess takeover = FindTakeover(result.forecast, leader);
    assert_true(takeover.low < 0.124 / 0.016 && 0.124 / 0.016 < takeover.high);
    AssertWithinFactor(result.forecast->seconds.value, 0.06 + 0.124 * 32 + 0.016 * 32 * 32, 1.5);
  }
}

static void WithoutASizeItLooksFarEnoughToSeeTheTakeover(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, NAN, {"main parse", 0.19, 1, 0}, {"main find", 0.01, 2, 0});
  assert_true(result.forecast->size == 100);
  assert_string_equal(Leader(&result)->function->name, "find");
}

static void ManyLinearFunctionsRaiseNoAlarm(void **state) {
  (void)state;
  enum { FUNCTIONS = 12 };
  char names[FUNCTIONS][16];
  Cost costs[FUNCTIONS + 1] = {0};
  for (int i = 0; i < FUNCTIONS; i++) {
    g_snprintf(names[i], sizeof names[i], "main pass%d", i);
    costs[i] = (Cost){names[i], 0.06 / (i + 1), i % 2 ? 1 : 1.1, 0};
  }
  for (guint32 seed = 0; seed < 3; seed++) {
    g_auto(Result) result = Simulate(seed, NAN, 3, costs);
    assert_int_equal(result.forecast->verdict, VERDICT_WITHIN);
    AssertWithinFactor(result.forecast->seconds.value,
                       11 * MeasureTime(result.series, NULL, 2).cost, 1.3);
  }
}

static void LibrarysTimeGoesToItsCaller(void **state) {
  (void)state;
  g_auto(Result) result =
      SIMULATE(1, 8, {"main read strlen", 0.1, 1, 0}, {"main count strlen str_inner", 0.1, 2, 0});
  assert_string_equal(Leader(&result)->function->name, "count");
  assert_string_equal(Leader(&result)->callee->name, "strlen");
}

static void HelperThatIsInlinedTwiceCountsAsItsCallers(void **state) {
  (void)state;
  g_auto(Result) result =
      SIMULATE(1, 8, {"main find in_first in_seek", 0.1, 2, 0},
               {"main add in_first in_seek", 0.05, 2, 0}, {"main in_parse", 0.05, 1, 0});
  assert_string_equal(TrendAt(result.forecast, 0)->function->name, "find");
  assert_string_equal(TrendAt(result.forecast, 1)->function->name, "add");
  assert_string_equal(TrendAt(result.forecast, 2)->function->name, "in_parse");
}

static void InstructionsTellTheCacheFromAQuadratic(void **state) {
  (void)state;
  g_auto(Result) result =
      SIMULATE(1, 2, {"main read", 0.08, 1, 0}, {"main cache_find", 0.05, 2, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_WITHIN);
  g_autoptr(GPtrArray) details = ListDetails(result.forecast);
  assert_true(g_str_has_prefix(details->pdata[0], "cache_find is leaving the cache"));
}

static void TimesAloneCanPassButNotFail(void **state) {
  (void)state;
  g_auto(Result) linear = SIMULATE_COUNTING(0, {"main read", 0.2, 1, 0});
  g_auto(Result) quadratic = SIMULATE_COUNTING(0, {"main find", 0.2, 2, 0});
  g_auto(Result) hidden =
      SIMULATE_COUNTING(0, {"main load hash", 0.17, 1, 0}, {"main pair hash", 0.03, 2, 0});
  assert_int_equal(linear.forecast->verdict, VERDICT_WITHIN);
  assert_int_equal(quadratic.forecast->verdict, VERDICT_UNCLEAR);
  assert_int_equal(hidden.forecast->verdict, VERDICT_UNCLEAR);
}

static void CountsOfTheSmallerSizesNeedTheTimesToAgree(void **state) {
  (void)state;
  g_auto(Result) quadratic = SIMULATE_COUNTING(2, {"main find", 0.2, 2, 0});
  g_auto(Result) cached = SIMULATE_COUNTING(2, {"main cache_find", 0.2, 2, 0});
  assert_int_equal(quadratic.forecast->verdict, VERDICT_OVER);
  assert_int_equal(cached.forecast->verdict, VERDICT_UNCLEAR);
}

static void CountsFindAQuadraticThatNoSampleSees(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 1e5, {"main parse", 0.2, 1, 0}, {"main find", 1e-5, 2, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_OVER);
  assert_string_equal(result.forecast->subject->function->name, "find");
}

static void TimesJudgeWorkInTheKernel(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 10, {"main read", 0.08, 1, 0}, {"main sys_map", 0.05, 2, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_OVER);
}

static void StepInTheKernelAtTheLargestSizeIsNotOver(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 10, {"main read", 0.08, 1, 0}, {"main sys_map", 0.02, 0.5, 0},
                                   {"main sys_map", 0.1, 9, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_UNCLEAR);
}

// Counts do not see the kernel, and a few samples can look linear by chance.
static void SmallQuadraticInTheKernelRarelyPasses(void **state) {
  (void)state;
  enum { TRIES = 30 };
  int passes = 0;
  for (guint32 seed = 0; seed < TRIES; seed++) {
    g_auto(Result) result = SIMULATE(seed, 10, {"main read", 0.3, 1, 0},
                                     {"main sys_map", 0.002, 0, 0}, {"main sys_map", 0.022, 2, 0});
    passes += result.forecast->verdict == VERDICT_WITHIN;
  }
  assert_in_range(passes, 0, TRIES / 5);
}

static void FewSlowRunsInTheKernelAreNotOver(void **state) {
  (void)state;
  const double slowest[] = {1, 12, 45}; // the kernel's time in one run of four, by size
  Cost costs[] = {{"main read", 8, 1, 0}, {"main sys_map", 0, 1, 0}, {0}};
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(Series) series = NewSeries((double[]){0.25, 0.5, 1}, 3);
  for (size_t size = 0; size < series->size_count; size++)
    for (int run = 0; run < 4; run++) {
      costs[1].seconds = 0.08 * (run == 0 ? slowest[size] : 1);
      g_autoptr(Profile) profile = MakeRun(costs, series->sizes[size], 1, random);
      AddRun(series, size, profile);
    }
  Count(series, costs, series->size_count);
  g_autoptr(Forecast) forecast = MakeForecast(series, (Question){10, USUAL_LIMIT});
  assert_int_equal(forecast->verdict, VERDICT_UNCLEAR);
  assert_true(forecast->needs_runs);
}

static void PagesThatAnotherFunctionPaysForAreNoGrowth(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 10, {"main sys_a", 0.04, 1, 0}, {"main sys_b", 0.04, 1, 0},
                                   {"main sys_c", 0.04, 1, 0}, {"main sys_d", 0.04, 1, 0},
                                   {"main sys_e", 0.03, 0.7, 0}, {"main sys_f", 0.01, 3, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_WITHIN);
}

static void LeapAtTheLargestSizeIsUnclearAndGetsNoPrediction(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 10, {"main read", 0.1, 1, 0}, {"main spill", 1e-5, 0, 0},
                                   {"main spill strspill", 0.05, 30, 0});
  g_autofree char *finding = DescribeFinding(result.forecast);
  assert_int_equal(result.forecast->verdict, VERDICT_UNCLEAR);
  assert_non_null(strstr(finding, "leaps at the largest size"));
  assert_null(strstr(finding, "will take"));
}

static void LeapDoesNotHideAQuadratic(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 10, {"main find", 0.1, 2, 0}, {"main spill", 1e-5, 0, 0},
                                   {"main spill strspill", 0.05, 30, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_OVER);
  assert_string_equal(result.forecast->subject->function->name, "find");
}

static void ExplosionIsOverAndGetsNoPrediction(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 10, {"main search", 0.2, INFINITY, 0});
  g_autofree char *finding = DescribeFinding(result.forecast);
  assert_int_equal(result.forecast->verdict, VERDICT_OVER);
  assert_true(isinf(result.forecast->seconds.value));
  assert_non_null(strstr(finding, "faster than any power"));
  assert_null(strstr(finding, "will take"));
}

static void FindingStartsWithTheLeaderWhoeverDecidesTheVerdict(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 4, {"main parse", 0.2, 1, 0}, {"main find", 0.02, 2, 0});
  g_autofree char *finding = DescribeFinding(result.forecast);
  assert_int_equal(result.forecast->verdict, VERDICT_OVER);
  assert_true(
      g_pattern_match_simple("parse, *. But find, called by main, grows as n^2.00*", finding));
}

static void HelperThatGrowsUnderOneCallerCountsAsThatCaller(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 16, {"main load look_up hash", 0.17, 1, 0},
                                   {"main pair_up look_up hash", 0.03, 2, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_OVER);
  assert_string_equal(Leader(&result)->function->name, "pair_up");
  AssertWithinFactor(result.forecast->seconds.value, 0.17 * 16 + 0.03 * 256, 2);
}

static void WorkThatMovesToAnotherCallerIsNoQuadratic(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 8, {"main sum", 0.12, 0.7, 0}, {"worker sum", 0.08, 1.9, 0});
  assert_string_equal(Leader(&result)->function->name, "sum");
  assert_int_equal(result.forecast->verdict, VERDICT_WITHIN);
}

static void CostSpreadOverManyFunctionsIsFound(void **state) {
  (void)state;
  enum { FUNCTIONS = 40 };
  char names[FUNCTIONS][32];
  Cost costs[FUNCTIONS + 2] = {{"main parse", 0.16, 1, 0}};
  for (int i = 0; i < FUNCTIONS; i++) {
    g_snprintf(names[i], sizeof names[i], "main compare rule%d", i);
    costs[i + 1] = (Cost){names[i], 0.001, 2, 0};
  }
  g_auto(Result) result = Simulate(1, 8, 3, costs);
  assert_int_equal(result.forecast->verdict, VERDICT_OVER);
  assert_string_equal(result.forecast->subject->function->name, "compare");
  AssertWithinFactor(result.forecast->seconds.value, 0.16 * 8 + 0.04 * 64, 1.5);
}

static void QuadraticThatWillNotMatterPasses(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE(1, 2, {"main parse", 0.2, 1, 0}, {"main find", 0.004, 2, 0});
  assert_int_equal(result.forecast->verdict, VERDICT_WITHIN);
}

static void CallsTellMoreCallsFromDearerCalls(void **state) {
  (void)state;
  g_auto(Result) more = SIMULATE(1, 8, {"main find", 0.2, 2, 2});
  g_auto(Result) both = SIMULATE(1, 8, {"main find", 0.2, 2, 1});
  g_autoptr(GPtrArray) of_more = ListDetails(more.forecast);
  g_autoptr(GPtrArray) of_both = ListDetails(both.forecast);
  assert_non_null(strstr(of_more->pdata[0], "called more often, and a call costs no more"));
  assert_non_null(strstr(of_both->pdata[0], "called more often, and each call costs more"));
}

static void ExponentAtTheLimitIsUnclearAndGetsLargerSizes(void **state) {
  (void)state;
  g_auto(Result) result = SIMULATE_COUNTING(0, {"main sieve", 0.2, USUAL_LIMIT, 0});
  g_autofree char *finding = DescribeFinding(result.forecast);
  g_autoptr(GPtrArray) details = ListDetails(result.forecast);
  assert_int_equal(result.forecast->verdict, VERDICT_UNCLEAR);
  assert_non_null(strstr(finding, "cannot tell whether sieve"));
  assert_non_null(strstr(details->pdata[0], "--sizes 0.25,0.5,1,2,4 "));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(SmallQuadraticComesFirstWithItsTakeoverAndCaller),
      cmocka_unit_test(WithoutASizeItLooksFarEnoughToSeeTheTakeover),
      cmocka_unit_test(ManyLinearFunctionsRaiseNoAlarm),
      cmocka_unit_test(LibrarysTimeGoesToItsCaller),
      cmocka_unit_test(HelperThatIsInlinedTwiceCountsAsItsCallers),
      cmocka_unit_test(InstructionsTellTheCacheFromAQuadratic),
      cmocka_unit_test(TimesAloneCanPassButNotFail),
      cmocka_unit_test(CountsOfTheSmallerSizesNeedTheTimesToAgree),
      cmocka_unit_test(CountsFindAQuadraticThatNoSampleSees),
      cmocka_unit_test(TimesJudgeWorkInTheKernel),
      cmocka_unit_test(StepInTheKernelAtTheLargestSizeIsNotOver),
      cmocka_unit_test(SmallQuadraticInTheKernelRarelyPasses),
      cmocka_unit_test(FewSlowRunsInTheKernelAreNotOver),
      cmocka_unit_test(PagesThatAnotherFunctionPaysForAreNoGrowth),
      cmocka_unit_test(LeapAtTheLargestSizeIsUnclearAndGetsNoPrediction),
      cmocka_unit_test(LeapDoesNotHideAQuadratic),
      cmocka_unit_test(ExplosionIsOverAndGetsNoPrediction),
      cmocka_unit_test(FindingStartsWithTheLeaderWhoeverDecidesTheVerdict),
      cmocka_unit_test(HelperThatGrowsUnderOneCallerCountsAsThatCaller),
      cmocka_unit_test(WorkThatMovesToAnotherCallerIsNoQuadratic),
      cmocka_unit_test(CostSpreadOverManyFunctionsIsFound),
      cmocka_unit_test(QuadraticThatWillNotMatterPasses),
      cmocka_unit_test(CallsTellMoreCallsFromDearerCalls),
      cmocka_unit_test(ExponentAtTheLimitIsUnclearAndGetsLargerSizes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
