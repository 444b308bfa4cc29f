// Reads folded stacks, the input of flamegraph.pl. A line is a stack, outermost function first, and
// how many samples it got:
//
//   main;Link;FindRelocAtPos 205
#ifndef PROFILES_IMPORT_FOLDED_TEXT_H
#define PROFILES_IMPORT_FOLDED_TEXT_H

#include "profiles/analysis/profile.h"

// Whether a line from ReadTextLine seems meant as a folded stack, though it may be a bad one.
bool LooksFolded(const char *line);

// `text` is UTF-8. The profile has the mode "folded" and the unit "samples". An error names the
// line.
Profile *ParseFoldedText(const char *text, size_t size, GError **error);

#endif
