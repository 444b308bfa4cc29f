// The target's table says how each type computes its value and how it stores it, so one loop serves
// both targets. A relocation whose byte was cut is skipped: its instruction was encoded afresh, or
// its unwind record is gone.
#include "linker/output/relocate.h"

#include "linker/arrange/got.h"
#include "linker/input/referent.h"
#include <inttypes.h>
#include <stdlib.h>

// A low half nearly always follows its high half closely.
enum { NEARBY_HIGH_HALVES = 8, LEB_MORE = 0x80 };

typedef struct {
  uint64_t offset;
  uint64_t value;
} HighHalf;

typedef struct {
  const Link *link;
  const InputSection *section;
  uint8_t *copy;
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
  uint64_t end = offset + type->size;
  if (type->size == 0)
    do
      end++;
    while (end <= relocator->section->final_size && (relocator->copy[end - 1] & LEB_MORE));
  return end <= relocator->section->final_size;
}

// `offset` is where the field is in the copy.
ATPOS_HELPER void Store(const Relocator *relocator, Reloc reloc, const RelocType *type,
                        uint64_t offset, uint64_t value) {
  int64_t number = relocator->link->target->is_64_bit ? (int64_t)value : (int32_t)value;
  if (!IsInRange(type, number) || (number & type->range.even))
    FailOutOfRange(relocator->section, reloc, type, number);
  if (!FieldFits(relocator, type, offset))
    FailOnReloc(relocator->section, reloc);
  type->write(relocator->copy + offset, value);
}

ATPOS_HELPER uint64_t OffsetInGot(const Relocator *relocator, Reloc reloc, const RelocType *type,
                                  Referent referent) {
  const Link *link = relocator->link;
  // This is how m68k code finds the table itself.
  if (link->target == &m68k_target && referent.global && referent.global == link->got_symbol)
    return (uint64_t)reloc.addend;
  uint32_t slot =
      FindGotSlot(link, relocator->section->object, (SlotRequest){reloc.symbol, type->slot});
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

// Tables may describe code that was discarded, and get a value that says so. Code may not use it.
UNTRACED static uint64_t ValueForDiscarded(const InputSection *section, Reloc reloc,
                                           Referent referent) {
  if (IsLoaded(section) && !StartsWith(section->name, ".gcc_except_table"))
    Fail("%s: refers to '%s' in %s, which is not part of the program",
         DescribePlace(section, reloc.offset), DescribeSymbol(section->object, reloc.symbol),
         referent.section->name);
  // In these two, a pair of zeros would end the list.
  return strcmp(section->name, ".debug_ranges") == 0 || strcmp(section->name, ".debug_loc") == 0;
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
  Store(relocator, reloc, &relocator->link->target->reloc_types[reloc.type],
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
  uint64_t offsets[] = {((const HighHalf *)left)->offset, ((const HighHalf *)right)->offset};
  return (offsets[0] > offsets[1]) - (offsets[0] < offsets[1]);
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

ATPOS_HELPER void ApplyReloc(Relocator *relocator, Reloc reloc) {
  const InputSection *section = relocator->section;
  const RelocType *type = CheckedTypeOf(section, reloc);
  if (!type->write || (section->cuts && IsCut(section->cuts, reloc.offset)))
    return;
  if (type->formula == FORMULA_PAIRED_LOW) {
    ApplyLowHalf(relocator, reloc);
    return;
  }
  uint64_t offset = FinalOffset(section, reloc.offset);
  Referent referent = ResolveReloc(&relocator->link->symbols, section->object, reloc);
  bool is_discarded = !referent.global && referent.section && !referent.section->output;
  uint64_t value = is_discarded
                       ? ValueForDiscarded(section, reloc, referent)
                       : ComputeValue(relocator, reloc, type, referent, section->address + offset);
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
  Relocator relocator = {.link = link, .section = section, .copy = copy};
  for (uint32_t number = 0; number < section->reloc_count; number++)
    ApplyReloc(&relocator, RelocAt(section, number));
  if (relocator.distant_low_halves.count > 0)
    ApplyDistantLowHalves(&relocator);
  free(relocator.high_halves.items);
  free(relocator.distant_low_halves.items);
}
