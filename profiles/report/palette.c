// The colours, most of them from the schemes of Okabe and Ito and of Paul Tol.
#include "profiles/report/palette.h"

#include "profiles/analysis/view.h"
#include "profiles/support/arrays.h"

#define DARK_INK "#111111"
#define LIGHT_INK "#ffffff"
#define LEAST_COLOURED_SHARE 0.01

// Dark and light take turns, so that neighbours in a ranking differ most. The first two are warm
// and the next five cool, so that the leaders stand out.
static const Colour strong_colours[] = {
    {"#a63603", LIGHT_INK}, {"#e69f00", DARK_INK}, {"#332288", LIGHT_INK}, {"#88ccee", DARK_INK},
    {"#0072b2", LIGHT_INK}, {"#44aa99", DARK_INK}, {"#225555", LIGHT_INK}, {"#cc79a7", DARK_INK},
    {"#661141", LIGHT_INK}, {"#f0e442", DARK_INK}, {"#117733", LIGHT_INK}, {"#999933", DARK_INK},
};

static const Colour pale_colours[] = {
    {"#e4e1db", DARK_INK}, {"#dcdfe3", DARK_INK}, {"#eae7e2", DARK_INK}, {"#d9d7d2", DARK_INK}};

struct Palette {
  GHashTable *colours; // name to const Colour *
};

Palette *NewPalette(void) {
  Palette *palette = g_new(Palette, 1);
  palette->colours = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return palette;
}

void FreePalette(Palette *palette) {
  g_hash_table_unref(palette->colours);
  g_free(palette);
}

bool AssignColour(Palette *palette, const char *name) {
  guint used = g_hash_table_size(palette->colours);
  if (used < G_N_ELEMENTS(strong_colours) && !g_hash_table_contains(palette->colours, name))
    g_hash_table_insert(palette->colours, g_strdup(name), (void *)&strong_colours[used]);
  return g_hash_table_contains(palette->colours, name);
}

void AssignColoursByTime(Palette *palette, const Totals *totals, size_t count) {
  g_autoptr(View) view = SelectRows(totals, (Selection){.top = count});
  FOR_EACH (Row, function, view->functions)
    if (ShareOf(totals->profile, function->self_seconds) >= LEAST_COLOURED_SHARE)
      AssignColour(palette, function->name);
}

Colour ColourOf(const Palette *palette, const char *name) {
  const Colour *strong = g_hash_table_lookup(palette->colours, name);
  return strong != NULL ? *strong : pale_colours[g_str_hash(name) % G_N_ELEMENTS(pale_colours)];
}
