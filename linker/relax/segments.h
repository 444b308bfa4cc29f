// Enters the input sections into an index, where each becomes a segment.
#ifndef LINKER_RELAX_SEGMENTS_H
#define LINKER_RELAX_SEGMENTS_H

#include "linker/relax/sites.h"

typedef VECTOR(InputSection *) Segments; // by SectionId

// Numbers the members of the loaded output sections that have contents and all of `flags`, and
// gives each its origin.
Segments NumberSegments(Link *link, uint32_t flags);

// An index that holds the segments, with room for this many symbols and relocations.
Index *IndexSegments(const Segments *segments, uint32_t symbols, uint32_t relocs);

// The most padding that the layout could put in front of a segment.
Position GapInFront(const Segments *segments, SectionId id);

ATPOS_HELPER bool IsIndexed(const InputSection *section) {
  return section && section->output && section->output->is_indexed;
}

// Where a byte of the input goes into the index: the cuts that sites have made so far are left out.
ATPOS_HELPER Location LocationNow(const InputSection *section, uint32_t offset) {
  bool is_cut = HasSites(section) && section->cuts;
  return (Location){section->id, is_cut ? OffsetAfterCuts(section->cuts, offset) : offset};
}

#endif
