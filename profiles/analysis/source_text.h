// How much of its sources a profile holds. People send profiles on, so it is no more than a listing
// shows. A line that is left out is empty, so the others keep their numbers.
#ifndef PROFILES_ANALYSIS_SOURCE_TEXT_H
#define PROFILES_ANALYSIS_SOURCE_TEXT_H

#include "profiles/analysis/profile.h"

// A listing shows so many on each side of a line with figures, and a single one between two such
// stretches.
enum { LINES_OF_CONTEXT = 2 };

// Keeps the lines that have a time or a count, and their context.
void TrimSources(Profile *profile);

// Keeps no text at all. Files' names, lines' numbers and their figures stay.
void StripSources(Profile *profile);

// Adds the lines that another trimmed text of the same file holds. That may be NULL.
void MergeSourceText(SourceFile *source, const char *text);

#endif
