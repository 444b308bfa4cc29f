// One sweep: a visit to every relocation of a section, shrinking what can shrink.
#ifndef LINKER_RELAX_FIX_CODE_H
#define LINKER_RELAX_FIX_CODE_H

#include "linker/relax/segments.h"
#include "linker/relax/sites.h"

// What never changes about a relocation in the index.
typedef struct {
  Site *site;       // or NULL
  SectionId target; // the segment that it points into, or NO_ID
  uint32_t field_size;
} RelocRecord;

// The segments `first` to `id`, merged into the section `id` of the index.
typedef struct {
  SectionId first;
  SectionId id;
  Position size;
} MergedSection;

typedef struct {
  Link *link;
  Segments segments;
  Index *index;
  struct {
    RelocRecord *items;
    uint32_t count;
  } relocs;             // by RelocId
  RelocId *first_reloc; // by SectionId, with one more for the end
  bool backwards;
  bool changed; // set by every cut
} Sweep;

// Sweeps `section`, which is about to be put in front of `next`. Targets in either count as merged.
// `next` may be NULL.
void FixCodePreMerge(Sweep *sweep, MergedSection *section, const MergedSection *next);

// Sweeps a section by itself.
void FixCode(Sweep *sweep, MergedSection *section);

#endif
