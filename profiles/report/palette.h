// A function's colour follows from its name alone, so it is the same on every page.
#ifndef PROFILES_REPORT_PALETTE_H
#define PROFILES_REPORT_PALETTE_H

typedef struct {
  const char *fill; // "#rrggbb"
  const char *ink;  // for text on it
} Colour;

// `label` is a function's name, with or without its module in brackets.
Colour ColourOf(const char *label);

#endif
