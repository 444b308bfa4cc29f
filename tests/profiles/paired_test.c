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

typedef struct {
  double truth, noise;
  double second; // what the second run of a round takes, as a part of what it would have
  double gate;   // in per cent, or NAN
} World;

// As compare does it: each order equally often, until it may stop.
static Gain Compare(GRand *random, World world) {
  double times[2][MOST_ROUNDS];
  bool is_swapped[MOST_ROUNDS];
  double speed = 1;
  size_t rounds = 0;
  do {
    int first = is_swapped[rounds] = rounds % 2 ? !is_swapped[rounds - 1] : g_rand_boolean(random);
    times[first][rounds] = RunTime(random, &speed, world.noise);
    times[1 - first][rounds] = RunTime(random, &speed, world.noise) * world.second;
    times[0][rounds++] *= world.truth;
  } while (rounds < MOST_ROUNDS &&
           !(IsTimeToLook(rounds) &&
             MayStop(JudgeRounds(times[0], times[1], is_swapped, rounds), world.gate)));
  return JudgeRounds(times[0], times[1], is_swapped, rounds);
}

static const double noises[] = {0.002, 0.02, 0.2};
static const double seconds[] = {1, 0.99, 0.9};

// At a truth of 1, a miss is a false alarm.
static void IntervalsHoldWhateverTheOrderThoughTheyStopEarly(G_GNUC_UNUSED void **state) {
  static const double cases[][2] = {{1, NAN}, {1, 5}, {1.01, NAN}, {1.5, NAN}, {100, NAN}};
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (size_t i = 0; i < G_N_ELEMENTS(cases) * 9; i++) {
    World world = {cases[i / 9][0], noises[i % 3], seconds[i / 3 % 3], cases[i / 9][1]};
    int held = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Gain gain = Compare(random, world);
      held += gain.low <= world.truth && world.truth <= gain.high;
    }
    assert_in_range(held, TRIALS * CONFIDENCE, TRIALS);
  }
}

static void AGateSeldomPassesWhatIsJustOverIt(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (size_t i = 0; i < 9; i++) {
    int passed = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Gain gain = Compare(random, (World){1 / 1.05, noises[i % 3], seconds[i / 3], 5});
      passed += JudgeGate(gain.low, gain.high, 5) == GATE_WITHIN;
    }
    assert_in_range(passed, 0, TRIALS * (1 - CONFIDENCE));
  }
}

static void ALargeGainStopsEarlyAndASmallOneIsFound(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  size_t rounds = 0;
  int found = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    rounds += Compare(random, (World){100, 0.02, 1, NAN}).rounds;
    found += IsFaster(Compare(random, (World){1.05, 0.03, 0.9, NAN}));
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
      cmocka_unit_test(IntervalsHoldWhateverTheOrderThoughTheyStopEarly),
      cmocka_unit_test(AGateSeldomPassesWhatIsJustOverIt),
      cmocka_unit_test(ALargeGainStopsEarlyAndASmallOneIsFound),
      cmocka_unit_test(PairingFindsASmallDifferenceUnderALargeDrift),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
