// The sweep schedule has each site ask the index what lies in its bytes. This turns the question
// around: each symbol and relocation looks whether it lies in a site, which is one bit to test.
#include "linker/relax/plain.h"

#include "linker/relax/sites.h"
#include "linker/support/parallel.h"

ATPOS_HELPER bool IsOnSite(const InputSection *section, Reloc reloc) {
  return section->object->arch->reloc_types[reloc.type].formula != FORMULA_MARKER &&
         (IsInsideSite(section, reloc.offset) || IsInsideSite(section, reloc.offset + 1));
}

ATPOS_HELPER void PinSitesWithForeignRelocs(const InputSection *section) {
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    Site *site = IsOnSite(section, reloc) ? SiteAt(section->relaxation, reloc.offset) : NULL;
    if (site && site->reloc != number)
      PinSite(site);
  }
}

// The sections from `first` to `last` include all that have sites.
typedef struct {
  const Object *object;
  const InputSection *first, *last;
} Suspects;

// To look at the record of any other section would cost a cache miss.
INNER_LOOP static void PinSitesWithSymbols(void *context, uint32_t from, uint32_t to) {
  Suspects suspects = *(Suspects *)context;
  for (uint32_t number = from ?: 1; number < to; number++) {
    ElfSymbol symbol = SymbolAt(suspects.object, number);
    const InputSection *section = SectionOfSymbol(suspects.object, number, symbol);
    if (section && suspects.first <= section && section <= suspects.last &&
        IsInsideSite(section, symbol.value))
      PinSite(SiteAt(section->relaxation, symbol.value));
  }
}

INNER_LOOP static void PinSitesOfObject(void *context, uint32_t number) {
  const Object *object = ((const Link *)context)->objects.items[number];
  Suspects suspects = {.object = object};
  FOR_EACH (section, object->sections) {
    if (!section->relaxation)
      continue;
    if (section->relaxation->is_crowded)
      PinSitesWithForeignRelocs(section);
    suspects.first = suspects.first ?: section;
    suspects.last = section;
  }
  if (suspects.first)
    ParallelForRanges(object->symbol_count, ENTRIES_PER_RANGE, PinSitesWithSymbols, &suspects);
}

UNTRACED void PinSitesThatAreNotPlain(Link *link) {
  ParallelFor(link->objects.count, PinSitesOfObject, link);
}
