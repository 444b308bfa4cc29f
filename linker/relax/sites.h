// Sites: the instructions that might be shortened. Whether one is eligible depends on the input
// alone, and all of that is settled here but one thing, which each schedule checks in its own way:
// that no symbol and no other relocation lies inside it.
#ifndef LINKER_RELAX_SITES_H
#define LINKER_RELAX_SITES_H

#include "linker/link.h"

typedef struct {
  union {
    InputSection *target;    // in the same output section
    uint64_t target_address; // in its place, after PlaceTargets
  };
  uint32_t target_offset;
  uint32_t offset; // of the instruction, in the input
  uint32_t reloc;  // its number in the section's table
  uint8_t input_form;
  uint8_t smallest_form;
  uint8_t form; // only ever grows, from input_form towards smallest_form
} Site;

typedef struct {
  Site *items;
  uint32_t count;
} Sites;

// Nops from the assembler, as many as could be needed to reach `alignment`.
typedef struct {
  uint32_t offset;
  uint32_t size;
  uint32_t alignment;
} Padding;

// Both lists are sorted by offset, and no two sites overlap.
struct Relaxation {
  Sites sites;
  VECTOR(Padding) paddings;
  _Atomic uint32_t open_sites; // that SettleSitesAtOnce has left to the index
  bool is_crowded;             // if not, no site holds a relocation other than its own
};

// Sets `relaxation` for the sections that have sites or padding. Their relocations have been
// checked.
void FindSites(Link *link);

// The site that has the byte at `offset`. There is one.
Site *SiteAt(const Relaxation *relaxation, uint64_t offset);

ATPOS_HELPER bool HasSites(const InputSection *section) {
  return section->interior != NULL;
}

ATPOS_HELPER bool IsInsideSite(const InputSection *section, uint64_t offset) {
  return HasSites(section) && offset < section->size &&
         (section->interior[offset / BLOCK_BYTES] & BitOf(offset));
}

ATPOS_HELPER uint32_t EndOfSite(const Architecture *arch, const Site *site) {
  return site->offset + arch->forms[site->input_form].size;
}

ATPOS_HELPER uint32_t BytesSaved(const Architecture *arch, Form from, Form to) {
  return (uint32_t)(arch->forms[from].size - arch->forms[to].size);
}

ATPOS_HELPER bool CanShrink(const Site *site) {
  return site->form < site->smallest_form;
}

// It keeps its present form.
ATPOS_HELPER void PinSite(Site *site) {
  site->smallest_form = site->form;
}

#endif
