// A name stands for the functions that it fits most closely, so "Step" means a C function of that
// name if there is one, and only otherwise Grid::Step(int).
#include "profiles/analysis/match.h"

#include "profiles/analysis/demangle.h"
#include "profiles/analysis/order.h"
#include "profiles/analysis/view.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/names.h"
#include "profiles/support/text.h"

enum { MAX_SUGGESTIONS = 20, SUGGESTIONS_A_LINE = 4, SUGGESTION_WIDTH = 80 };

typedef enum { FIT_NONE, FIT_WITHOUT_SCOPE, FIT_BARE, FIT_WHOLE } Fit;

static bool EndsInPart(const char *whole, const char *separator, const char *part) {
  g_autofree char *ending = g_strconcat(separator, part, NULL);
  return g_str_equal(whole, part) || g_str_has_suffix(whole, ending);
}

static Fit FitName(const Row *function, const char *typed) {
  g_autofree char *name = Demangle(typed);
  if (g_str_equal(function->name, name))
    return FIT_WHOLE;

  // Whatever parameters both sides give must agree.
  g_autofree char *bare = BareName(name);
  if (!g_str_equal(bare, name) && strstr(function->name, name) == NULL &&
      strstr(name, function->name) == NULL)
    return FIT_NONE;
  g_autofree char *own = BareName(function->name);
  if (g_str_equal(own, bare))
    return FIT_BARE;
  return EndsInPart(own, "::", bare) ? FIT_WITHOUT_SCOPE : FIT_NONE;
}

static Fit FitFunction(const Row *function, const char *typed) {
  const char *colon = strchr(typed, ':');
  if (colon != NULL && colon[1] != ':' && function->module != NULL) {
    g_autofree char *file = g_strndup(typed, (size_t)(colon - typed));
    if (EndsInPart(function->module, "/", file))
      return FitName(function, colon + 1);
  }
  return FitName(function, typed);
}

// Each bare name once, in the order of the rows.
static GPtrArray *ListBareNames(GArray *functions) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH (Row, function, functions) {
    g_autofree char *name = BareName(function->name);
    if (!g_hash_table_contains(seen, name)) {
      g_hash_table_add(seen, name);
      g_ptr_array_add(names, g_steal_pointer(&name));
    }
  }
  return names;
}

static char *JoinChoices(const GPtrArray *names) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < MIN(names->len, MAX_SUGGESTIONS); i++) {
    g_autofree char *name = ShortenText(names->pdata[i], SUGGESTION_WIDTH);
    g_string_append_printf(text, "%s%s%s", i > 0 ? "," : "",
                           i % SUGGESTIONS_A_LINE == 0 ? "\n  " : " ", name);
  }
  if (names->len > MAX_SUGGESTIONS)
    g_string_append_printf(text, "\n  and %u more, which 'atpos-prof report' lists",
                           names->len - MAX_SUGGESTIONS);
  return g_string_free(text, false);
}

// How much of `typed`, counted from its two ends, is right: a typo spoils only its own place.
static size_t Likeness(const char *name, const char *typed) {
  size_t name_length = strlen(name);
  size_t typed_length = strlen(typed);
  if (strcasestr(name, typed) != NULL)
    return typed_length;
  size_t shorter = MIN(name_length, typed_length);
  size_t head = 0;
  while (head < shorter && g_ascii_tolower(name[head]) == g_ascii_tolower(typed[head]))
    head++;
  size_t tail = 0;
  while (head + tail < shorter && name[name_length - 1 - tail] == typed[typed_length - 1 - tail])
    tail++;
  return 2 * (head + tail) >= typed_length ? head + tail : 0;
}

static int CompareLikeness(const void *left, const void *right, void *typed) {
  return LargerCountFirst(Likeness(*(char *const *)left, typed),
                          Likeness(*(char *const *)right, typed));
}

static void SuggestFunctions(GArray *functions, const char *typed, GError **error) {
  g_autoptr(GPtrArray) names = ListBareNames(functions);
  g_autofree char *bare = BareName(typed);
  g_ptr_array_sort_with_data(names, CompareLikeness, bare);
  g_autofree char *choices = JoinChoices(names);
  SetError(error, "no function '%s' in this profile; choose from:%s", typed, choices);
}

bool *MatchFunctions(const Totals *totals, const char *name, GError **error) {
  g_autoptr(View) by_time = SelectRows(totals, (Selection){0});
  g_autoptr(GArray) matches = NEW_GARRAY(Row);
  Fit best = FIT_WITHOUT_SCOPE;
  FOR_EACH (Row, function, by_time->functions) {
    Fit fit = FitFunction(function, name);
    if (fit > best)
      g_array_set_size(matches, 0);
    if (fit >= best)
      g_array_append_val(matches, *function);
    best = MAX(best, fit);
  }
  g_autoptr(GPtrArray) names = ListBareNames(matches);
  if (names->len == 1) {
    bool *is_meant = NEW_ZEROED(bool, totals->functions->len);
    FOR_EACH (Row, function, matches)
      is_meant[function->id] = true;
    return is_meant;
  }
  g_autofree char *choices = JoinChoices(names);
  if (names->len > 1)
    SetError(error, "'%s' could be several functions; choose from:%s", name, choices);
  else
    SuggestFunctions(by_time->functions, name, error);
  return NULL;
}
