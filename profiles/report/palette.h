// A colour for each function, so that it looks the same all over a page.
//
// The few functions that a page is about get strong colours. These differ in lightness as well as
// in hue, and so hold in greyscale and for colour-blind eyes. All others are pale.
#ifndef PROFILES_REPORT_PALETTE_H
#define PROFILES_REPORT_PALETTE_H

#include "profiles/analysis/totals.h"

typedef struct {
  const char *fill; // "#rrggbb"
  const char *ink;  // for text on it
} Colour;

typedef struct Palette Palette;

Palette *NewPalette(void);
void FreePalette(Palette *palette);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Palette, FreePalette)

// Gives `name` the next strong colour, unless it has one. False if they have run out.
bool AssignColour(Palette *palette, const char *name);

// The same for the `count` functions (0 for all) with the most self time, if they take 1% of the
// run.
void AssignColoursByTime(Palette *palette, const Totals *totals, size_t count);

// `label` is a function's name, with or without its module in brackets.
Colour ColourOf(const Palette *palette, const char *label);

#endif
