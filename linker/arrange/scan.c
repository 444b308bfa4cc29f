#include "linker/arrange/scan.h"

#include "linker/input/referent.h"
#include "linker/support/parallel.h"

ATPOS_HELPER bool IsMissing(const Global *global) {
  return global->claim == CLAIM_REFERENCE;
}

ATPOS_HELPER bool NamesMissingSymbol(const Link *link, const Object *object) {
  for (uint32_t number = object->first_global; number < object->symbol_count; number++)
    if (IsMissing(GlobalOfSymbol(&link->symbols, object, number)))
      return true;
  return false;
}

// Each symbol is reported once, at its first use. One that no relocation uses is no error.
static void ReportMissingSymbols(Link *link, const InputSection *section, bool *is_reported) {
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    CheckedTypeOf(section, reloc);
    const Global *global = GlobalOfSymbol(&link->symbols, section->object, reloc.symbol);
    if (!global || !IsMissing(global) || (section->cuts && IsCut(section->cuts, reloc.offset)) ||
        is_reported[global - link->symbols.globals.items])
      continue;
    is_reported[global - link->symbols.globals.items] = true;
    ReportError("%s: undefined symbol '%.*s'; no object defines it, and no archive that comes "
                "later on the command line",
                DescribePlace(section, reloc.offset), NAME_OF(global));
  }
}

// Nearly always there is no such symbol, and then no relocation has to be looked at. After
// --gc-sections the debug sections do not count, since they still tell of what was dropped.
static void CheckSymbols(Link *link) {
  bool any = false;
  FOR_EACH (global, link->symbols.globals)
    any |= IsMissing(global);
  if (!any)
    return;
  bool *is_reported = ARENA_ARRAY(bool, link->symbols.globals.count);
  FOR_EACH (object, link->objects)
    if (NamesMissingSymbol(link, *object))
      FOR_EACH (section, (*object)->sections)
        if (link->options.gc_sections ? IsLoaded(section) : section->output != NULL)
          ReportMissingSymbols(link, section, is_reported);
  StopIfErrors();
}

ATPOS_HELPER bool IsIndirect(const Link *link, const Object *object, uint32_t number) {
  const Global *global = GlobalOfSymbol(&link->symbols, object, number);
  return ELF64_ST_TYPE(global ? global->info : SymbolAt(object, number).info) == STT_GNU_IFUNC;
}

// Few objects do, and the others need not look up the symbol of each relocation.
ATPOS_HELPER bool NamesIndirectFunction(const Link *link, const Object *object) {
  uint32_t end = link->symbols.has_indirect_functions ? object->symbol_count : object->first_global;
  for (uint32_t number = 1; number < end; number++)
    if (IsIndirect(link, object, number))
      return true;
  return false;
}

ATPOS_HELPER void ScanSection(const Link *link, const InputSection *section, bool may_need_stubs) {
  Object *object = section->object;
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    const RelocType *type = CheckedTypeOf(section, reloc);
    if (type->slot != SLOT_NONE)
      PUSH(object->slot_requests, (SlotRequest){reloc.symbol, type->slot});
    if (may_need_stubs && IsIndirect(link, object, reloc.symbol))
      PUSH(object->stub_requests, reloc.symbol);
  }
}

INNER_LOOP static void ScanObject(void *context, uint32_t number) {
  const Link *link = context;
  const Object *object = link->objects.items[number];
  bool may_need_stubs = NamesIndirectFunction(link, object);
  FOR_EACH (section, object->sections)
    if (IsLoaded(section))
      ScanSection(link, section, may_need_stubs);
}

void ScanRelocs(Link *link) {
  CheckSymbols(link);
  ParallelFor(link->objects.count, ScanObject, link);
}
