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

// Nearly all of riscv64's symbols are .L labels, which exist only for relocations to name.
ATPOS_HELPER bool HasOwnName(const Object *object, ElfSymbol symbol) {
  const char *name = NameOfSymbol(object, symbol);
  return name[0] != '\0' && !(name[0] == '.' && name[1] == 'L') &&
         ELF64_ST_TYPE(symbol.info) != STT_SECTION;
}

// The symbols are the largest table of many an object, so one walk does two jobs. It lists the
// named locals, and returns whether any symbol is an indirect function. Few objects have one, and
// the others need not look up the symbol of each relocation.
ATPOS_HELPER bool ScanSymbols(const Link *link, Object *object) {
  bool has_indirect = false;
  for (uint32_t number = 1; number < object->first_global; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    has_indirect |= ELF64_ST_TYPE(symbol.info) == STT_GNU_IFUNC;
    if (HasOwnName(object, symbol))
      PUSH(object->named_locals, number);
  }
  if (link->symbols.has_indirect_functions)
    for (uint32_t number = object->first_global; number < object->symbol_count; number++)
      has_indirect |= IsIndirect(link, object, number);
  return has_indirect;
}

ATPOS_HELPER void RequestSlots(const InputSection *section) {
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    const RelocType *type = CheckedTypeOf(section, reloc);
    if (type->slot == SLOT_NONE)
      continue;
    bool is_short = type->formula == FORMULA_GOT_OFFSET && type->size < sizeof(uint32_t);
    PUSH(section->object->slot_requests,
         (SlotRequest){reloc.symbol, type->slot, is_short ? type->size : 0});
  }
}

ATPOS_HELPER void RequestStubs(const Link *link, const InputSection *section) {
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    uint32_t symbol = RelocAt(section, number).symbol;
    if (IsIndirect(link, section->object, symbol))
      PUSH(section->object->stub_requests, symbol);
  }
}

typedef struct {
  const Link *link;
  Object *object;
  bool may_need_stubs;
} Scan;

// Job 0 has the symbols, and job 1 the relocations.
INNER_LOOP static void ScanTable(void *context, uint32_t job) {
  Scan *scan = context;
  if (job == 0) {
    scan->may_need_stubs = ScanSymbols(scan->link, scan->object);
    return;
  }
  FOR_EACH (section, scan->object->sections)
    if (IsLoaded(section))
      RequestSlots(section);
}

INNER_LOOP static void ScanObject(void *context, uint32_t number) {
  const Link *link = context;
  Scan scan = {link, link->objects.items[number], false};
  if (scan.object->symbol_count > ENTRIES_PER_RANGE) {
    ParallelFor(2, ScanTable, &scan);
  } else {
    ScanTable(&scan, 0);
    ScanTable(&scan, 1);
  }
  if (scan.may_need_stubs)
    FOR_EACH (section, scan.object->sections)
      if (IsLoaded(section))
        RequestStubs(link, section);
}

void ScanRelocs(Link *link) {
  CheckSymbols(link);
  ParallelFor(link->objects.count, ScanObject, link);
}
