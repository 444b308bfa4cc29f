#include "linker/arrange/scan.h"

#include "linker/input/referent.h"
#include "linker/support/parallel.h"

ATPOS_HELPER bool IsUnusable(const Global *global) {
  return global->claim == CLAIM_REFERENCE || ELF64_ST_TYPE(global->info) == STT_GNU_IFUNC;
}

ATPOS_HELPER bool NamesUnusableSymbol(const Link *link, const Object *object) {
  for (uint32_t number = object->first_global; number < object->symbol_count; number++)
    if (IsUnusable(GlobalOfSymbol(&link->symbols, object, number)))
      return true;
  return false;
}

// Each symbol is reported once, at its first use. One that no relocation uses is no error.
static void ReportUnusableSymbols(Link *link, const InputSection *section, bool *is_reported) {
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    CheckedTypeOf(section, reloc);
    const Global *global = GlobalOfSymbol(&link->symbols, section->object, reloc.symbol);
    if (!global || !IsUnusable(global) || is_reported[global - link->symbols.globals.items])
      continue;
    is_reported[global - link->symbols.globals.items] = true;
    const char *place = DescribePlace(section, reloc.offset);
    if (IsDefined(global))
      ReportError("%s: '%.*s' is an indirect function (ifunc), and those are not supported", place,
                  NAME_OF(global));
    else
      ReportError("%s: undefined symbol '%.*s'; no object defines it, and no archive that comes "
                  "later on the command line",
                  place, NAME_OF(global));
  }
}

// Nearly always there is no such symbol, and then no relocation has to be looked at.
static void CheckSymbols(Link *link) {
  bool any = false;
  FOR_EACH (global, link->symbols.globals)
    any |= IsUnusable(global);
  if (!any)
    return;
  bool *is_reported = ARENA_ARRAY(bool, link->symbols.globals.count);
  FOR_EACH (object, link->objects)
    if (NamesUnusableSymbol(link, *object))
      FOR_EACH (section, (*object)->sections)
        if (section->output)
          ReportUnusableSymbols(link, section, is_reported);
  StopIfErrors();
}

ATPOS_HELPER void RequestSlots(const InputSection *section) {
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    const RelocType *type = CheckedTypeOf(section, reloc);
    if (type->slot != SLOT_NONE)
      PUSH(section->object->slot_requests, (SlotRequest){reloc.symbol, type->slot});
  }
}

UNTRACED static void ScanObject(void *context, uint32_t number) {
  const Link *link = context;
  Object *object = link->objects.items[number];
  FOR_EACH (section, object->sections)
    if (IsLoaded(section))
      RequestSlots(section);
}

void ScanRelocs(Link *link) {
  CheckSymbols(link);
  ParallelFor(link->objects.count, ScanObject, link);
}
