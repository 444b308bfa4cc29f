// The sweep schedule has each site ask the index what lies in its bytes. This turns the question
// around: each symbol and relocation looks whether it lies in a site, which is one bit to test.
#include "linker/relax/plain.h"

#include "linker/relax/sites.h"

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

INNER_LOOP void PinSitesThatAreNotPlain(const Object *object) {
  const InputSection *first = NULL; // of those that have sites
  const InputSection *last = NULL;
  FOR_EACH (section, object->sections) {
    if (!section->relaxation)
      continue;
    if (section->relaxation->is_crowded)
      PinSitesWithForeignRelocs(section);
    first = first ? first : section;
    last = section;
  }
  // To look at the record of any other section would cost a cache miss.
  for (uint32_t number = 1; first && number < object->symbol_count; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    const InputSection *section = SectionOfSymbol(object, number, symbol);
    if (section && first <= section && section <= last && IsInsideSite(section, symbol.value))
      PinSite(SiteAt(section->relaxation, symbol.value));
  }
}
