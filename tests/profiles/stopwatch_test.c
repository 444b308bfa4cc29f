// The stopwatch's bookkeeping, on both clocks.
#include <atpos/stopwatch.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void CheckBookkeeping(AtposStopwatch *watch) {
  assert_int_equal(watch->count + watch->sum, 0);
  watch->count = UINT32_MAX;
  uint64_t sum = 0;
  for (int i = 0; i < 1000; i++) {
    uint64_t previous_stop = watch->last_stop;
    AtposStopwatchStart(watch);
    sum += AtposStopwatchStop(watch);
    assert_in_range(watch->last_start, previous_stop, watch->last_stop);
    assert_int_equal(watch->last_interval, watch->last_stop - watch->last_start);
  }
  assert_int_equal(watch->sum, sum);
  assert_int_equal(watch->count, UINT64_C(1000) + UINT32_MAX);
  assert_float_equal(AtposStopwatchSeconds(watch, (uint64_t)(3 * watch->ticks_per_second)), 3,
                     1e-6);
}

static void DefaultClockKeepsIntervalsAndTheirSum(void **state) {
  (void)state;
  AtposStopwatch watch;
  AtposStopwatchInit(&watch);
  CheckBookkeeping(&watch);
}

static void MonotonicClockCountsNanoseconds(void **state) {
  (void)state;
  setenv("ATPOS_CLOCK", "monotonic", true);
  AtposStopwatch watch;
  AtposStopwatchInit(&watch);
  unsetenv("ATPOS_CLOCK");
  assert_int_equal(watch.clock, ATPOS_CLOCK_MONOTONIC);
  uint64_t before = AtposReadNanoseconds();
  CheckBookkeeping(&watch);
  assert_in_range(watch.last_stop, before, AtposReadNanoseconds());
  assert_true(watch.ticks_per_second == 1e9);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(DefaultClockKeepsIntervalsAndTheirSum),
      cmocka_unit_test(MonotonicClockCountsNanoseconds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
