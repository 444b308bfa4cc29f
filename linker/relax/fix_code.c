// This is where the 454 seconds went. A sweep visits every relocation, and a visit goes like this:
//
//     FixCodePreMerge       where is the relocation now?          GetRelocPosition
//       IsCodeRange         is that in code?                      FindSegmentAtPos
//       M68kFixReloc        which bytes does its instruction have?
//         FixInstruction    is its target in this section?
//           IsBinaryDataRange   is a symbol among those bytes?    FindSymbolAtPos
//                               or another relocation?            FindRelocAtPos
//                           could the instruction shrink at all?
//                           is its target within reach?           GetTargetPosition
//                           then shrink it                        CutRange
//
// The order is that of 2008. The two searches come before the cheap question that would rule out
// most visits, and each sweep makes them again, although no cut can change their answers.
#include "linker/relax/fix_code.h"

#include "linker/relax/order.h"
#include "linker/relax/rule.h"

typedef struct {
  RelocVisit reloc; // what the architecture sees of it; comes first
  RelocId id;
  Sweep *sweep;
  MergedSection *section;
  const MergedSection *next;
} Visit;

ATPOS_NAMED static bool IsCodeRange(const Visit *visit, Position from, Position to) {
  SectionId segment = FindSegmentAtPos(visit->sweep->index, visit->section->id, from, to);
  return segment != NO_ID && IsCode(visit->sweep->segments.items[segment]);
}

// Whether the bytes are plain, apart from the relocation `own`. A label may mark their start.
ATPOS_NAMED static bool IsBinaryDataRange(const Visit *visit, Position from, Position to,
                                          RelocId own) {
  Index *index = visit->sweep->index;
  return FindSymbolAtPos(index, visit->section->id, from + 1, to) == NO_ID &&
         FindRelocAtPos(index, visit->section->id, from, to, own) == NO_ID;
}

ATPOS_HELPER bool IsMerged(const Visit *visit, SectionId segment) {
  const MergedSection *last = visit->next ? visit->next : visit->section;
  return visit->section->first <= segment && segment <= last->id;
}

ATPOS_HELPER int64_t DistanceToTarget(const Visit *visit, RelocId id, Position start) {
  const Sweep *sweep = visit->sweep;
  int64_t target = GetTargetPosition(sweep->index, id);
  if (visit->next && sweep->relocs.items[id].target > visit->section->id)
    target += visit->section->size + GapInFront(&sweep->segments, visit->next->first);
  return target - start;
}

// The instruction [start, end) holds the relocation that is being visited.
ATPOS_HELPER void FixInstruction(const RelocVisit *reloc, Position start, Position end) {
  const Visit *visit = (const Visit *)reloc;
  RelocId id = visit->id;
  Sweep *sweep = visit->sweep;
  Site *site = sweep->relocs.items[id].site;
  if (!IsMerged(visit, sweep->relocs.items[id].target) ||
      !IsBinaryDataRange(visit, start, end, id) || !site || !CanShrink(site))
    return;
  const Architecture *arch = sweep->link->arch;
  Form form = SmallestFormThatFits(arch, site, DistanceToTarget(visit, id, start));
  if (form == site->form)
    return;
  Cut cut = CutForShrinking(arch, start, site->form, form);
  CutRange(sweep->index, visit->section->id, cut.from, cut.to);
  visit->section->size -= cut.to - cut.from;
  site->form = (uint8_t)form;
  sweep->changed = true;
}

ATPOS_HELPER Order OrderOfVisits(const Sweep *sweep, uint32_t count) {
  uint64_t seed = sweep->link->options.visit_seed;
  if (seed)
    return Shuffled(count, seed + sweep->link->relax_rounds);
  return sweep->backwards ? Backwards(count) : Forwards(count);
}

ATPOS_NAMED void FixCodePreMerge(Sweep *sweep, MergedSection *section, const MergedSection *next) {
  const Architecture *arch = sweep->link->arch;
  Visit visit = {.sweep = sweep, .section = section, .next = next};
  RelocId first = sweep->first_reloc[section->first];
  Order order = OrderOfVisits(sweep, sweep->first_reloc[section->id + 1] - first);
  for (uint32_t done = 0; done < order.count; done++) {
    visit.id = first + TakeNext(&order);
    Position position = GetRelocPosition(sweep->index, visit.id);
    if (!IsCodeRange(&visit, position, position + 1))
      continue;
    const RelocRecord *reloc = &sweep->relocs.items[visit.id];
    const FormShape *shape = reloc->site ? &arch->forms[reloc->site->form] : NULL;
    visit.reloc = (RelocVisit){position, reloc->field_size, shape, FixInstruction};
    arch->fix_reloc(&visit.reloc);
  }
}

ATPOS_NAMED void FixCode(Sweep *sweep, MergedSection *section) {
  if (!(sweep->segments.items[section->id]->output->flags & SHF_EXECINSTR))
    return;
  FixCodePreMerge(sweep, section, NULL);
  sweep->link->relax_rounds++;
}
