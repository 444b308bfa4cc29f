// This is where the 454 seconds went. For every relocation that points into its own section, the
// sweep first asks the index whether the instruction's bytes are free of other symbols and
// relocations, and only then whether the instruction could shrink at all. Each question is one
// FindSymbolAtPos and one FindRelocAtPos, and each sweep asks them all again.
#include "linker/relax/fix_code.h"

#include "linker/relax/order.h"
#include "linker/relax/rule.h"
#include "linker/target/m68k.h"

typedef struct {
  Sweep *sweep;
  Section *section;
  const Section *next;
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
  const Section *last = visit->next ? visit->next : visit->section;
  return visit->section->first <= segment && segment <= last->id;
}

ATPOS_HELPER int64_t DistanceToTarget(const Visit *visit, RelocId id, Position start) {
  const Sweep *sweep = visit->sweep;
  int64_t target = GetTargetPosition(sweep->index, id);
  if (visit->next && sweep->relocs.items[id].target > visit->section->id)
    target += visit->section->size + GapInFront(&sweep->segments, visit->next->first);
  return target - start;
}

// The instruction [start, end) holds the relocation `id`.
ATPOS_HELPER void FixInstruction(const Visit *visit, RelocId id, Position start, Position end) {
  Sweep *sweep = visit->sweep;
  Site *site = sweep->relocs.items[id].site;
  if (!IsMerged(visit, sweep->relocs.items[id].target) ||
      !IsBinaryDataRange(visit, start, end, id) || !site || !CanShrink(site))
    return;
  const Target *target = sweep->link->target;
  Form form = SmallestFormThatFits(target, site, DistanceToTarget(visit, id, start));
  if (form == site->form)
    return;
  Cut cut = CutForShrinking(target, start, site->form, form);
  CutRange(sweep->index, visit->section->id, cut.from, cut.to);
  visit->section->size -= cut.to - cut.from;
  site->form = (uint8_t)form;
  sweep->changed = true;
}

// The field ends the instruction. It lies behind the opcode word or, as a byte, inside it.
ATPOS_NAMED static void M68kFixReloc(const Visit *visit, RelocId id, Position position) {
  const RelocRecord *reloc = &visit->sweep->relocs.items[id];
  uint32_t field_size = reloc->field_size;
  if (reloc->site)
    field_size = m68k_target.forms[reloc->site->form].size -
                 (uint32_t)m68k_target.forms[reloc->site->form].field;
  Position opcode_size = field_size == 1 ? 1 : M68K_OPCODE_SIZE;
  if (position >= opcode_size)
    FixInstruction(visit, id, position - opcode_size, position + field_size);
}

// Here the relocation's type says what the instruction is, and only a call's field is this long.
ATPOS_NAMED static void RiscvFixReloc(const Visit *visit, RelocId id, Position position) {
  const RelocRecord *reloc = &visit->sweep->relocs.items[id];
  const FormShape *forms = riscv64_target.forms;
  if (reloc->field_size == forms[FORM_LONG].size)
    FixInstruction(visit, id, position,
                   position + forms[reloc->site ? reloc->site->form : FORM_LONG].size);
}

ATPOS_HELPER Order OrderOfVisits(const Sweep *sweep, uint32_t count) {
  uint64_t seed = sweep->link->options.visit_seed;
  if (seed)
    return Shuffled(count, seed + sweep->link->relax_rounds);
  return sweep->backwards ? Backwards(count) : Forwards(count);
}

ATPOS_NAMED void FixCodePreMerge(Sweep *sweep, Section *section, const Section *next) {
  const Visit visit = {sweep, section, next};
  RelocId first = sweep->first_reloc[section->first];
  Order order = OrderOfVisits(sweep, sweep->first_reloc[section->id + 1] - first);
  for (uint32_t done = 0; done < order.count; done++) {
    RelocId id = first + TakeNext(&order);
    Position position = GetRelocPosition(sweep->index, id);
    if (!IsCodeRange(&visit, position, position + 1))
      continue;
    if (sweep->link->target == &m68k_target)
      M68kFixReloc(&visit, id, position);
    else
      RiscvFixReloc(&visit, id, position);
  }
}

ATPOS_NAMED void FixCode(Sweep *sweep, Section *section) {
  if (!(sweep->segments.items[section->id]->output->flags & SHF_EXECINSTR))
    return;
  FixCodePreMerge(sweep, section, NULL);
  sweep->link->relax_rounds++;
}
