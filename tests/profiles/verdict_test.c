// The statistics behind diff's verdict.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "profiles/analysis/student.h"
#include "profiles/analysis/verdict.h"

enum { SEED = 2008, TRIALS = 400 };

static void StudentsQuantilesAreThoseOfTheTables(G_GNUC_UNUSED void **state) {
  static const double cases[][3] = {
      {0.95, 1, 12.706}, {0.95, 4, 2.776}, {0.99, 10, 3.169}, {0.95, INFINITY, 1.960}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_true(fabs(StudentQuantile(cases[i][0], cases[i][1]) - cases[i][2]) < 0.001);
}

// A machine delays a run by `noise` of its time on average, and now and then by far more.
static Profile *NewRecording(GRand *random, int runs, double seconds, double noise) {
  Profile *profile = NewProfile("sample");
  profile->total_seconds = 0;
  for (int i = 0; i < runs; i++) {
    RunTotals run = {seconds * (1 - noise * log(1 - g_rand_double(random))), NAN, NAN};
    g_array_append_val(profile->runs, run);
    profile->total_seconds += run.total_seconds / runs;
  }
  return profile;
}

static int CountDifferences(int runs, double slow_down, double noise) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  int count = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    g_autoptr(Profile) before = NewRecording(random, runs, 1, noise);
    g_autoptr(Profile) after = NewRecording(random, runs, slow_down, noise);
    count += JudgeRecordings(before, after).kind == VERDICT_DIFFERENCE;
  }
  return count;
}

static void NoiseAloneIsSeldomADifference(G_GNUC_UNUSED void **state) {
  for (int runs = 1; runs <= 16; runs *= 2) {
    assert_in_range(CountDifferences(runs, 1, 0.03), 0, TRIALS / 100);
    assert_in_range(CountDifferences(runs, 1, 0.3), 0, TRIALS / 20);
  }
}

static void AChangeWellAboveTheNoiseIsFound(G_GNUC_UNUSED void **state) {
  assert_in_range(CountDifferences(5, 1.3, 0.03), TRIALS * 95 / 100, TRIALS);
  assert_in_range(CountDifferences(3, 2, 0.1), TRIALS * 90 / 100, TRIALS);
  assert_int_equal(CountDifferences(1, 10, 0.1), TRIALS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(StudentsQuantilesAreThoseOfTheTables),
      cmocka_unit_test(NoiseAloneIsSeldomADifference),
      cmocka_unit_test(AChangeWellAboveTheNoiseIsFound),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
