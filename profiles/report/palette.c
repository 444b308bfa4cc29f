#include "profiles/report/palette.h"

#include <glib.h>

#define DARK_INK "#111111"
#define LIGHT_INK "#ffffff"

// The case study's functions stand side by side in its pictures, so they must not share a colour by
// chance. These are from the schemes of Okabe and Ito and of Paul Tol. Dark and light take turns,
// which holds in greyscale and for colour-blind eyes.
static const struct {
  const char *name;
  Colour colour;
} reserved[] = {
    {"FindRelocAtPos", {"#a63603", LIGHT_INK}},   {"FindSymbolAtPos", {"#e69f00", DARK_INK}},
    {"CutRange", {"#332288", LIGHT_INK}},         {"ResolveLocation", {"#88ccee", DARK_INK}},
    {"JoinSections", {"#0072b2", LIGHT_INK}},     {"InsertReloc", {"#44aa99", DARK_INK}},
    {"GetRelocPosition", {"#225555", LIGHT_INK}}, {"GetTargetPosition", {"#cc79a7", DARK_INK}},
    {"FindSegmentAtPos", {"#661141", LIGHT_INK}}, {"InsertSymbol", {"#f0e442", DARK_INK}},
    {"FixCodePreMerge", {"#117733", LIGHT_INK}},  {"ApplyRelocs", {"#999933", DARK_INK}},
};

// All others get one of these, by a hash.
static const char *const tints[] = {
    "#f6c7c0", "#f3cfae", "#e9dba6", "#d3e2ab", "#b8e3c0", "#a9e2d9", "#b2dcef",
    "#c5d2f6", "#dbc9f0", "#eec5dc", "#e0a99f", "#d6b58a", "#c4c283", "#9fc795",
    "#84c6bb", "#93bbdd", "#b3aede", "#d3a6c6", "#e4e1db",
};

Colour ColourOf(const char *label) {
  const char *module = strstr(label, " (");
  g_autofree char *name = g_strndup(label, module ? (size_t)(module - label) : strlen(label));
  for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
    if (g_str_equal(reserved[i].name, name))
      return reserved[i].colour;
  return (Colour){tints[g_str_hash(name) % G_N_ELEMENTS(tints)], DARK_INK};
}
