// The sums over call paths against brute force, and the profile file, on seeded random profiles.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "profiles/analysis/call_tree.h"
#include "profiles/analysis/library.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/analysis/totals.h"
#include "profiles/import/load.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/text.h"

enum { SEEDS = 100, FUNCTIONS = 6, STEPS = 60 };

// Few functions make for much recursion. Times are whole numbers, so that sums are exact.
static Profile *NewRandomProfile(guint32 seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Profile *profile = NewProfile("trace");
  profile->has_stacks = true;
  profile->total_seconds = 0;
  for (int i = 0; i < FUNCTIONS; i++)
    AddFunction(profile, (char[]){(char)('a' + i), '\0'}, i % 2 ? "odd.c" : NULL, (uint32_t)i);
  for (int i = 0; i < STEPS; i++) {
    PathId parent = (PathId)g_rand_int_range(random, -1, (gint32)profile->paths->len);
    PathId id = InternPath(profile, parent, (FunctionId)g_rand_int_range(random, 0, FUNCTIONS));
    double seconds = g_rand_int_range(random, 0, 100);
    PathAt(profile, id)->calls++;
    PathAt(profile, id)->self_seconds += seconds;
    profile->total_seconds += seconds;
    AddAllocation(profile, id, i % 3 ? "Node" : "Leaf \xff", 1, 8);
  }
  return profile;
}

// The time of the stacks on which `callee` is called by `caller`, or by anything for NO_FUNCTION.
static double TimeOfStacksWith(const Profile *profile, FunctionId caller, FunctionId callee) {
  double seconds = 0;
  for (PathId leaf = 0; leaf < profile->paths->len; leaf++) {
    bool is_on_stack = false;
    for (PathId id = leaf; id != NO_PATH; id = PathAt(profile, id)->parent) {
      PathId parent = PathAt(profile, id)->parent;
      is_on_stack |= PathAt(profile, id)->function == callee &&
                     (caller == NO_FUNCTION ||
                      (parent != NO_PATH && PathAt(profile, parent)->function == caller));
    }
    seconds += is_on_stack ? PathAt(profile, leaf)->self_seconds : 0;
  }
  return seconds;
}

static void TotalsCountEachStackOnce(G_GNUC_UNUSED void **state) {
  for (guint32 seed = 0; seed < SEEDS; seed++) {
    g_autoptr(Profile) profile = NewRandomProfile(seed);
    g_autoptr(Totals) totals = SumProfile(profile);
    FOR_EACH (Row, function, totals->functions)
      assert_true(AddTimes(function->total_seconds, 0) ==
                  TimeOfStacksWith(profile, NO_FUNCTION, function->id));
  }
}

static void EdgesCountEachStackOnceAndEveryCall(G_GNUC_UNUSED void **state) {
  for (guint32 seed = 0; seed < SEEDS; seed++) {
    g_autoptr(Profile) profile = NewRandomProfile(seed);
    g_autoptr(GArray) edges = ListEdges(profile);
    uint64_t calls = 0;
    FOR_EACH (Edge, edge, edges) {
      assert_true(edge->seconds == TimeOfStacksWith(profile, edge->caller, edge->callee));
      calls += edge->calls;
    }
    FOR_EACH (CallPath, path, profile->paths)
      calls += path->parent == NO_PATH ? path->calls : 0;
    assert_int_equal(calls, STEPS);
  }
}

static GString *Saved(const Profile *profile) {
  GString *text = g_string_new(NULL);
  AppendProfileJson(text, profile);
  return text;
}

static void ASavedProfileLoadsAsItWas(G_GNUC_UNUSED void **state) {
  for (guint32 seed = 0; seed < SEEDS; seed++) {
    g_autoptr(Profile) profile = NewRandomProfile(seed);
    SetFact(profile, "command", "./a \"b\"\n");
    AddWarning(profile, "seed %u", seed);
    g_array_append_val(profile->arcs, ((Arc){0, 1, UNKNOWN_COUNT, 0.25, NAN}));
    g_array_append_val(AddSource(profile, "a.c", NULL)->lines, ((LineCount){3, 9, NO_FUNCTION}));
    g_autoptr(GString) text = Saved(profile);
    g_autoptr(Profile) loaded = ParseProfile(text->str, text->len, NULL, NULL);
    assert_non_null(loaded);
    g_autoptr(GString) again = Saved(loaded);
    assert_string_equal(again->str, text->str);
    assert_memory_equal(loaded->paths->data, profile->paths->data,
                        profile->paths->len * sizeof(CallPath));
  }
}

static void EveryTruncationIsRefused(G_GNUC_UNUSED void **state) {
  g_autoptr(Profile) profile = NewRandomProfile(1);
  g_autoptr(GString) text = Saved(profile);
  for (size_t size = 0; size < text->len - 1; size++) {
    g_autoptr(GError) error = NULL;
    assert_null(ParseProfile(text->str, size, NULL, &error));
    assert_non_null(error);
  }
}

static void ChangedDigitsGiveAnErrorOrAProfileThatSums(G_GNUC_UNUSED void **state) {
  g_autoptr(Profile) profile = NewRandomProfile(2);
  g_autoptr(GString) text = Saved(profile);
  size_t refused = 0;
  for (size_t at = 0; at < text->len; at++) {
    char original = text->str[at];
    if (!g_ascii_isdigit(original))
      continue;
    text->str[at] = '9';
    g_autoptr(GError) error = NULL;
    g_autoptr(Profile) loaded = ParseProfile(text->str, text->len, NULL, &error);
    text->str[at] = original;
    assert_true((loaded == NULL) == (error != NULL));
    refused += loaded == NULL;
    if (loaded != NULL)
      FreeTotals(SumProfile(loaded));
  }
  assert_true(refused > 0);
}

static void ExpectText(char *text, const char *expected) {
  assert_string_equal(text, expected);
  g_free(text);
}

static void FiguresRoundIntoTheNextUnit(G_GNUC_UNUSED void **state) {
  ExpectText(FormatSeconds(0.9996), "1.00 s");
  ExpectText(FormatSeconds(0.09996), "100 ms");
  ExpectText(FormatSeconds(-0.0000123), "-12.3 µs");
  ExpectText(FormatCount(999), "999");
  ExpectText(FormatCount(100000), "100,000");
  ExpectText(FormatBytes(1536), "1.50 KiB");
  ExpectText(FormatGain(1250.4), "1,250×");
}

static void ShortenedTextKeepsBothEndsWithinItsWidth(G_GNUC_UNUSED void **state) {
  ExpectText(ShortenText("abcdefgh", 8), "abcdefgh");
  ExpectText(ShortenText("abcdefgh", 6), "abc…gh");
  ExpectText(ShortenText("一二三四五", 6), "一…五");
}

static void OwnCallerIsTheOneThatAskedForMost(G_GNUC_UNUSED void **state) {
  g_autoptr(Profile) profile = NewProfile("sample");
  FunctionId sort = AddFunction(profile, "Sort", NULL, 0);
  FunctionId find = AddFunction(profile, "Find", NULL, 0);
  FunctionId search = AddFunction(profile, "lfind", NULL, 0);
  FunctionId compare = AddFunction(profile, "strcmp", NULL, 0);
  FunctionAt(profile, search)->object = g_strdup("libc.so.6");
  FunctionAt(profile, compare)->object = g_strdup("libc.so.6");
  PathId in_find = InternPath(profile, NO_PATH, find);
  const PathId paths[] = {InternPath(profile, InternPath(profile, NO_PATH, sort), compare),
                          InternPath(profile, InternPath(profile, in_find, search), compare),
                          InternPath(profile, in_find, compare)};
  for (size_t at = 0; at < G_N_ELEMENTS(paths); at++)
    PathAt(profile, paths[at])->self_seconds = at == 0 ? 3 : 2;
  assert_string_equal(FindOwnCaller(profile, compare)->name, "Find");
  assert_null(FindOwnCaller(profile, find));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(TotalsCountEachStackOnce),
      cmocka_unit_test(EdgesCountEachStackOnceAndEveryCall),
      cmocka_unit_test(OwnCallerIsTheOneThatAskedForMost),
      cmocka_unit_test(ASavedProfileLoadsAsItWas),
      cmocka_unit_test(EveryTruncationIsRefused),
      cmocka_unit_test(ChangedDigitsGiveAnErrorOrAProfileThatSums),
      cmocka_unit_test(FiguresRoundIntoTheNextUnit),
      cmocka_unit_test(ShortenedTextKeepsBothEndsWithinItsWidth),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
