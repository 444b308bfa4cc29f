// However a sampled profile is averaged, summed, scaled or focused, its parts add up to their
// wholes.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "profiles/analysis/focus.h"
#include "profiles/analysis/line_times.h"
#include "profiles/analysis/merge.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/analysis/source_text.h"
#include "profiles/record/runs.h"
#include "profiles/support/arrays.h"

enum { SEEDS = 100, FUNCTIONS = 5, LINES = 40, STACKS = 30, DEPTH = 6 };

#define SLACK 1e-6 // seconds; a file rounds its times

// Each function has a source of its own, and the last is a library's. Every frame has a line.
static Profile *NewRandomRun(GRand *random) {
  Profile *run = NewSumOfRuns();
  g_autoptr(GString) text = g_string_new(NULL);
  for (int line = 1; line <= LINES; line++)
    g_string_append_printf(text, "%d\n", line);
  for (int i = 0; i < FUNCTIONS; i++) {
    const char name[] = {(char)('a' + i), '\0'};
    AddFunction(run, name, name, 1);
    AddSource(run, name, text->str);
  }
  g_autoptr(LineSums) sums = NewLineSums(run);
  for (int stack = 0; stack < STACKS; stack++) {
    LineFrame frames[DEPTH];
    size_t depth = (size_t)g_rand_int_range(random, 1, DEPTH + 1);
    PathId path = NO_PATH;
    for (size_t i = 0; i < depth; i++) {
      uint32_t function = stack == 0 ? 0 : (uint32_t)g_rand_int_range(random, 0, FUNCTIONS);
      path = InternPath(run, path, function);
      PathAt(run, path)->system_seconds = AddTimes(PathAt(run, path)->system_seconds, 0);
      frames[i] = (LineFrame){path, function, (uint32_t)g_rand_int_range(random, 1, LINES + 1),
                              function == FUNCTIONS - 1};
    }
    double seconds = g_rand_double(random);
    double system_seconds = seconds * g_rand_double(random);
    PathAt(run, path)->self_seconds += seconds;
    PathAt(run, path)->system_seconds += system_seconds;
    run->total_seconds = run->cpu_seconds += seconds;
    run->system_seconds = AddTimes(run->system_seconds, system_seconds);
    AddStackLines(sums, frames, depth, seconds, system_seconds);
  }
  TrimSources(run);
  return run;
}

static void CheckAddsUp(const Profile *profile) {
  g_autofree double *in_lines = NEW_ZEROED(double, profile->paths->len);
  FOR_EACH (LineTime, time, profile->line_times) {
    in_lines[time->path] += time->self_seconds;
    assert_true(time->self_seconds <= time->total_seconds + SLACK);
    assert_true(time->own_seconds <= time->total_seconds + SLACK);
    assert_false(time->system_seconds > fmax(time->self_seconds, time->own_seconds) + SLACK);
  }
  double in_paths = 0;
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    in_paths += path->self_seconds;
    assert_true(fabs(in_lines[id] - path->self_seconds) < SLACK);
    assert_false(path->system_seconds > path->self_seconds + SLACK);
  }
  assert_true(fabs(in_paths - profile->total_seconds) < SLACK);
  assert_true(profile->system_seconds <= profile->cpu_seconds + SLACK);
}

static void CheckEveryForm(Profile *profile, const char *focus, double factor) {
  CheckAddsUp(profile);
  double total_seconds = profile->total_seconds;
  ScaleTimes(profile, factor);
  assert_true(fabs(profile->total_seconds - factor * total_seconds) < SLACK);
  CheckAddsUp(profile);
  g_autoptr(Profile) part = FocusProfile(profile, focus, NULL);
  CheckAddsUp(part);
  g_autoptr(GString) text = g_string_new(NULL);
  AppendProfileJson(text, profile);
  g_autoptr(Profile) saved = ParseProfileJson(text->str, text->len, NULL);
  CheckAddsUp(saved);
}

static void RandomProfilesAddUp(G_GNUC_UNUSED void **state) {
  for (guint32 seed = 0; seed < SEEDS; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Profile) sum = NewSumOfRuns();
    g_autoptr(GArray) runs = NEW_GARRAY(RunTotals);
    for (guint32 i = 0; i <= seed % 3; i++) {
      g_autoptr(Profile) run = NewRandomRun(random);
      CheckEveryForm(run, "a", g_rand_double_range(random, 0.1, 3));
      AddToSum(sum, run);
      g_array_append_val(runs, ((RunTotals){run->total_seconds, run->cpu_seconds, NAN}));
    }
    CheckAddsUp(sum);
    AverageRuns(sum, runs);
    CheckEveryForm(sum, "a", g_rand_double_range(random, 0.1, 3));
  }
}

static void ASumHoldsTheTextOfEachRunsLines(G_GNUC_UNUSED void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(0);
  g_autoptr(Profile) sum = NewSumOfRuns();
  for (int i = 0; i < SEEDS; i++) {
    g_autoptr(Profile) run = NewRandomRun(random);
    AddToSum(sum, run);
  }
  FOR_EACH (LineTime, time, sum->line_times) {
    g_auto(GStrv) lines =
        g_strsplit(g_array_index(sum->sources, SourceFile, time->source).text, "\n", -1);
    assert_int_equal(strtol(lines[time->line - 1], NULL, 10), time->line);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(RandomProfilesAddUp),
      cmocka_unit_test(ASumHoldsTheTextOfEachRunsLines),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
