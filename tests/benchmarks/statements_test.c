// What counts as a change to a mystery.
#include "benchmarks/grade/statements.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char original[] = "#include <stdio.h>\n"
                               "int F(int n) {\n"
                               "  int sum = 0; // so far\n"
                               "  for (int at = 0; at < n; at++)\n"
                               "    sum += at;\n"
                               "  if (n > 9)\n"
                               "    puts(\"a; // b\");\n"
                               "  return sum;\n"
                               "}\n";

static GArray *HashEdited(const char *old_text, const char *new_text) {
  g_autoptr(GString) text = g_string_new(original);
  assert_int_not_equal(g_string_replace(text, old_text, new_text, 0), 0);
  return HashStatements(text->str, NULL);
}

static uint32_t CostOf(const char *old_text, const char *new_text) {
  g_autoptr(GArray) before = HashStatements(original, NULL);
  g_autoptr(GArray) after = HashEdited(old_text, new_text);
  assert_non_null(after);
  return CountChanges(before, after);
}

static void LayoutCommentsAndLibraryHeadersAreFree(void **state) {
  (void)state;
  assert_int_equal(CostOf("\n", "\r\n\r\n"), 0);
  assert_int_equal(CostOf("// so far\n", "/* #define\n it's; */"), 0);
  assert_int_equal(CostOf("#include", "\xef\xbb\xbf#include <assert.h>\n#include"), 0);
}

static void AStatementCostsOneToAddRemoveOrReplace(void **state) {
  (void)state;
  assert_int_equal(CostOf("n > 9", "n > 99"), 1);
  assert_int_equal(CostOf("int sum = 0;", ""), 0);
  assert_int_equal(CostOf("int sum = 0;", "int sum = 1;"), 1);
  assert_int_equal(CostOf("return sum;", "return 0;"), 1);
  assert_int_equal(CostOf("// b", "// c"), 1);
  assert_int_equal(CostOf("= 0; //", "= 0; G(n); //"), 1);
  assert_int_equal(CostOf("for (int at = 0; at < n; at++)\n    sum += at;", ""), 1);
  assert_int_equal(CostOf("puts(\"a; // b\");", "{ puts(\"a; // b\"); }"), 1);
}

static void CrammingSavesNothing(void **state) {
  (void)state;
  assert_int_equal(CostOf("= 0; //", "= 0; a = b = c = 0; //"), 1 + 3);
  assert_int_equal(CostOf("= 0; //", "= 0; a--, b++, G(&c), d >>= 9; //"), 1 + 4);
  assert_int_equal(CostOf("= 0; //", "= 0; *all = (All){all->kept, 0, 0, 0}; //"), 1 + 4);
  // Hiding figures behind local ones, and putting one change in the place of another.
  assert_int_equal(CostOf("= 0; //", "= 0; static int seen_a, seen_b, seen_c; //"), 1 + 4);
  assert_int_equal(CostOf("sum += at", "other = 0"), 1 + 1);
  g_autofree char *signs = g_strnfill(200, '~');
  assert_int_equal(CostOf("n > 9", signs), 4);
}

static void DirectivesAreRefused(void **state) {
  (void)state;
  assert_null(HashEdited("int F", "#if 0\nint F"));
  assert_null(HashEdited("int F", "%\\\n:define sum\nint F"));
  assert_null(HashEdited("<stdio.h>", "<linker/index/parts/lists.h>"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(LayoutCommentsAndLibraryHeadersAreFree),
      cmocka_unit_test(AStatementCostsOneToAddRemoveOrReplace),
      cmocka_unit_test(CrammingSavesNothing),
      cmocka_unit_test(DirectivesAreRefused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
