#include "linker/relax/sites.h"

#include "linker/input/prefetch.h"
#include "linker/input/referent.h"
#include "linker/relax/share_out.h"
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

// Adds a site whose target is not known yet. Returns NULL if the instruction has no shorter form.
ATPOS_HELPER const Site *AddCandidate(const Link *link, const InputSection *section,
                                      uint32_t number, Reloc reloc, Sites *sites) {
  Instruction instruction = InstructionAt(section, number, reloc);
  if (instruction.form == instruction.smallest_form || reloc.offset % 2)
    return NULL;
  PrefetchSymbol(&link->symbols, section->object, reloc.symbol);
  sites->items[sites->count] =
      (Site){.offset = (uint32_t)reloc.offset - link->arch->forms[instruction.form].field,
             .reloc = number,
             .input_form = (uint8_t)instruction.form,
             .smallest_form = (uint8_t)instruction.smallest_form,
             .form = (uint8_t)instruction.form};
  return &sites->items[sites->count++];
}

// A constant addend is left alone, because cuts could move its sum further away.
ATPOS_HELPER void FindTarget(const Link *link, const InputSection *section, Site *site) {
  Referent target = ResolveReloc(&link->symbols, section->object, RelocAt(section, site->reloc));
  if (!target.section || target.addend != 0 || target.offset % 2 || target.offset > UINT32_MAX)
    return;
  site->target = target.section;
  site->target_offset = (uint32_t)target.offset;
  Prefetch(&target.section->size);
}

ATPOS_HELPER bool HasEligibleTarget(const InputSection *section, const Site *site) {
  return site->target && site->target->output == section->output &&
         site->target_offset <= site->target->size && site->target->alignment >= 2;
}

// No instruction is ever deleted, so the displacement can end up as 0 only if the input has no
// byte between the site and its target.
ATPOS_HELPER bool TouchesTarget(const Architecture *arch, const InputSection *section,
                                const Site *site) {
  return section->bytes_in_front + EndOfSite(arch, site) ==
         site->target->bytes_in_front + site->target_offset;
}

// Each loop finds in the cache what the one before it has asked for.
ATPOS_HELPER void KeepEligibleSites(const Link *link, const InputSection *section, Sites *sites) {
  FOR_EACH (site, *sites)
    FindTarget(link, section, site);
  uint32_t kept = 0;
  FOR_EACH (site, *sites) {
    if (!HasEligibleTarget(section, site))
      continue;
    if (link->arch->short_form_needs_gap && site->smallest_form == FORM_SHORT &&
        TouchesTarget(link->arch, section, site))
      site->smallest_form = FORM_MEDIUM;
    sites->items[kept++] = *site;
  }
  sites->count = kept;
}

ATPOS_HELPER int CompareSites(const void *left, const void *right) {
  return Compare(((const Site *)left)->offset, ((const Site *)right)->offset);
}

ATPOS_HELPER int ComparePaddings(const void *left, const void *right) {
  return Compare(((const Padding *)left)->offset, ((const Padding *)right)->offset);
}

ATPOS_HELPER void MarkInteriors(const InputSection *section, Sites sites) {
  const Architecture *arch = section->object->arch;
  FOR_EACH (site, sites) {
    uint32_t end = EndOfSite(arch, site);
    for (uint32_t from = site->offset + 1; from < end;
         from = (from / BLOCK_BYTES + 1) * BLOCK_BYTES)
      section->interior[from / BLOCK_BYTES] |= BitsOfRange(from, end);
  }
}

// Sorts the sites, and pins those that overlap.
ATPOS_HELPER void UntangleSites(const Architecture *arch, Sites sites) {
  qsort(sites.items, sites.count, sizeof(Site), CompareSites);
  uint32_t end = 0;
  FOR_EACH (site, sites) {
    if (site->offset < end) {
      PinSite(site - 1);
      PinSite(site);
    }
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

ATPOS_HELPER Finds SearchRange(const Link *link, InputSection *section, uint32_t from,
                               uint32_t to) {
  bool may_relax = link->options.relax && section->object->is_cuttable && IsCode(section);
  Finds finds = {{may_relax ? AllocateBuffer((to - from) * sizeof(Site)) : NULL, 0},
                 .start = UINT64_MAX};
  for (uint32_t number = from; number < to; number++) {
    Reloc reloc = RelocAt(section, number);
    Formula formula = link->arch->reloc_types[reloc.type].formula;
    if (formula == FORMULA_MARKER)
      continue;
    const Site *site = NULL;
    if (formula == FORMULA_ALIGN)
      PUSH(finds.alignments, reloc);
    else if (may_relax && (formula == FORMULA_RELATIVE || formula == FORMULA_ABSOLUTE))
      site = AddCandidate(link, section, number, reloc, &finds.sites);
    // Nearly always, each relocation or its site starts behind the one before.
    uint64_t start = site ? site->offset : reloc.offset;
    finds.is_crowded |= start < finds.end;
    finds.start = finds.end > 0 ? finds.start : start;
    finds.end = site ? EndOfSite(link->arch, site) : reloc.offset + 1;
  }
  KeepEligibleSites(link, section, &finds.sites);
  return finds;
}

typedef struct {
  const Link *link;
  InputSection *section;
  Turn turn;    // of the range that starts at this relocation
  uint64_t end; // that of the finds so far
  bool is_crowded;
} Search;

// `most_to_come` is how many more sites the section could have.
ATPOS_HELPER void KeepSites(InputSection *section, Sites found, uint32_t most_to_come) {
  Sites *sites = &RelaxationOf(section)->sites;
  if (!HasSites(section)) {
    sites->items = ARENA_ARRAY(Site, found.count + most_to_come);
    section->interior = ARENA_ARRAY(uint64_t, BlocksFor(section->size));
  }
  memcpy(sites->items + sites->count, found.items, found.count * sizeof(Site));
  sites->count += found.count;
  MarkInteriors(section, found);
}

// Ranges are searched side by side, and each core then adds its finds while it has them in its
// cache.
INNER_LOOP static void SearchAndKeep(void *context, uint32_t from, uint32_t to) {
  Search *search = context;
  InputSection *section = search->section;
  Finds finds = SearchRange(search->link, section, from, to);

  AwaitTurn(&search->turn, from);
  if (finds.sites.count > 0)
    KeepSites(section, finds.sites, section->reloc_count - to);
  FOR_EACH (reloc, finds.alignments)
    AddPadding(section, *reloc);
  search->is_crowded |= finds.is_crowded || finds.start < search->end;
  search->end = finds.end > 0 ? finds.end : search->end;
  search->turn = to;

  free(finds.sites.items);
  free(finds.alignments.items);
}

ATPOS_HELPER void FindSitesOfSection(const Link *link, InputSection *section) {
  Search search = {.link = link, .section = section};
  ParallelForRanges(section->reloc_count, ENTRIES_PER_RANGE, SearchAndKeep, &search);
  if (HasSites(section) && search.is_crowded) {
    section->relaxation->is_crowded = true;
    UntangleSites(link->arch, section->relaxation->sites);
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

INNER_LOOP static void FindSitesOfSections(void *link, Sections sections) {
  FOR_EACH (section, sections)
    if (section->reloc_count > 0 && IsLoaded(section))
      FindSitesOfSection(link, section);
}

INNER_LOOP static void PinAddressedSitesOfObject(void *context, uint32_t number) {
  const Link *link = context;
  const Object *object = link->objects.items[number];
  if (object->is_cuttable)
    FOR_EACH (section, object->sections)
      if (IsLoaded(section))
        PinAddressedSites(link, section);
}

void FindSites(Link *link) {
  ShareOutSections(link, FindSitesOfSections, link);
  if (link->arch->addends_follow_cuts)
    ParallelFor(link->objects.count, PinAddressedSitesOfObject, link);
}
