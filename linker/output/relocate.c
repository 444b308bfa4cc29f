// A relocation is a blank that the compiler left in a section, with instructions for filling it in:
// "the distance from here to puts", say. The architecture's table says how each type computes its
// value and how it stores it, so one loop serves both architectures. A relocation whose byte was
// cut is skipped: its instruction was encoded afresh, or its unwind record is gone.
#include "linker/output/relocate.h"

#include "linker/arrange/got.h"
#include "linker/output/dropped.h"
#include "linker/output/thread_data.h"
#include "linker/relax/sites.h"
#include "linker/support/leb128.h"
#include <inttypes.h>
#include <stdlib.h>

// A low half nearly always follows its high half closely.
enum { NEARBY_HIGH_HALVES = 8 };

typedef struct {
  uint64_t offset;
  uint64_t value;
} HighHalf;

typedef struct {
  const Link *link;
  const InputSection *section;
  uint8_t *copy;
  bool is_loaded;
  Sites sites; // those that are still to come
  VECTOR(HighHalf) high_halves;
  VECTOR(Reloc) distant_low_halves;
} Relocator;

ATPOS_HELPER bool IsInRange(const RelocType *type, int64_t value) {
  return value >= type->range.lowest && value <= type->range.highest;
}

static noreturn void FailOutOfRange(const InputSection *section, Reloc reloc, const RelocType *type,
                                    int64_t value) {
  const char *place = DescribePlace(section, reloc.offset);
  const char *symbol = DescribeSymbol(section->object, reloc.symbol);
  if (IsInRange(type, value))
    Fail("%s: %s against '%s' needs an even distance, not %" PRId64, place, type->name, symbol,
         value);
  Fail("%s: %s against '%s' is out of range: %" PRId64 " is not in [%" PRId64 ", %" PRId64 "]",
       place, type->name, symbol, value, type->range.lowest, type->range.highest);
}

ATPOS_HELPER bool FieldFits(const Relocator *relocator, const RelocType *type, uint64_t offset) {
  return offset + type->size <= relocator->section->final_size;
}

// `offset` is where the field is in the copy.
ATPOS_HELPER void Store(const Relocator *relocator, Reloc reloc, const RelocType *type,
                        uint64_t offset, uint64_t value) {
  int64_t number = relocator->link->arch->is_64_bit ? (int64_t)value : (int32_t)value;
  if (!IsInRange(type, number) || (number & type->range.even))
    FailOutOfRange(relocator->section, reloc, type, number);
  if (!FieldFits(relocator, type, offset))
    FailOnReloc(relocator->section, reloc);
  type->write(relocator->copy + offset, value);
}

ATPOS_HELPER uint64_t OffsetInGot(const Relocator *relocator, Reloc reloc, const RelocType *type,
                                  Referent referent) {
  const Link *link = relocator->link;
  if (link->arch->got_symbol_needs_no_slot && referent.global &&
      referent.global == link->got_symbol)
    return (uint64_t)reloc.addend;
  // The source meant the symbol plus the addend, but would get what lies behind the symbol's slot.
  if (type->is_paired_high && reloc.addend != 0)
    Fail("%s: %s against '%s' cannot have an addend; add it with an instruction",
         DescribePlace(relocator->section, reloc.offset), type->name,
         DescribeSymbol(relocator->section->object, reloc.symbol));
  uint32_t slot = FindGotSlot(link, relocator->section->object,
                              (SlotRequest){reloc.symbol, .kind = type->slot});
  if (slot == NO_SLOT)
    Fail("%s: %s is not supported in a section that is not loaded",
         DescribePlace(relocator->section, reloc.offset), type->name);
  return slot + (uint64_t)reloc.addend;
}

ATPOS_HELPER uint64_t ComputeValue(const Relocator *relocator, Reloc reloc, const RelocType *type,
                                   Referent referent, uint64_t place) {
  const Link *link = relocator->link;
  switch (type->formula) {
  case FORMULA_RELATIVE:
    return AddressOf(referent) - place;
  case FORMULA_GOT_SLOT:
    return link->got->address + OffsetInGot(relocator, reloc, type, referent) - place;
  case FORMULA_GOT_OFFSET:
    return OffsetInGot(relocator, reloc, type, referent);
  case FORMULA_THREAD:
    return ThreadOffset(link, AddressOf(referent));
  case FORMULA_MODULE:
    return ModuleOffset(link, AddressOf(referent));
  default:
    return AddressOf(referent);
  }
}

// Debug information describes an indirect function's resolver, and not its stub.
ATPOS_HELPER Referent ReferentOf(const Relocator *relocator, Reloc reloc) {
  const SymbolTable *symbols = &relocator->link->symbols;
  const Object *object = relocator->section->object;
  return relocator->is_loaded ? ResolveReloc(symbols, object, reloc)
                              : FindDefinition(symbols, object, reloc);
}

// A site knows where its target is, which saves looking up its symbol.
ATPOS_HELPER Referent NextReferent(Relocator *relocator, uint32_t number, Reloc reloc) {
  Sites *sites = &relocator->sites;
  while (sites->count > 0 && sites->items->reloc < number)
    *sites = (Sites){sites->items + 1, sites->count - 1};
  if (sites->count > 0 && sites->items->reloc == number)
    return (Referent){.offset = sites->items->target_address};
  return ReferentOf(relocator, reloc);
}

// Whether the program has the target, or else something that `referent` is then changed to.
ATPOS_HELPER bool FindInProgram(const InputSection *section, Referent *referent) {
  if (!IsDropped(*referent))
    return true;
  InputSection *stand_in = FindStandIn(section, referent->section);
  referent->section = stand_in ?: referent->section;
  return stand_in;
}

ATPOS_HELPER uint64_t AddressOrNothing(const Relocator *relocator, Reloc reloc) {
  Referent referent = ReferentOf(relocator, reloc);
  return FindInProgram(relocator->section, &referent)
             ? AddressOf(referent)
             : ValueForNothing(relocator->section, reloc, referent.section);
}

ATPOS_HELPER uint64_t ValueOf(const Relocator *relocator, Reloc reloc, const RelocType *type,
                              Referent referent, uint64_t offset) {
  const InputSection *section = relocator->section;
  if (!FindInProgram(section, &referent))
    return ValueForNothing(section, reloc, referent.section);
  if (relocator->is_loaded && MayMixUpThreadData(type, referent))
    CheckThreadLocality(section, reloc, referent.section, referent.global);
  return ComputeValue(relocator, reloc, type, referent, section->address + offset);
}

// Whether the relocation `number` exists, and is this term of an LEB128 number at `offset`.
ATPOS_HELPER bool IsLebTerm(const InputSection *section, uint32_t number, uint64_t offset,
                            Term term) {
  if (number >= section->reloc_count || RelocAt(section, number).offset != offset)
    return false;
  const RelocType *type = CheckedTypeOf(section, RelocAt(section, number));
  return type->size == 0 && type->term == term;
}

// The number keeps the length that the assembler gave it, which is enough for a difference but not
// for an address. So the first term does the work of both.
ATPOS_HELPER void ApplyLebTerm(const Relocator *relocator, uint32_t number, Reloc reloc,
                               const RelocType *type) {
  const InputSection *section = relocator->section;
  if (type->term == TERM_SUBTRACTED) {
    if (!IsLebTerm(section, number - 1, reloc.offset, TERM_FIRST))
      Fail("%s: damaged object: %s has nothing to subtract from",
           DescribePlace(section, reloc.offset), type->name);
    return;
  }
  uint64_t offset = FinalOffset(section, reloc.offset);
  uint64_t value = AddressOrNothing(relocator, reloc);
  if (IsLebTerm(section, number + 1, reloc.offset, TERM_SUBTRACTED))
    value -= AddressOrNothing(relocator, RelocAt(section, number + 1));
  size_t length = MeasureLeb(relocator->copy + offset, section->final_size - offset);
  if (length == 0)
    FailOnReloc(section, reloc);
  if (LebLengthFor(value) > length)
    Fail("%s: %s against '%s' is out of range: %" PRIu64 " does not fit into %zu bits",
         DescribePlace(section, reloc.offset), type->name,
         DescribeSymbol(section->object, reloc.symbol), value, length * LEB_BITS);
  WriteLeb(relocator->copy + offset, length, value);
}

// A term is an address and may wrap around in its field, so there is no range to check. Nearly all
// relocations of debug information are terms.
ATPOS_HELPER void ApplyTerm(const Relocator *relocator, uint32_t number, Reloc reloc,
                            const RelocType *type) {
  if (!type->write) {
    ApplyLebTerm(relocator, number, reloc, type);
    return;
  }
  uint64_t offset = FinalOffset(relocator->section, reloc.offset);
  if (!FieldFits(relocator, type, offset))
    FailOnReloc(relocator->section, reloc);
  type->write(relocator->copy + offset, AddressOrNothing(relocator, reloc));
}

// Where a low half says that its high half is, and what it adds to that one's value.
ATPOS_HELPER HighHalf WantedHighHalf(const InputSection *section, Reloc reloc) {
  ElfSymbol label = SymbolAt(section->object, reloc.symbol);
  if (SectionOfSymbol(section->object, reloc.symbol, label) != section)
    Fail("%s: the high half of this pair is in another section, which is not supported",
         DescribePlace(section, reloc.offset));
  if (ELF64_ST_TYPE(label.info) == STT_SECTION)
    return (HighHalf){label.value + (uint64_t)reloc.addend, 0};
  return (HighHalf){label.value, (uint64_t)reloc.addend};
}

ATPOS_HELPER void StoreLowHalf(const Relocator *relocator, Reloc reloc, uint64_t high_value,
                               uint64_t addend) {
  enum { HALF_PAGE = 0x800, LOW_BITS = 12 };
  if ((high_value + HALF_PAGE) >> LOW_BITS != (high_value + addend + HALF_PAGE) >> LOW_BITS)
    Fail("%s: the addend of this low half is out of range: it would change the high half",
         DescribePlace(relocator->section, reloc.offset));
  Store(relocator, reloc, &relocator->link->arch->reloc_types[reloc.type],
        FinalOffset(relocator->section, reloc.offset), high_value + addend);
}

ATPOS_HELPER void ApplyLowHalf(Relocator *relocator, Reloc reloc) {
  HighHalf wanted = WantedHighHalf(relocator->section, reloc);
  uint32_t count = relocator->high_halves.count;
  for (uint32_t back = 1; back <= count && back <= NEARBY_HIGH_HALVES; back++) {
    const HighHalf *high = &relocator->high_halves.items[count - back];
    if (high->offset == wanted.offset) {
      StoreLowHalf(relocator, reloc, high->value, wanted.value);
      return;
    }
  }
  PUSH(relocator->distant_low_halves, reloc);
}

ATPOS_HELPER int CompareHighHalves(const void *left, const void *right) {
  return Compare(((const HighHalf *)left)->offset, ((const HighHalf *)right)->offset);
}

ATPOS_HELPER void ApplyDistantLowHalves(Relocator *relocator) {
  HighHalf *highs = relocator->high_halves.items;
  uint32_t count = relocator->high_halves.count;
  for (uint32_t at = 1; at < count; at++)
    if (highs[at].offset < highs[at - 1].offset)
      qsort(highs, count, sizeof *highs, CompareHighHalves);
  FOR_EACH (reloc, relocator->distant_low_halves) {
    HighHalf wanted = WantedHighHalf(relocator->section, *reloc);
    const HighHalf *high =
        highs ? bsearch(&wanted, highs, count, sizeof *highs, CompareHighHalves) : NULL;
    if (!high)
      Fail("%s: damaged object: this low half of a pair has no high half",
           DescribePlace(relocator->section, reloc->offset));
    StoreLowHalf(relocator, *reloc, high->value, wanted.value);
  }
}

ATPOS_HELPER void ApplyReloc(Relocator *relocator, uint32_t number) {
  const InputSection *section = relocator->section;
  Reloc reloc = RelocAt(section, number);
  // The scan has checked those of loaded sections.
  const RelocType *type = relocator->is_loaded ? &relocator->link->arch->reloc_types[reloc.type]
                                               : CheckedTypeOf(section, reloc);
  if (type->formula == FORMULA_MARKER || type->formula == FORMULA_ALIGN ||
      (section->cuts && IsCut(section->cuts, reloc.offset)))
    return;
  if (type->term != TERM_ALONE) {
    ApplyTerm(relocator, number, reloc, type);
    return;
  }
  if (type->formula == FORMULA_PAIRED_LOW) {
    ApplyLowHalf(relocator, reloc);
    return;
  }
  uint64_t offset = FinalOffset(section, reloc.offset);
  Referent referent = NextReferent(relocator, number, reloc);
  uint64_t value = ValueOf(relocator, reloc, type, referent, offset);
  // Firmware may lie too far from address 0 to reach an undefined weak symbol from the PC.
  if (!referent.section && type->make_absolute && !IsInRange(type, (int64_t)value) &&
      IsInRange(type, (int64_t)AddressOf(referent)) && FieldFits(relocator, type, offset)) {
    type->make_absolute(relocator->copy + offset);
    value = AddressOf(referent);
  }
  if (type->is_paired_high)
    PUSH(relocator->high_halves, (HighHalf){reloc.offset, value});
  Store(relocator, reloc, type, offset, value);
}

INNER_LOOP void ApplyRelocs(const Link *link, const InputSection *section, uint8_t *copy) {
  Relocator relocator = {
      .link = link, .section = section, .copy = copy, .is_loaded = IsLoaded(section)};
  if (HasSites(section))
    relocator.sites = section->relaxation->sites;
  for (uint32_t number = 0; number < section->reloc_count; number++)
    ApplyReloc(&relocator, number);
  if (relocator.distant_low_halves.count > 0)
    ApplyDistantLowHalves(&relocator);
  free(relocator.high_halves.items);
  free(relocator.distant_low_halves.items);
}
