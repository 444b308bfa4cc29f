// The readers of line counts, on input that real runs do not give.
#include "profiles/import/gcov.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define JSON_WITH_LINES(lines)                                                                     \
  "{\"files\": [{\"file\": \"/absent.c\", \"functions\": [], \"lines\": [" lines "]}]}"

static void DamagedOutputIsRefused(void **state) {
  (void)state;
  static const char *const documents[] = {
      "",
      "[]",
      "{\"files\": [{}]}",
      JSON_WITH_LINES("{\"line_number\": 1}"),
      JSON_WITH_LINES("{\"line_number\": -1, \"count\": 1}"),
      JSON_WITH_LINES("{\"line_number\": 4294967296, \"count\": 1}"),
  };
  static const char *const rows[] = {"lcount:1,1", "file:a.c\nlcount:1", "file:a.c\nlcount:x,1",
                                     "file:a.c\nfunction:1,1"};
  g_autoptr(Coverage) coverage = NewCoverage();
  for (size_t i = 0; i < G_N_ELEMENTS(documents); i++)
    assert_false(AddGcovJson(coverage, documents[i], NULL));
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
    assert_false(AddGcovRows(coverage, rows[i], "/", NULL));
}

static void MissingSourceKeepsItsCountsWithAWarning(void **state) {
  (void)state;
  g_autoptr(Coverage) coverage = NewCoverage();
  assert_true(AddGcovJson(coverage, JSON_WITH_LINES("{\"line_number\": 4, \"count\": 5}"), NULL));
  assert_true(AddGcovRows(coverage, "file:/absent.c\nlcount:4,2\n", "/", NULL));
  g_autoptr(Profile) profile = NewProfile("lines");
  FillProfileFromCoverage(profile, coverage);

  const SourceFile *source = &g_array_index(profile->sources, SourceFile, 0);
  assert_null(source->text);
  assert_int_equal(g_array_index(source->lines, LineCount, 0).count, 7);
  assert_non_null(strstr(profile->warnings->pdata[0], "/absent.c"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(DamagedOutputIsRefused),
      cmocka_unit_test(MissingSourceKeepsItsCountsWithAWarning),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
