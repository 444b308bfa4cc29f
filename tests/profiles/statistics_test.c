// Medians and intervals, against values worked out by hand.
#include "profiles/analysis/statistics.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TOLERANCE 1e-4

// The estimate of the values 1 to `count`, so that each value is its own rank.
static Estimate EstimateOfRanks(size_t count) {
  g_autofree double *values = g_new(double, count);
  for (size_t i = 0; i < count; i++)
    values[i] = (double)(count - i);
  return EstimateMedian(values, count);
}

static void MedianIgnoresAnOutlier(void **state) {
  (void)state;
  assert_true(EstimateMedian((double[]){3, 900, 1}, 3).median == 3);
  assert_true(EstimateMedian((double[]){4, 900, 1, 2}, 4).median == 3);
  assert_true(isnan(EstimateMedian(NULL, 0).median));
}

static void FiveValuesAreTooFewForAnInterval(void **state) {
  (void)state;
  assert_true(isnan(EstimateOfRanks(FEWEST_FOR_INTERVAL - 1).low));
  assert_true(EstimateOfRanks(FEWEST_FOR_INTERVAL).low == 1);
}

static void IntervalHasTheRanksOfTheBinomialTable(void **state) {
  (void)state;
  static const size_t table[][3] = {{6, 1, 6},   {10, 1, 10},   {11, 2, 10},     {15, 3, 13},
                                    {21, 5, 17}, {100, 38, 63}, {1000, 463, 538}};
  for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
    Estimate estimate = EstimateOfRanks(table[i][0]);
    assert_int_equal((size_t)estimate.low, table[i][1]);
    assert_int_equal((size_t)estimate.high, table[i][2]);
  }
}

static void IntervalHoldsTheMedianOfSkewedTimesAsOftenAsPromised(void **state) {
  (void)state;
  enum { TRIALS = 4000, RUNS = 21 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int held = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    double values[RUNS];
    for (int i = 0; i < RUNS; i++)
      values[i] = -log(1 - g_rand_double(random));
    Estimate estimate = EstimateMedian(values, RUNS);
    held += estimate.low <= M_LN2 && M_LN2 <= estimate.high;
  }
  assert_in_range(held, TRIALS * 98 / 100, TRIALS - 1);
}

static void ShareHasWilsonsInterval(void **state) {
  (void)state;
  Estimate share = EstimateShare(0.9, 100);
  assert_true(fabs(share.low - 0.8256) < TOLERANCE && fabs(share.high - 0.9448) < TOLERANCE);
  assert_true(EstimateShare(1, 10).low < 0.75 && EstimateShare(1, 10).high >= 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(MedianIgnoresAnOutlier),
      cmocka_unit_test(FiveValuesAreTooFewForAnInterval),
      cmocka_unit_test(IntervalHasTheRanksOfTheBinomialTable),
      cmocka_unit_test(IntervalHoldsTheMedianOfSkewedTimesAsOftenAsPromised),
      cmocka_unit_test(ShareHasWilsonsInterval),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
