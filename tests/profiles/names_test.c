// The shorter forms of C++ names.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "profiles/support/names.h"

static void ABareNameHasNoTypesAndNoMarksOfClones(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"main", "main"},
      {"[libc.so.6]", "[libc.so.6]"},
      {"find.constprop.0.isra.0", "find"},
      {"a.partial", "a.partial"},
      {"geo::Grid<int, 3>::Sum(std::pair<int, void (*)(int)>) const &", "geo::Grid::Sum"},
      {"Grid::operator()(int) [clone .cold]", "Grid::operator()"},
      {"Grid::operator()", "Grid::operator()"},
      {"Key::operator<(Key const&) const", "Key::operator<"},
      {"operator<< <char>(Out&, char)", "operator<<"},
      {"Key::operator->()", "Key::operator->"},
      {"operator new(unsigned long)", "operator new"},
      {"cooperator<int>()", "cooperator"},
      {"ns::(anonymous namespace)::Name[abi:cxx11]()", "ns::Name"},
      {"Run(int) const::{lambda(int)#1}::operator()(int) const", "Run::{lambda#1}::operator()"},
      {"unsigned long std::max<unsigned long>(unsigned long)", "std::max"},
      {"torn<int", "torn<int"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *bare = BareName(cases[i][0]);
    assert_string_equal(bare, cases[i][1]);
  }
}

static void ANameLosesItsTypesBeforeItsMiddle(G_GNUC_UNUSED void **state) {
  static const struct {
    size_t width;
    const char *shortened;
  } cases[] = {{43, "Grid<unsigned>::Sum(List<int> const&) (a.c)"},
               {42, "Grid<…>::Sum(List<…> const&) (a.c)"},
               {30, "Grid<…>::Sum(…) (a.c)"},
               {15, "Grid::Sum (a.c)"},
               {9, "Sum (a.c)"},
               {7, "Sum….c)"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *shortened = ShortenName(cases[0].shortened, cases[i].width);
    assert_string_equal(shortened, cases[i].shortened);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ABareNameHasNoTypesAndNoMarksOfClones),
      cmocka_unit_test(ANameLosesItsTypesBeforeItsMiddle),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
