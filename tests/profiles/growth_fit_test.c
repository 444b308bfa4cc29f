// The fit, on exact counts and on made-up samples.
#include "profiles/growth/fit.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "tests/profiles/random_counts.h"

// The fit of counts that follow a formula in n.
#define FIT(formula, ...)                                                                          \
  ({                                                                                               \
    const double sizes[] = {__VA_ARGS__};                                                          \
    GrowthPoint points[G_N_ELEMENTS(sizes)];                                                       \
    for (size_t at = 0; at < G_N_ELEMENTS(sizes); at++) {                                          \
      double n = sizes[at];                                                                        \
      points[at] = (GrowthPoint){.size = n, .cost = (formula)};                                    \
    }                                                                                              \
    FitGrowth(points, G_N_ELEMENTS(sizes));                                                        \
  })

static void ExponentIsThatOfThePowerHoweverSteep(void **state) {
  (void)state;
  const double powers[] = {0, 0.5, 1, 2, 3, 5, 6, 12};
  for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
    GrowthFit fit = FIT(pow(n, powers[i]), 12, 24, 48);
    assert_float_equal(fit.exponent.value, powers[i], 0.011);
    assert_true(fabs(CostAt(&fit, 96, fit.exponent.value) / pow(96, powers[i]) - 1) < 0.02);
    assert_false(fit.is_explosive);
  }
}

static void OneSizeOrNoCostGivesNoExponent(void **state) {
  (void)state;
  assert_true(isnan(FitGrowth(NULL, 0).exponent.value));
  assert_true(isnan(FIT(n, 3, 3, 3).exponent.value));
  assert_true(isnan(FIT(n < 4 ? 0 : 3, 1, 2, 4).exponent.value));
}

static void ExponentialsAndFactorialsAreNoPowers(void **state) {
  (void)state;
  assert_true(FIT(pow(1.618, n), 26, 30, 34, 38).is_explosive);
  assert_true(FIT(pow(2, n), 5, 10, 20).is_explosive);
  assert_true(FIT(tgamma(n + 1), 7, 8, 9).is_explosive);
  assert_false(FIT(2 + n * n, 1, 2, 4).is_explosive);
}

static void OtherWorkInTheFunctionDoesNotHideAQuadratic(void **state) {
  (void)state;
  GrowthFit with_start = FIT(50 + n * n, 1, 2, 4);
  GrowthFit with_linear = FIT(20 * n + n * n, 1, 2, 4);
  assert_true(with_start.exponent.low == 2 && with_linear.exponent.low == 2);
  assert_float_equal(CostAt(&with_start, 40, 2), 1650, 1);
  assert_float_equal(CostAt(&with_linear, 40, 2), 2400, 1);
  assert_true(FIT(1e8 + n * n, 250, 500, 1000, 2000).exponent.low == 2);
  assert_true(FIT(5e7 + n * n * (n + 5), 20, 40, 80, 160).exponent.low == 3);
  assert_true(FIT(1e6 + pow(n, 2.5), 40, 80, 160, 320).exponent.value > 2);
  assert_true(FIT(1e6 + n * log(n), 250, 500, 1000, 2000).exponent.value < 1.5);
}

static void NLogNAndOneStepAreNoAlarm(void **state) {
  (void)state;
  assert_true(FIT(n * log(n), 1000, 2000, 4000).exponent.high < 1.2);
  assert_true(FIT(n < 4 ? 1 : 2, 1, 2, 4).exponent.low <= 1);
}

static void OneSteepStepIsALeapAndAPowerBehindAStartIsNot(void **state) {
  (void)state;
  assert_true(FIT(n < 30 ? 1 : 46, 1, 3, 10, 30).is_leap);
  assert_true(FIT(n < 4 ? n : 1000, 1, 2, 4).is_leap);
  assert_true(FIT(n < 50 ? n : 2.5 * n, 10, 20, 40, 80).is_leap);
  assert_true(FIT(n < 50 ? n : 3 * n, 20, 40, 80).is_leap);
  assert_false(FIT(10 * n + n * n * log(n), 2, 4, 8, 16).is_leap);
  assert_false(FIT(20 + n * n * n, 1, 2, 4).is_leap);
  assert_false(FIT(100 + n * n, 1, 10, 100).is_leap);
  assert_false(FIT(pow(n, 6), 1, 2, 4).is_leap);
}

static GrowthFit FitSamples(double first, double second, double third) {
  return FitGrowth((GrowthPoint[]){{1, first, 1, 0}, {2, second, 1, 0}, {4, third, 1, 0}}, 3);
}

static void StraySamplesInventNoQuadratic(void **state) {
  (void)state;
  Guess exponent = FitSamples(0, 0, 6).exponent;
  assert_true(exponent.low < 1.5 && exponent.value < 1.5 && isinf(exponent.high));
}

static void IntervalsHoldTheTruthAboutAsOftenAsClaimed(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int held = 0;
  for (int trial = 0; trial < 200; trial++) {
    double power = g_rand_double_range(random, 0, 2);
    Guess exponent = FitSamples(RandomCount(random, 300 / pow(4, power)),
                                RandomCount(random, 300 / pow(2, power)), RandomCount(random, 300))
                         .exponent;
    held += exponent.low <= power && power <= exponent.high;
    assert_true(exponent.low > power - 1);
  }
  assert_in_range(held, 180, 199);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ExponentIsThatOfThePowerHoweverSteep),
      cmocka_unit_test(OneSizeOrNoCostGivesNoExponent),
      cmocka_unit_test(ExponentialsAndFactorialsAreNoPowers),
      cmocka_unit_test(OtherWorkInTheFunctionDoesNotHideAQuadratic),
      cmocka_unit_test(NLogNAndOneStepAreNoAlarm),
      cmocka_unit_test(OneSteepStepIsALeapAndAPowerBehindAStartIsNot),
      cmocka_unit_test(StraySamplesInventNoQuadratic),
      cmocka_unit_test(IntervalsHoldTheTruthAboutAsOftenAsClaimed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
