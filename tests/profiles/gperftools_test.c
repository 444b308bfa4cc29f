// The parser of gperftools' files, on whole and on damaged input.
#include "profiles/import/gperftools.h"

#include "profiles/support/arrays.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { FIRST_COUNT_WORD = 5, FIRST_DEPTH_WORD = 6 };

static GString *NewFile(void) {
  static const uint64_t header[] = {0, 3, 0, 1000, 0};
  static const uint64_t stacks[] = {7, 2, 0x1010, 0x1500, 4, 1, 0x9000};
  static const uint64_t trailer[] = {0, 1, 0};
  GString *file = g_string_new_len((const char *)header, sizeof header);
  g_string_append_len(file, (const char *)stacks, sizeof stacks);
  g_string_append_len(file, (const char *)trailer, sizeof trailer);
  return g_string_append(file, "build=/bin/my program\n"
                               "00000000-00001000 r--p 00000000 00:00 12    /bin/my program\n"
                               "00001000-00002000 r-xp 00003000 00:00 12    /bin/my program\n");
}

static void WholeFileGivesItsStacksAndMappings(void **state) {
  (void)state;
  g_autoptr(GString) file = NewFile();
  g_autoptr(CpuProfile) profile = ParseCpuProfile(file->str, file->len, NULL);
  assert_int_equal(profile->samples, 11);
  assert_int_equal(profile->stacks->len, 2);
  Stack second = g_array_index(profile->stacks, Stack, 1);
  assert_int_equal(g_array_index(profile->addresses, uint64_t, second.first), 0x9000);
  assert_string_equal(FindMapping(profile, 0x1fff)->path, "/bin/my program");
  assert_int_equal(FindMapping(profile, 0x1000)->offset, 0x3000);
  assert_null(FindMapping(profile, 0xfff));
  assert_null(FindMapping(profile, 0x2000));
}

static void EveryTruncationIsRefused(void **state) {
  (void)state;
  g_autoptr(GString) file = NewFile();
  for (size_t size = 0; size < file->len; size++) {
    g_autoptr(GError) error = NULL;
    g_autofree void *exact = g_memdup2(file->str, size);
    assert_null(ParseCpuProfile(exact, size, &error));
    assert_true(strstr(error->message, "cut off") || strstr(error->message, "missing"));
  }
}

static void ImpossibleWordsAreRefusedWithTheirPlace(void **state) {
  (void)state;
  static const struct {
    size_t word;
    uint64_t value;
    const char *message;
  } cases[] = {
      {1, 4, "not a gperftools"},
      {FIRST_DEPTH_WORD, 0, "byte 40 has the impossible depth"},
      {FIRST_DEPTH_WORD, UINT64_C(1) << 61, "byte 40 has the impossible depth"},
      {FIRST_COUNT_WORD, 0, "byte 40 has the impossible count"},
      {FIRST_COUNT_WORD, UINT64_MAX, "byte 40 has the impossible count"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) file = NewFile();
    memcpy(file->str + cases[i].word * sizeof(uint64_t), &cases[i].value, sizeof(uint64_t));
    g_autoptr(GError) error = NULL;
    assert_null(ParseCpuProfile(file->str, file->len, &error));
    assert_non_null(strstr(error->message, cases[i].message));
  }
}

static void DamagedBytesGiveAnErrorOrStacksWithinBounds(void **state) {
  (void)state;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int round = 0; round < 5000; round++) {
    g_autoptr(GString) file = NewFile();
    file->str[g_rand_int_range(random, 0, (int)file->len)] = (char)g_rand_int(random);
    g_autoptr(GError) error = NULL;
    g_autoptr(CpuProfile) profile = ParseCpuProfile(file->str, file->len, &error);
    assert_true(!profile != !error);
    if (profile) {
      FOR_EACH (Stack, stack, profile->stacks)
        assert_true(stack->depth > 0 && stack->first + stack->depth <= profile->addresses->len);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(WholeFileGivesItsStacksAndMappings),
      cmocka_unit_test(EveryTruncationIsRefused),
      cmocka_unit_test(ImpossibleWordsAreRefusedWithTheirPlace),
      cmocka_unit_test(DamagedBytesGiveAnErrorOrStacksWithinBounds),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
