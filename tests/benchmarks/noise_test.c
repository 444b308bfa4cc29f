// Noticing a busy machine, and claiming no gain that noise explains, on simulated runs.
#include "benchmarks/measure/noise.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "tests/benchmarks/timings.h"

enum { MOST_RUNS = 15, STUDIES = 1000 };

// A run's CPU time is up to `slowing` times its true time, and its wall time up to `waiting` times
// that. One draw of each holds for all of a linker's runs, as in a long slow spell.
typedef struct {
  double slowing;
  double waiting;
} Machine;

static const Machine quiet = {1.01, 1.01};
static const Machine busy = {1.4, 4};

static Timing *Simulate(GRand *random, Machine machine, double seconds, int runs) {
  double slowing = g_rand_double_range(random, 1, machine.slowing);
  double waiting = g_rand_double_range(random, (3 + machine.waiting) / 4, machine.waiting);
  double wall[MOST_RUNS];
  double cpu[MOST_RUNS];
  for (int run = 0; run < runs; run++) {
    cpu[run] = seconds * slowing * g_rand_double_range(random, 1, 1.1);
    wall[run] = cpu[run] * waiting;
  }
  return NewTiming("it", wall, cpu, runs);
}

static GPtrArray *NoiseOf(const Timing *first, const Timing *second) {
  Trial trial = {.link.name = "a test", .timings = NEW_GARRAY(Timing)};
  g_array_append_vals(trial.timings, first, 1);
  g_array_append_vals(trial.timings, second, 1);
  g_autoptr(GPtrArray) trials = g_ptr_array_new();
  g_ptr_array_add(trials, &trial);
  return DetectNoise(trials);
}

// Checks the warning, too.
static int CountGains(Machine machine, double true_gain) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  int count = 0;
  for (int study = 0; study < STUDIES; study++) {
    int runs = 1 + study % MOST_RUNS;
    const Timing *before = Simulate(random, machine, true_gain, runs);
    const Timing *after = Simulate(random, machine, 1, runs);
    bool is_noisy = NoiseOf(before, after)->len > 0;
    assert_int_equal(is_noisy, machine.waiting > quiet.waiting);
    Gain gain = JudgeGain(before, after, is_noisy);
    assert_true(!is_noisy || gain.claimed <= true_gain);
    count += gain.difference == DIFFERENCE_DETECTED;
  }
  return count;
}

static void TwoCopiesNeverDiffer(void **state) {
  (void)state;
  assert_int_equal(CountGains(quiet, 1), 0);
  assert_int_equal(CountGains(busy, 1), 0);
}

static void RealGainShowsThroughTheNoise(void **state) {
  (void)state;
  assert_int_equal(CountGains(quiet, 2), STUDIES);
  assert_int_equal(CountGains(busy, 20), STUDIES);
}

static void RoundsShowASmallGainThatTheMediansOverstate(void **state) {
  (void)state;
  const double before[] = {1.1, 1.1, 1.1, 1.1, 1.54, 1.54, 1.54, 1.54, 1.54};
  const double after[] = {1, 1, 1, 1, 1, 1.4, 1.4, 1.4, 1.4};
  Gain gain = JudgeGain(NewTiming("a", before, before, 9), NewTiming("b", after, after, 9), false);
  assert_true(IsFaster(gain) && gain.is_bound);
  assert_float_equal(gain.ratio, 1.54, 1e-6);
  assert_float_equal(gain.claimed, 1.1, 1e-6);
}

static void SpreadAloneIsNoticed(void **state) {
  (void)state;
  const double throttled[] = {1, 2, 1, 2, 1, 2};
  const Timing *timing = NewTiming("naive", throttled, throttled, 6);
  GPtrArray *warnings = NoiseOf(timing, timing);
  assert_int_equal(warnings->len, 1);
  assert_non_null(strstr(warnings->pdata[0], "naive's runs on a test took from 1.00 s to 2.00 s"));
}

static void WaitingOfOneShortLinkIsNoticed(void **state) {
  (void)state;
  GPtrArray *warnings = NoiseOf(NewTiming("naive", (double[]){10}, (double[]){10}, 1),
                                NewTiming("hash", (double[]){0.2}, (double[]){0.098}, 1));
  assert_int_equal(warnings->len, 1);
  assert_non_null(strstr(warnings->pdata[0], "hash spent 50%"));
}

static void OneHiccupOrTheStartOfAProcessIsNoNoise(void **state) {
  (void)state;
  const double wall[] = {0.003, 0.003, 0.002, 0.04, 0.004, 0.003};
  const double cpu[] = {0.002, 0.002, 0.001, 0.002, 0.002, 0.002};
  const Timing *slow = NewTiming("naive", (double[]){1}, (double[]){1}, 1);
  assert_int_equal(NoiseOf(slow, NewTiming("flat", wall, cpu, 6))->len, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(TwoCopiesNeverDiffer),
      cmocka_unit_test(RealGainShowsThroughTheNoise),
      cmocka_unit_test(RoundsShowASmallGainThatTheMediansOverstate),
      cmocka_unit_test(SpreadAloneIsNoticed),
      cmocka_unit_test(WaitingOfOneShortLinkIsNoticed),
      cmocka_unit_test(OneHiccupOrTheStartOfAProcessIsNoNoise),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
