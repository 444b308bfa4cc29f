// Words for the places and symbols in messages.
#include "linker/input/referent.h"

#include <inttypes.h>

static const char *FunctionAround(const InputSection *section, uint64_t offset) {
  const Object *object = section->object;
  for (uint32_t number = 1; number < object->symbol_count; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    if (ELF64_ST_TYPE(symbol.info) == STT_FUNC && offset - symbol.value < symbol.size &&
        SectionOfSymbol(object, number, symbol) == section)
      return NameOfSymbol(object, symbol);
  }
  return NULL;
}

const char *DescribePlace(const InputSection *section, uint64_t offset) {
  const char *function = FunctionAround(section, offset);
  return Format("%s:(%s+0x%" PRIx64 ")%s%s", section->object->name, section->name, offset,
                function ? " in " : "", function ? function : "");
}

const char *DescribeSymbol(const Object *object, uint32_t number) {
  ElfSymbol symbol = SymbolAt(object, number);
  const InputSection *section = SectionOfSymbol(object, number, symbol);
  return section && ELF64_ST_TYPE(symbol.info) == STT_SECTION ? section->name
                                                              : NameOfSymbol(object, symbol);
}

void FailOnReloc(const InputSection *section, Reloc reloc) {
  const Architecture *arch = section->object->arch;
  const char *place = DescribePlace(section, reloc.offset);
  if (reloc.type >= arch->reloc_type_count || !arch->reloc_types[reloc.type].name)
    Fail("%s: unknown relocation type %u for %s", place, reloc.type, arch->name);
  const RelocType *type = &arch->reloc_types[reloc.type];
  if (type->formula == FORMULA_UNSUPPORTED)
    Fail("%s: the relocation %s is not supported", place, type->name);
  if (reloc.symbol >= section->object->symbol_count)
    Fail("%s: damaged object: %s refers to symbol %u, which does not exist", place, type->name,
         reloc.symbol);
  Fail("%s: damaged object: %s lies outside the section's contents", place, type->name);
}
