#include "linker/output/place_symbols.h"

#include "linker/arrange/sections.h"
#include "linker/support/parallel.h"

enum { GLOBALS_PER_JOB = 1 << 13 };

// The end of the last section of this rank or a lower one.
ATPOS_HELPER uint64_t EndOfRank(const Link *link, Rank rank) {
  uint64_t address = link->image_address;
  FOR_EACH (output, link->outputs)
    if ((*output)->rank <= rank)
      address = (*output)->address + (*output)->size;
  return address;
}

ATPOS_HELPER uint64_t AddressOfAnchor(const Link *link, const LayoutSymbol *definition) {
  const OutputSection *output =
      definition->section ? FindOutputSection(link, definition->section) : NULL;
  switch (definition->anchor) {
  case START_OF_SECTION:
    return output ? output->address : link->image_address;
  case END_OF_SECTION:
    return output ? output->address + output->size : link->image_address;
  case END_OF_CODE:
    return EndOfRank(link, RANK_OTHER_CODE);
  case START_OF_SMALL_DATA:
    return EndOfRank(link, RANK_DATA);
  case START_OF_ZEROS:
    return EndOfRank(link, RANK_SMALL_DATA);
  case END_OF_ZEROS:
    // Start-up code may clear the zeros a word at a time, until it meets this address.
    return AlignUp(EndOfRank(link, RANK_ZEROS), WordSize(link));
  default:
    return link->image_address;
  }
}

UNTRACED static void PlaceGlobals(void *context, uint32_t job) {
  const SymbolTable *symbols = context;
  for (NameId id = job * GLOBALS_PER_JOB;
       id < (job + 1) * GLOBALS_PER_JOB && id < symbols->globals.count; id++) {
    Global *global = &symbols->globals.items[id];
    global->address = FinalAddress(global->section, global->value);
    global->is_dropped = global->section && !global->section->output;
  }
}

void PlaceSymbols(Link *link) {
  FOR_EACH (symbol, link->linker_symbols) {
    const Global *base = symbol->base;
    uint64_t start = base ? FinalAddress(base->section, base->value)
                          : AddressOfAnchor(link, &symbol->definition);
    symbol->global->value = start + symbol->definition.offset;
  }
  ParallelFor(link->symbols.globals.count / GLOBALS_PER_JOB + 1, PlaceGlobals, &link->symbols);
}
