// Fits to made-up costs whose exponents are known.
#include "profiles/growth/fit.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

#include "tests/profiles/random_counts.h"

enum { MOST_SIZES = 4 };

// Exact costs at the sizes 1, 2, 4 and so on.
#define FIT_COSTS(...) FitDoublings((const double[MOST_SIZES + 1]){__VA_ARGS__})

static GrowthFit *FitDoublings(const double *costs) {
  GrowthPoint points[MOST_SIZES];
  size_t count = 0;
  for (; costs[count] > 0; count++)
    points[count] = (GrowthPoint){.size = 1 << count, .cost = costs[count]};
  return FitGrowth(points, count);
}

// Counts of samples from equally many runs at the sizes 1, 2 and 4.
static GrowthFit *FitSamples(double first, double second, double third) {
  return FitGrowth((GrowthPoint[]){{1, first, 1, 0}, {2, second, 1, 0}, {4, third, 1, 0}}, 3);
}

static Guess CostAt(const GrowthFit *fit, double size) {
  return GuessCost(&fit, 1, size);
}

static bool Holds(Guess guess, double truth) {
  return guess.low <= truth && truth <= guess.high;
}

static void ExponentIsThatOfThePowerLaw(void **state) {
  (void)state;
  const double sizes[] = {10, 0.1, 0.3, 1};
  const double powers[] = {-0.5, 0, 0.5, 1, 1.23, 1.5, 2, 3};
  for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
    double costs[G_N_ELEMENTS(sizes)];
    for (size_t j = 0; j < G_N_ELEMENTS(sizes); j++)
      costs[j] = 7 * pow(sizes[j], powers[i]);
    assert_float_equal(FitExponent(sizes, costs, 4), powers[i], 0.01);
    assert_float_equal(FitExponent(sizes, costs, 2), powers[i], 0.01);
  }
}

static void OneSizeOrNoCostGivesNoExponent(void **state) {
  (void)state;
  assert_true(isnan(FitExponent(NULL, NULL, 0)));
  assert_true(isnan(FitExponent((double[]){0.3, 0.3, 0.3}, (double[]){1, 2, 3}, 3)));
  assert_true(isnan(FitExponent((double[]){1, 2, 4}, (double[]){0, 0, 3}, 3)));
  assert_null(FitSamples(0, 0, 0));
}

static void StartUpCostDoesNotHideAQuadratic(void **state) {
  (void)state;
  g_autoptr(GrowthFit) fit = FIT_COSTS(100 + 5, 100 + 20, 100 + 80);
  assert_float_equal(GuessExponent(fit).value, 2, 0.05);
  assert_true(GuessExponent(fit).low > 1.5);
  assert_float_equal(CostAt(fit, 32).value, 100 + 5 * 32 * 32, 300);
}

static void LinearPartIsAllowedForInThePrediction(void **state) {
  (void)state;
  g_autoptr(GrowthFit) fit = FIT_COSTS(8 + 1, 16 + 4, 32 + 16, 64 + 64);
  const double truth = 8 * 64 + 64 * 64;
  assert_true(Holds(GuessExponent(fit), 1.5));
  assert_true(Holds(CostAt(fit, 64), truth));
  assert_in_range(CostAt(fit, 64).value, truth / 1.5, truth * 1.5);
}

static void NLogNIsNoAlarm(void **state) {
  (void)state;
  g_autoptr(GrowthFit) fit = FIT_COSTS(1 * 10, 2 * 11, 4 * 12);
  assert_true(GuessExponent(fit).high < 1.3);
}

static void LeavingTheCacheIsNoQuadratic(void **state) {
  (void)state;
  g_autoptr(GrowthFit) at_the_end = FIT_COSTS(1, 2, 4, 8 * 1.8);
  g_autoptr(GrowthFit) on_the_way = FIT_COSTS(1, 2, 4 * 1.8, 8 * 1.8);
  assert_true(GuessExponent(at_the_end).high < 1.2);
  assert_true(Holds(GuessExponent(on_the_way), 1.1));
}

// These are 2 + n^2 as well as n with a slower last size. A fourth size tells.
static void TwoExplanationsBothStayInTheInterval(void **state) {
  (void)state;
  g_autoptr(GrowthFit) three = FIT_COSTS(3, 6, 18);
  g_autoptr(GrowthFit) four = FIT_COSTS(3, 6, 18, 66);
  assert_true(Holds(GuessExponent(three), 1));
  assert_true(Holds(GuessExponent(three), 2));
  assert_true(GuessExponent(four).low > 1.5);
}

static void StraySamplesInventNoQuadratic(void **state) {
  (void)state;
  g_autoptr(GrowthFit) stray = FitSamples(0, 0, 3);
  g_autoptr(GrowthFit) few = FitSamples(0, 2, 7);
  g_autoptr(GrowthFit) proof = FitSamples(40, 160, 640);
  assert_true(GuessExponent(stray).low < 1);
  assert_true(GuessExponent(few).low < 1.1);
  assert_true(ChanceOfExponentOver(proof, 1.5) > 0.999);
}

static void PointOfFewSamplesCountsForLittle(void **state) {
  (void)state;
  const GrowthPoint points[] = {{1, 30, 30, 0}, {2, 200, 0.1, 0}, {4, 400, 0.1, 0}};
  g_autoptr(GrowthFit) fit = FitGrowth(points, 3);
  assert_float_equal(GuessExponent(fit).value, 1, 0.05);
}

static void CostsAddUp(void **state) {
  (void)state;
  g_autoptr(GrowthFit) linear = FIT_COSTS(10, 20, 40);
  g_autoptr(GrowthFit) quadratic = FIT_COSTS(1, 4, 16);
  Guess sum = GuessCost((const GrowthFit *[]){linear, quadratic}, 2, 10);
  assert_float_equal(sum.value, 200, 4);
  assert_true(Holds(sum, 200));
}

// Sampled costs with a start-up part or none, at exponents from 0.5 to 2.5, with 30 to 1,000
// samples of the largest size and 4% of noise.
static void IntervalsHoldTheTruthAboutAsOftenAsClaimed(void **state) {
  (void)state;
  enum { TRIALS = 400 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int exponents_held = 0;
  int costs_held = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    double power = g_rand_double_range(random, 0.5, 2.5);
    double start_up = power > 1 && trial % 4 == 0 ? g_rand_double(random) : 0;
    double samples = exp(g_rand_double_range(random, log(30), log(1000)));
    GrowthPoint points[MOST_SIZES];
    size_t count = 3 + (size_t)trial % 2;
    for (size_t i = 0; i < count; i++) {
      double size = pow(0.5, (double)i);
      double cost = (start_up + pow(size, power)) * RandomFactor(random, 0.04);
      double sample_cost = size / samples;
      points[i] = (GrowthPoint){size, sample_cost * RandomCount(random, cost / sample_cost),
                                sample_cost, 0.04};
    }
    g_autoptr(GrowthFit) fit = FitGrowth(points, count);
    exponents_held += Holds(GuessExponent(fit), power);
    costs_held += Holds(CostAt(fit, 8), start_up + pow(8, power));
  }
  assert_in_range(exponents_held, TRIALS * 92 / 100, TRIALS * 99 / 100);
  assert_in_range(costs_held, TRIALS * 92 / 100, TRIALS * 99 / 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ExponentIsThatOfThePowerLaw),
      cmocka_unit_test(OneSizeOrNoCostGivesNoExponent),
      cmocka_unit_test(StartUpCostDoesNotHideAQuadratic),
      cmocka_unit_test(LinearPartIsAllowedForInThePrediction),
      cmocka_unit_test(NLogNIsNoAlarm),
      cmocka_unit_test(LeavingTheCacheIsNoQuadratic),
      cmocka_unit_test(TwoExplanationsBothStayInTheInterval),
      cmocka_unit_test(StraySamplesInventNoQuadratic),
      cmocka_unit_test(PointOfFewSamplesCountsForLittle),
      cmocka_unit_test(CostsAddUp),
      cmocka_unit_test(IntervalsHoldTheTruthAboutAsOftenAsClaimed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
