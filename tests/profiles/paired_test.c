// The rule for paired runs, on made-up timings whose true gain is known.
#include "profiles/analysis/paired.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { SEED = 2008, TRIALS = 1000, MOST_ROUNDS = 50 };

// The machine's speed wanders, and each run is delayed by `noise` of its time on average. One run
// in twenty takes twice as long.
static double RunTime(GRand *random, double *speed, double noise) {
  *speed *= exp(g_rand_double_range(random, -noise, noise) / 2);
  double delay = -noise * log(1 - g_rand_double(random)) + (g_rand_int_range(random, 0, 20) == 0);
  return (1 + delay) / *speed;
}

// As compare does it: in random order, with a look after every round.
static Gain Compare(GRand *random, double truth, double noise) {
  double times[2][MOST_ROUNDS];
  double speed = 1;
  Gain gain = JudgePairs(NULL, NULL, 0);
  for (size_t round = 0; round < MOST_ROUNDS && !IsSettled(gain); round++) {
    int first = g_rand_int_range(random, 0, 2);
    times[first][round] = RunTime(random, &speed, noise);
    times[1 - first][round] = RunTime(random, &speed, noise);
    times[0][round] *= truth;
    gain = JudgePairs(times[0], times[1], round + 1);
  }
  return gain;
}

static void IntervalsHoldAsClaimedThoughTheyStopEarly(G_GNUC_UNUSED void **state) {
  static const double truths[] = {1, 1.01, 1.1, 1.5, 3, 100};
  static const double noises[] = {0.002, 0.02, 0.2};
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (size_t i = 0; i < G_N_ELEMENTS(truths) * G_N_ELEMENTS(noises); i++) {
    double truth = truths[i / G_N_ELEMENTS(noises)];
    int held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Gain gain = Compare(random, truth, noises[i % G_N_ELEMENTS(noises)]);
      held += gain.low <= truth && truth <= gain.high;
    }
    assert_in_range(held, TRIALS * CONFIDENCE, TRIALS);
  }
}

static void ALargeGainStopsEarlyAndASmallOneIsFound(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  size_t rounds = 0;
  int found = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    rounds += Compare(random, 100, 0.02).rounds;
    found += IsFaster(Compare(random, 1.05, 0.03));
  }
  assert_in_range(rounds / TRIALS, FEWEST_FOR_INTERVAL, FEWEST_FOR_INTERVAL + 1);
  assert_in_range(found, TRIALS * 9 / 10, TRIALS);
}

static void PairingFindsASmallDifferenceUnderALargeDrift(G_GNUC_UNUSED void **state) {
  const double slower[] = {11, 21, 31, 41, 51, 61};
  const double faster[] = {10, 20, 30, 40, 50, 60};
  const double mixed[] = {10, 22, 30, 42, 50, 62};
  assert_true(IsFaster(JudgePairs(slower, faster, 6)));
  assert_false(IsFaster(JudgePairs(faster, slower, 6)));
  assert_int_equal(JudgePairs(faster, slower, 6).difference, DIFFERENCE_DETECTED);
  assert_int_equal(JudgePairs(slower, mixed, 6).difference, DIFFERENCE_UNDETECTED);
  assert_int_equal(JudgePairs(slower, slower, 6).difference, DIFFERENCE_UNDETECTED);
  assert_int_equal(JudgePairs(slower, faster, 5).difference, DIFFERENCE_UNTESTED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(IntervalsHoldAsClaimedThoughTheyStopEarly),
      cmocka_unit_test(ALargeGainStopsEarlyAndASmallOneIsFound),
      cmocka_unit_test(PairingFindsASmallDifferenceUnderALargeDrift),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
