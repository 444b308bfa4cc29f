// The shorter forms of C++ names.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "profiles/support/names.h"
#include "profiles/support/text.h"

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
               {7, "Sum"},
               {2, "S…"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *shortened = ShortenName(cases[0].shortened, cases[i].width);
    assert_string_equal(shortened, cases[i].shortened);
  }
}

static void ANameLosesItsNamespacesBeforeItsParameters(G_GNUC_UNUSED void **state) {
  g_autofree char *label = ShortenName("void json::detail::Writer<json::Utf8>::Put<3>(char)", 28);
  assert_string_equal(label, "Writer<…>::Put<…>(char)");
}

static void AnOwnNameHasNoScopes(G_GNUC_UNUSED void **state) {
  static const char *const cases[][2] = {
      {"bool json::Writer<json::Utf8>::WriteString(json::Text)", "WriteString"},
      {"ns::Key::operator std::string() const", "operator std::string"},
      {"ns::Run(int)::{lambda()#1}::operator()() const", "Run::{lambda#1}::operator()"},
      {"operators::Apply(int)", "Apply"},
      {"torn<a::b", "torn<a::b"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *own = OwnName(cases[i][0]);
    assert_string_equal(own, cases[i][1]);
  }
}

static void LabelsSayWhereTheirNamesDiffer(G_GNUC_UNUSED void **state) {
  const char *names[] = {"json::Reader<json::Insitu>::Parse(json::Stream&)",
                         "json::Reader<json::Copying>::Parse(json::Stream&)", "main"};
  g_auto(GStrv) labels = LabelNames(names, G_N_ELEMENTS(names), 30);
  assert_string_equal(labels[0], "Reader<…>::Parse(…) [Insitu]");
  assert_string_equal(labels[1], "Reader<…>::Parse(…) [Copying]");
  assert_string_equal(labels[2], "main");
}

static const char *Pick(GRand *random, const char *first, const char *second, const char *third) {
  return (const char *[]){first, second, third}[g_rand_int_range(random, 0, 3)];
}

static void OnlyEqualNamesShareALabelAndEachKeepsItsOwnName(G_GNUC_UNUSED void **state) {
  enum { COUNT = 60, NARROWEST = 10, WIDEST = 70 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (size_t width = NARROWEST; width <= WIDEST; width++) {
    g_auto(GStrv) names = g_new0(char *, COUNT + 1);
    for (size_t i = 0; i < COUNT; i++)
      names[i] = g_strconcat(Pick(random, "", "größe::Map<int, long>::", "größe::Map<int, char>::"),
                             Pick(random, "Find", "Find<1>", "Find<2>"),
                             Pick(random, "", "(char const*)", "(char const&) const"),
                             Pick(random, "", " (some/long/path.c)", " [clone .cold]"), NULL);
    g_auto(GStrv) labels = LabelNames((const char *const *)names, COUNT, width);
    for (size_t i = 0; i < COUNT; i++) {
      assert_true(TextWidth(labels[i]) <= width);
      assert_non_null(strstr(labels[i], "Find"));
      for (size_t other = 0; other < i; other++)
        assert_int_equal(g_str_equal(labels[i], labels[other]),
                         g_str_equal(names[i], names[other]));
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ABareNameHasNoTypesAndNoMarksOfClones),
      cmocka_unit_test(ANameLosesItsTypesBeforeItsMiddle),
      cmocka_unit_test(ANameLosesItsNamespacesBeforeItsParameters),
      cmocka_unit_test(AnOwnNameHasNoScopes),
      cmocka_unit_test(LabelsSayWhereTheirNamesDiffer),
      cmocka_unit_test(OnlyEqualNamesShareALabelAndEachKeepsItsOwnName),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
