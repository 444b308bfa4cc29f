// The text of a profile's sources, and which lines of it to show. The text is the profile's own, so
// figures stay beside their lines after the files have been edited.
#ifndef PROFILES_REPORT_LISTING_H
#define PROFILES_REPORT_LISTING_H

#include "profiles/analysis/lines.h"

// An array of LineRow, by source and number, in which a line without figures has NAN heat. Counts
// are listed with all the text that is held. Times are listed with the `top` hottest lines, a few
// lines round each and, for a source or function that was named, the `top` lines with the most
// total time.
GArray *ListLines(const LineView *view, size_t top);

typedef struct SourceTexts SourceTexts;

SourceTexts *NewSourceTexts(const Profile *profile);
void FreeSourceTexts(SourceTexts *texts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceTexts, FreeSourceTexts)

// Printable and without tabs, or "" if unknown. It lasts as long as `texts`.
const char *TextOfLine(SourceTexts *texts, const LineRow *line);

#endif
