// What a relocation is, and what it refers to. These run for every relocation, so they are inline.
#ifndef LINKER_INPUT_REFERENT_H
#define LINKER_INPUT_REFERENT_H

#include "linker/input/stubs.h"

// A place that follows cuts, and a constant that is added to its address.
typedef struct {
  InputSection *section; // NULL if `offset` is an address
  uint64_t offset;
  int64_t addend;
  Global *global; // NULL for a local symbol
  uint8_t kind;   // the symbol's type, such as STT_FUNC
} Referent;

// For messages: "main.o:(.text+0x1c) in main", and the name of a relocation's symbol.
const char *DescribePlace(const InputSection *section, uint64_t offset);
const char *DescribeSymbol(const Object *object, uint32_t number);

// Says why CheckedTypeOf refused the relocation.
noreturn void FailOnReloc(const InputSection *section, Reloc reloc);

// After this, the type is known, the symbol exists, and the field lies inside the section.
ATPOS_HELPER const RelocType *CheckedTypeOf(const InputSection *section, Reloc reloc) {
  const Object *object = section->object;
  if (reloc.type >= object->arch->reloc_type_count)
    FailOnReloc(section, reloc);
  const RelocType *type = &object->arch->reloc_types[reloc.type];
  if (type->formula == FORMULA_UNSUPPORTED || reloc.symbol >= object->symbol_count ||
      !section->bytes || !IsInside(reloc.offset, type->size, section->size))
    FailOnReloc(section, reloc);
  return type;
}

ATPOS_HELPER Global *GlobalOfSymbol(const SymbolTable *table, const Object *object,
                                    uint32_t number) {
  if (number < object->first_global)
    return NULL;
  return &table->globals.items[object->globals[number - object->first_global]];
}

// On m68k, the assembler turns a local label into its section plus an addend, so the addend is the
// label's place. A byte branch counts from one byte behind its field, and its addend is one less
// than the label to make up for it: that is a constant, and no part of the place.
ATPOS_HELPER Referent AnchorAddend(Referent referent, const RelocType *type) {
  int64_t bias = type->formula == FORMULA_RELATIVE && type->size == 1 ? -1 : 0;
  int64_t sum = (int64_t)referent.offset + referent.addend;
  int64_t anchor = sum - bias < 0 ? 0 : sum - bias;
  if (anchor > (int64_t)referent.section->size)
    anchor = (int64_t)referent.section->size;
  return (Referent){referent.section, (uint64_t)anchor, sum - anchor, NULL, referent.kind};
}

// Where the relocation's symbol is defined. The relocation has passed CheckedTypeOf.
ATPOS_HELPER Referent FindDefinition(const SymbolTable *table, const Object *object, Reloc reloc) {
  Global *global = GlobalOfSymbol(table, object, reloc.symbol);
  if (global)
    return (Referent){global->section, global->value, reloc.addend, global,
                      ELF64_ST_TYPE(global->info)};
  ElfSymbol symbol = SymbolAt(object, reloc.symbol);
  Referent referent = {SectionOfSymbol(object, reloc.symbol, symbol), symbol.value, reloc.addend,
                       NULL, ELF64_ST_TYPE(symbol.info)};
  if (object->arch->addends_follow_cuts && referent.section &&
      referent.section->fate == SECTION_KEPT && referent.kind == STT_SECTION)
    return AnchorAddend(referent, &object->arch->reloc_types[reloc.type]);
  return referent;
}

// What the running program means by the symbol: its definition, or an indirect function's stub.
ATPOS_HELPER Referent ResolveReloc(const SymbolTable *table, const Object *object, Reloc reloc) {
  Referent referent = FindDefinition(table, object, reloc);
  if (referent.kind != STT_GNU_IFUNC)
    return referent;
  const Stub *stub = FindStub(table, (Place){referent.section, referent.offset});
  return stub ? (Referent){stub->code.section, stub->code.offset, reloc.addend, NULL, STT_FUNC}
              : referent;
}

// Once the layout is known.
ATPOS_HELPER uint64_t AddressOf(Referent referent) {
  uint64_t address =
      referent.global ? referent.global->address : FinalAddress(referent.section, referent.offset);
  return address + (uint64_t)referent.addend;
}

#endif
