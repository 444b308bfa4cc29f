// The sweep schedule asks about every relocation, a dozen times. This one notices three things.
//
// Whether a site's bytes are plain never changes, so that is checked once, with no index. Only
// sites can shrink, so only they go into the index. And a site that is n bytes too far from its
// target need not be measured again before n bytes have been cut.
//
// A round measures first and cuts afterwards, from right to left, so that no cut moves a position
// that the round still needs.
#include "linker/relax/pending.h"

#include "linker/input/referent.h"
#include "linker/relax/order.h"
#include "linker/relax/rule.h"
#include "linker/relax/segments.h"
#include "linker/support/parallel.h"
#include <stdlib.h>

#define NEVER UINT32_MAX

typedef struct {
  Site *site;
  RelocId id;
  uint32_t wake_at; // the number of bytes cut at which it could fit, or NEVER
  Cut cut;          // in this round; empty for none
} Pending;

typedef struct {
  Pending *items; // from left to right
  uint32_t count;
} PendingList;

ATPOS_HELPER bool IsOnSite(const InputSection *section, Reloc reloc) {
  return section->object->target->reloc_types[reloc.type].formula != FORMULA_MARKER &&
         (IsInsideSite(section, reloc.offset) || IsInsideSite(section, reloc.offset + 1));
}

ATPOS_HELPER void PinSitesWithForeignRelocs(const InputSection *section) {
  // Each site has one of its own, so counting nearly always settles it.
  uint32_t count = 0;
  for (uint32_t number = 0; number < section->reloc_count; number++)
    count += IsOnSite(section, RelocAt(section, number));
  if (count == section->relaxation->sites.count)
    return;
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    Site *site = IsOnSite(section, reloc) ? SiteAt(section->relaxation, reloc.offset) : NULL;
    if (site && site->reloc != number)
      PinSite(site);
  }
}

// IsBinaryDataRange turned around: each symbol and relocation looks whether it lies in a site.
INNER_LOOP static void PinSitesThatAreNotPlain(void *context, uint32_t object_number) {
  const Link *link = context;
  const Object *object = link->objects.items[object_number];
  for (uint32_t number = 1; number < object->symbol_count; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    const InputSection *section = SectionOfSymbol(object, number, symbol);
    if (section && IsInsideSite(section, symbol.value))
      PinSite(SiteAt(section->relaxation, symbol.value));
  }
  FOR_EACH (section, object->sections)
    if (section->relaxation)
      PinSitesWithForeignRelocs(section);
}

ATPOS_HELPER uint32_t CountSites(const Segments *segments) {
  uint32_t count = 0;
  FOR_EACH (segment, *segments)
    count += (*segment)->relaxation ? (*segment)->relaxation->sites.count : 0;
  return count;
}

// Appends the output section's sites to `all`, and returns those. Each goes into the index at its
// instruction's start, which no cut of its own moves.
static PendingList InsertSites(Index *index, const OutputSection *output, PendingList *all) {
  uint32_t first = all->count;
  FOR_EACH (member, output->members) {
    if (!(*member)->relaxation)
      continue;
    FOR_EACH (site, (*member)->relaxation->sites) {
      if (!CanShrink(site))
        continue;
      RelocId id = all->count++;
      InsertReloc(index, id, (Location){(*member)->id, site->offset},
                  (Location){site->target->id, site->target_offset});
      all->items[id] = (Pending){.site = site, .id = id};
    }
  }
  return (PendingList){all->items + first, all->count - first};
}

// Were there nothing but sites in between, the distance could shrink as much as a site can.
ATPOS_HELPER bool CouldEverFit(const Target *target, Form form, int64_t distance) {
  const FormShape *forms = target->forms;
  int64_t longest = forms[form].reach.highest + forms[FORM_LONG].size;
  return llabs(distance) * forms[FORM_SHORT].size <= longest * forms[FORM_LONG].size;
}

ATPOS_HELPER void Measure(const Target *target, Index *index, Pending *pending,
                          uint32_t bytes_cut) {
  Site *site = pending->site;
  Position start = GetRelocPosition(index, pending->id);
  int64_t distance = (int64_t)GetTargetPosition(index, pending->id) - start;
  Form form = SmallestFormThatFits(target, site, distance);
  pending->cut = CutForShrinking(target, start, site->form, form);
  pending->wake_at = NEVER;
  if (form < site->smallest_form && CouldEverFit(target, form + 1, distance))
    pending->wake_at = bytes_cut + (uint32_t)Shortfall(target, site, form + 1, distance);
  site->form = (uint8_t)form;
}

// Returns how many bytes it cut, and leaves in the list what may yet shrink.
ATPOS_NAMED static uint32_t RunRound(const Link *link, Index *index, SectionId section,
                                     PendingList *list, uint32_t bytes_cut) {
  uint64_t seed = link->options.visit_seed;
  Order order = seed ? Shuffled(list->count, seed) : Forwards(list->count);
  for (uint32_t done = 0; done < list->count; done++) {
    Pending *pending = &list->items[TakeNext(&order)];
    if (pending->wake_at <= bytes_cut)
      Measure(link->target, index, pending, bytes_cut);
  }

  uint32_t cut_now = 0;
  Pending *end = list->items + list->count;
  Pending *kept = end;
  for (uint32_t at = list->count; at-- > 0;) {
    Pending pending = list->items[at];
    if (pending.cut.from < pending.cut.to)
      CutRange(index, section, pending.cut.from, pending.cut.to);
    cut_now += pending.cut.to - pending.cut.from;
    if (pending.wake_at != NEVER)
      *--kept = (Pending){.site = pending.site, .id = pending.id, .wake_at = pending.wake_at};
  }
  *list = (PendingList){kept, (uint32_t)(end - kept)};
  return cut_now;
}

static void RelaxOutputSection(Link *link, Index *index, const OutputSection *output,
                               PendingList list) {
  SectionId first = output->members.items[0]->id;
  SectionId last = first + output->members.count - 1;
  for (SectionId front = last; front-- > first;)
    JoinSections(index, front, last);

  for (uint32_t bytes_cut = 0; list.count > 0;) {
    link->relax_rounds++;
    uint32_t cut_now = RunRound(link, index, last, &list, bytes_cut);
    if (cut_now == 0)
      break;
    bytes_cut += cut_now;
  }
}

void RelaxPendingSites(Link *link) {
  ParallelFor(link->objects.count, PinSitesThatAreNotPlain, link);

  Segments segments = NumberSegments(link, SHF_EXECINSTR);
  uint32_t site_count = CountSites(&segments);
  Index *index = IndexSegments(&segments, 0, site_count);
  PendingList all = {ARENA_ARRAY(Pending, site_count), 0};
  PendingList *lists = ARENA_ARRAY(PendingList, link->outputs.count);
  for (uint32_t at = 0; at < link->outputs.count; at++)
    lists[at] = InsertSites(index, link->outputs.items[at], &all);
  for (uint32_t at = 0; at < link->outputs.count; at++)
    if (lists[at].count > 0)
      RelaxOutputSection(link, index, link->outputs.items[at], lists[at]);
}
