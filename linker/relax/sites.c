#include "linker/relax/sites.h"

#include "linker/input/referent.h"
#include "linker/support/link_limits.h"
#include "linker/support/parallel.h"
#include <stdlib.h>

ATPOS_HELPER Relaxation *RelaxationOf(InputSection *section) {
  if (!section->relaxation)
    section->relaxation = ARENA_NEW(Relaxation);
  return section->relaxation;
}

ATPOS_HELPER void AddPadding(InputSection *section, Reloc reloc) {
  uint64_t size = (uint64_t)reloc.addend;
  if (size % 2 || reloc.offset % 2 || size >= MOST_ALIGNMENT ||
      !IsInside(reloc.offset, size, section->size))
    Fail("%s: damaged object: invalid alignment padding", DescribePlace(section, reloc.offset));
  Padding padding = {(uint32_t)reloc.offset, (uint32_t)size, 2};
  while (padding.alignment <= size)
    padding.alignment *= 2;
  // With the section itself aligned, its padding can be trimmed before it has an address.
  if (section->alignment < padding.alignment)
    section->alignment = padding.alignment;
  if (size > 0)
    PUSH(RelaxationOf(section)->paddings, padding);
}

ATPOS_HELPER Instruction InstructionAt(const InputSection *section, uint32_t number, Reloc reloc) {
  RelocContext context = {section->bytes, reloc.offset, reloc.type, 0, section->object->flags};
  if (number + 1 < section->reloc_count && RelocAt(section, number + 1).offset == reloc.offset)
    context.next_type = RelocAt(section, number + 1).type;
  return section->object->arch->recognise(&context);
}

// A constant addend is left alone, because cuts could move its sum further away.
ATPOS_HELPER bool IsEligibleTarget(const InputSection *section, Referent target) {
  return target.section && target.section->output == section->output && target.addend == 0 &&
         target.offset % 2 == 0 && target.offset <= target.section->size &&
         target.section->alignment >= 2;
}

// Returns NULL if the relocation belongs to no site.
ATPOS_HELPER const Site *AddSite(const Link *link, InputSection *section, uint32_t number,
                                 Reloc reloc, Sites *sites) {
  Instruction instruction = InstructionAt(section, number, reloc);
  if (instruction.form == instruction.smallest_form || reloc.offset % 2)
    return NULL;
  Referent target = ResolveReloc(&link->symbols, section->object, reloc);
  if (!IsEligibleTarget(section, target))
    return NULL;
  Site site = {.target = target.section,
               .target_offset = (uint32_t)target.offset,
               .offset = (uint32_t)reloc.offset - link->arch->forms[instruction.form].field,
               .reloc = number,
               .input_form = (uint8_t)instruction.form,
               .smallest_form = (uint8_t)instruction.smallest_form,
               .form = (uint8_t)instruction.form};

  // No instruction is ever deleted, so the displacement can end up as 0 only if the input has no
  // byte between the site and its target.
  if (link->arch->short_form_needs_gap && site.smallest_form == FORM_SHORT &&
      section->bytes_in_front + EndOfSite(link->arch, &site) ==
          target.section->bytes_in_front + site.target_offset)
    site.smallest_form = FORM_MEDIUM;
  sites->items[sites->count] = site;
  return &sites->items[sites->count++];
}

ATPOS_HELPER int CompareSites(const void *left, const void *right) {
  return Compare(((const Site *)left)->offset, ((const Site *)right)->offset);
}

ATPOS_HELPER int ComparePaddings(const void *left, const void *right) {
  return Compare(((const Padding *)left)->offset, ((const Padding *)right)->offset);
}

ATPOS_HELPER void MarkInterior(uint64_t *interior, uint32_t from, uint32_t to) {
  for (; from < to; from = (from / BLOCK_BYTES + 1) * BLOCK_BYTES)
    interior[from / BLOCK_BYTES] |= BitsOfRange(from, to);
}

ATPOS_HELPER void KeepSites(const Architecture *arch, InputSection *section, Sites sites) {
  ATPOS_COUNT_ALLOCATION("Site", sites.count, sites.count * sizeof(Site));
  sites.items = KeepBuffer(sites.items, sites.count * sizeof(Site));
  for (uint32_t at = 1; at < sites.count; at++)
    if (sites.items[at].offset < sites.items[at - 1].offset)
      qsort(sites.items, sites.count, sizeof(Site), CompareSites);
  Relaxation *relaxation = RelaxationOf(section);
  relaxation->sites = sites;

  relaxation->interior = ARENA_ARRAY(uint64_t, BlocksFor(section->size));
  uint32_t end = 0;
  FOR_EACH (site, relaxation->sites) {
    if (site->offset < end) {
      PinSite(site - 1);
      PinSite(site);
    }
    MarkInterior(relaxation->interior, site->offset + 1, EndOfSite(arch, site));
    end = EndOfSite(arch, site) > end ? EndOfSite(arch, site) : end;
  }
}

// Padding that was written for 4-byte instructions is 2 bytes short if a 2-byte one comes before
// it.
ATPOS_HELPER void ProtectPadding(Relaxation *relaxation) {
  bool is_coarse = false;
  FOR_EACH (padding, relaxation->paddings)
    is_coarse |= padding->size + 2 < padding->alignment;
  if (is_coarse)
    FOR_EACH (site, relaxation->sites)
      if (site->smallest_form == FORM_SHORT)
        site->smallest_form = FORM_MEDIUM;
  qsort(relaxation->paddings.items, relaxation->paddings.count, sizeof(Padding), ComparePaddings);
}

ATPOS_HELPER void FindSitesOfSection(const Link *link, InputSection *section) {
  bool may_relax = link->options.relax && section->object->is_cuttable && IsCode(section);
  Sites sites = {may_relax ? AllocateBuffer(section->reloc_count * sizeof(Site)) : NULL, 0};
  // Nearly always, each relocation or its site starts behind the one before.
  bool is_crowded = false;
  uint64_t end = 0;
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    Formula formula = link->arch->reloc_types[reloc.type].formula;
    if (formula == FORMULA_MARKER)
      continue;
    const Site *site = NULL;
    if (formula == FORMULA_ALIGN)
      AddPadding(section, reloc);
    else if (may_relax && (formula == FORMULA_RELATIVE || formula == FORMULA_ABSOLUTE))
      site = AddSite(link, section, number, reloc, &sites);
    is_crowded |= (site ? site->offset : reloc.offset) < end;
    end = site ? EndOfSite(link->arch, site) : reloc.offset + 1;
  }
  if (sites.count > 0) {
    KeepSites(link->arch, section, sites);
    section->relaxation->is_crowded = is_crowded;
  } else {
    free(sites.items);
  }
  if (section->relaxation && section->relaxation->paddings.count > 0)
    ProtectPadding(section->relaxation);
}

UNTRACED Site *SiteAt(const Relaxation *relaxation, uint64_t offset) {
  uint32_t low = 0;
  for (uint32_t high = relaxation->sites.count; high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    if (relaxation->sites.items[middle].offset <= offset)
      low = middle;
    else
      high = middle;
  }
  return &relaxation->sites.items[low];
}

// A reference into the middle of an instruction, from code that patches its operand, needs no
// symbol on m68k: the addend says where.
ATPOS_HELPER void PinAddressedSites(const Link *link, const InputSection *section) {
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    if (reloc.symbol >= section->object->first_global)
      continue;
    Referent target = ResolveReloc(&link->symbols, section->object, reloc);
    if (target.section && IsInsideSite(target.section, target.offset))
      PinSite(SiteAt(target.section->relaxation, target.offset));
  }
}

INNER_LOOP static void FindSitesOfObject(void *context, uint32_t number) {
  const Link *link = context;
  Object *object = link->objects.items[number];
  FOR_EACH (section, object->sections)
    if (IsLoaded(section))
      FindSitesOfSection(link, section);

  if (link->arch->addends_follow_cuts && object->is_cuttable)
    FOR_EACH (section, object->sections)
      if (IsLoaded(section))
        PinAddressedSites(link, section);
}

void FindSites(Link *link) {
  ParallelFor(link->objects.count, FindSitesOfObject, link);
}
