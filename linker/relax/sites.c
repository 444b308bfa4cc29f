#include "linker/relax/sites.h"

#include "linker/input/referent.h"
#include "linker/support/link_limits.h"
#include "linker/support/parallel.h"
#include <stdlib.h>

ATPOS_HELPER Relaxation *RelaxationOf(InputSection *section) {
  if (section->cuts)
    Fail("%s: damaged object: %s cannot be relaxed", section->object->name, section->name);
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

// What a range of a section's relocations holds.
typedef struct {
  Sites sites;
  VECTOR(Reloc) alignments;
  uint64_t start, end; // of the bytes that its first and last relocation or site cover
  bool is_crowded;
} Finds;

typedef struct {
  const Link *link;
  InputSection *section;
  Finds *ranges;
  Finds all;
} Search;

ATPOS_HELPER Finds SearchRange(const Link *link, InputSection *section, uint32_t from,
                               uint32_t to) {
  bool may_relax = link->options.relax && section->object->is_cuttable && IsCode(section);
  Finds finds = {{may_relax ? AllocateBuffer((to - from) * sizeof(Site)) : NULL, 0},
                 .start = UINT64_MAX};
  for (uint32_t number = from; number < to; number++) {
    PrefetchTargets(section, number);
    Reloc reloc = RelocAt(section, number);
    Formula formula = link->arch->reloc_types[reloc.type].formula;
    if (formula == FORMULA_MARKER)
      continue;
    const Site *site = NULL;
    if (formula == FORMULA_ALIGN)
      PUSH(finds.alignments, reloc);
    else if (may_relax && (formula == FORMULA_RELATIVE || formula == FORMULA_ABSOLUTE))
      site = AddSite(link, section, number, reloc, &finds.sites);
    // Nearly always, each relocation or its site starts behind the one before.
    uint64_t start = site ? site->offset : reloc.offset;
    finds.is_crowded |= start < finds.end;
    finds.start = finds.end > 0 ? finds.start : start;
    finds.end = site ? EndOfSite(link->arch, site) : reloc.offset + 1;
  }
  return finds;
}

INNER_LOOP static void SearchNumberedRange(void *context, uint32_t number) {
  const Search *search = context;
  uint32_t from = number * ENTRIES_PER_RANGE;
  uint32_t rest = search->section->reloc_count - from;
  search->ranges[number] =
      SearchRange(search->link, search->section, from,
                  from + (rest < ENTRIES_PER_RANGE ? rest : ENTRIES_PER_RANGE));
}

UNTRACED static void AppendFinds(void *context, uint32_t number) {
  Finds *all = &((Search *)context)->all;
  const Finds *range = &((Search *)context)->ranges[number];
  if (range->sites.count > 0)
    memcpy(all->sites.items + all->sites.count, range->sites.items,
           range->sites.count * sizeof(Site));
  all->sites.count += range->sites.count;
  FOR_EACH (reloc, range->alignments)
    PUSH(all->alignments, *reloc);
  all->is_crowded |= range->is_crowded || range->start < all->end;
  all->end = range->end > 0 ? range->end : all->end;
  free(range->sites.items);
  free(range->alignments.items);
}

ATPOS_HELPER Finds SearchSection(const Link *link, InputSection *section) {
  if (section->reloc_count <= ENTRIES_PER_RANGE)
    return SearchRange(link, section, 0, section->reloc_count);
  uint32_t count = (section->reloc_count - 1) / ENTRIES_PER_RANGE + 1;
  Search search = {link, section, ARENA_ARRAY(Finds, count),
                   .all.sites.items = AllocateBuffer(section->reloc_count * sizeof(Site))};
  ParallelForThenInOrder(count, SearchNumberedRange, AppendFinds, &search);
  return search.all;
}

ATPOS_HELPER void FindSitesOfSection(const Link *link, InputSection *section) {
  Finds finds = SearchSection(link, section);
  FOR_EACH (reloc, finds.alignments)
    AddPadding(section, *reloc);
  free(finds.alignments.items);
  if (finds.sites.count > 0) {
    KeepSites(link->arch, section, finds.sites);
    section->relaxation->is_crowded = finds.is_crowded;
  } else {
    free(finds.sites.items);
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

INNER_LOOP static void FindSitesOfSections(void *context, uint32_t from, uint32_t to) {
  const LinkedObject *part = context;
  for (uint32_t number = from; number < to; number++)
    if (IsLoaded(&part->object->sections.items[number]))
      FindSitesOfSection(part->link, &part->object->sections.items[number]);
}

INNER_LOOP static void FindSitesOfObject(void *context, uint32_t number) {
  Link *link = context;
  Object *object = link->objects.items[number];
  ParallelForRanges(object->sections.count, SECTIONS_PER_RANGE, FindSitesOfSections,
                    &(LinkedObject){link, object});
  if (link->arch->addends_follow_cuts && object->is_cuttable)
    FOR_EACH (section, object->sections)
      if (IsLoaded(section))
        PinAddressedSites(link, section);
}

void FindSites(Link *link) {
  ParallelFor(link->objects.count, FindSitesOfObject, link);
}
