// From the sites' final forms to the bytes that go. After this pass no one asks the index anything:
// a section's own map of cuts translates its offsets, the same way for every back end.
#ifndef LINKER_RELAX_CUTS_H
#define LINKER_RELAX_CUTS_H

#include "linker/link.h"

// Sets `cuts` and `final_size` of each section that has sites or padding.
void RecordCuts(Link *link);

// The same, but for the padding, which stays at its maximum.
void RecordCutsOfSites(Link *link);

// Sets each site's `target_address`, once the layout is known.
void PlaceTargets(Link *link);

// Copies what remains of the section, and writes its shortened instructions and its padding.
void CopyRemainingBytes(const Link *link, const InputSection *section, uint8_t *to);

#endif
