// The pieces of the study's sentences. Every string lasts as long as the program, so the pieces
// need no variables of their own.
#ifndef BENCHMARKS_STUDY_WORDS_H
#define BENCHMARKS_STUDY_WORDS_H

#include <glib.h>

#include "profiles/analysis/paired.h"
#include "profiles/report/units.h"

// Frees `text`.
const char *Keep(char *text);

#define SAY(...) Keep(g_strdup_printf(__VA_ARGS__))
#define SECONDS(seconds) Keep(FormatSeconds(seconds))
#define SHARE(fraction) Keep(FormatShare(fraction))
#define COUNT(count) Keep(FormatCount(count))
#define GAIN(factor) Keep(FormatGain(factor))

// "1 sample", "1,250 samples".
const char *CountOf(uint64_t count, const char *noun);

// "a, b and c", of an array of strings.
const char *JoinWords(const GPtrArray *words);

// Of gains: "1.08× to 1.23×", "30.0× or more".
const char *StateRange(double low, double high);

// For a cell: "8.20×", "no detectable difference".
const char *ClaimAsFigure(Gain gain);
// After "is": "780× as fast as naive".
const char *ClaimInWords(Gain gain, const char *other);

#endif
