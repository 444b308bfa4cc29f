// The symbols and sections of a very large object are not in the cache, and a walk that meets them
// in no order would wait for each in turn. So it asks the processor for them ahead of their use.
// These are hints, which change no result.
#ifndef LINKER_INPUT_PREFETCH_H
#define LINKER_INPUT_PREFETCH_H

#include "linker/input/referent.h"

ATPOS_HELPER void Prefetch(const void *address) {
  __builtin_prefetch(address);
  __asm__ volatile(""); // or gcc takes a caller for a function without effect, and drops it
}

// number < symbol_count.
ATPOS_HELPER void PrefetchSymbol(const SymbolTable *table, const Object *object, uint32_t number) {
  const Global *global = GlobalOfSymbol(table, object, number);
  if (global)
    Prefetch(&global->value);
  else if (object->arch->is_64_bit)
    Prefetch(FIELD(object->symbols + number * sizeof(Elf64_Sym), Elf64_Sym, st_value));
  else
    Prefetch(object->symbols + number * sizeof(Elf32_Sym));
}

// For a walk over the symbols that has come to `number`.
ATPOS_HELPER void PrefetchSectionAhead(const Object *object, uint32_t number) {
  enum { CACHED_SECTIONS = 1 << 11, STEPS_AHEAD = 16 };
  number += STEPS_AHEAD;
  if (object->sections.count <= CACHED_SECTIONS || number >= object->symbol_count)
    return;
  uint32_t section = SectionNumberOf(object, number, SymbolAt(object, number));
  if (section < object->header_count)
    Prefetch(&SectionAt(object, section)->size);
}

#endif
