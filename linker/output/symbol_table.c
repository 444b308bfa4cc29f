// The symbols are split into batches: each object's local ones, then runs of global ones. A first
// parallel step chooses and measures, a running sum gives each batch its place in the two tables,
// and a second parallel step writes.
#include "linker/output/symbol_table.h"

#include "linker/arrange/sections.h"
#include "linker/output/layout.h"
#include "linker/support/parallel.h"
#include "linker/target/emit.h"
#include <stdlib.h>

enum { GLOBALS_PER_BATCH = 1 << 12 };

typedef struct {
  VECTOR(uint32_t) chosen; // numbers in the object, or ids of globals
  uint64_t name_bytes;
  uint64_t first_entry;
  uint64_t first_name;
} Batch;

typedef struct {
  const Link *link;
  Batch *batches;
  uint8_t *entries;
  char *names;
} Tables;

// Most local symbols may be .L labels, which exist only for relocations to name.
ATPOS_HELPER void ChooseLocals(Batch *batch, const Object *object) {
  for (uint32_t number = 1; number < object->first_global; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    const char *name = NameOfSymbol(object, symbol);
    if (name[0] == '\0' || (name[0] == '.' && name[1] == 'L') ||
        ELF64_ST_TYPE(symbol.info) == STT_SECTION)
      continue;
    const InputSection *section = SectionOfSymbol(object, number, symbol);
    if (section ? !section->output : symbol.section_number != SHN_ABS)
      continue;
    PUSH(batch->chosen, number);
    batch->name_bytes += strlen(name) + 1;
  }
}

ATPOS_HELPER void ChooseGlobals(Batch *batch, const SymbolTable *symbols, NameId first) {
  for (NameId id = first; id < first + GLOBALS_PER_BATCH && id < symbols->globals.count; id++) {
    const Global *global = &symbols->globals.items[id];
    if (IsDefined(global) ? global->section && !global->section->output
                          : global->claim != CLAIM_WEAK_REFERENCE)
      continue;
    PUSH(batch->chosen, id);
    batch->name_bytes += global->length + 1;
  }
}

UNTRACED static void ChooseSymbols(void *context, uint32_t number) {
  const Tables *tables = context;
  const Link *link = tables->link;
  Batch batch = {0};
  if (number >= link->objects.count)
    ChooseGlobals(&batch, &link->symbols, (number - link->objects.count) * GLOBALS_PER_BATCH);
  else if (!link->options.discard_locals)
    ChooseLocals(&batch, link->objects.items[number]);
  tables->batches[number] = batch;
}

// From the input's terms to the output's. A size is the distance between two places, both of which
// follow the cuts.
ATPOS_HELPER ElfSymbol PlaceSymbol(const Link *link, ElfSymbol symbol,
                                   const InputSection *section) {
  if (!section)
    return symbol;
  uint64_t address = FinalAddress(section, symbol.value);
  symbol.size = FinalAddress(section, symbol.value + symbol.size) - address;
  symbol.value = address - (ELF64_ST_TYPE(symbol.info) == STT_TLS ? link->thread_data_address : 0);
  symbol.section_number = (uint16_t)section->output->number;
  return symbol;
}

ATPOS_HELPER void EmitSymbol(Emitter *out, ElfSymbol symbol) {
  Emit32(out, symbol.name);
  if (!out->is_64_bit) {
    EmitWord(out, symbol.value);
    EmitWord(out, symbol.size);
  }
  Emit8(out, symbol.info);
  Emit8(out, symbol.other);
  Emit16(out, symbol.section_number);
  if (out->is_64_bit) {
    EmitWord(out, symbol.value);
    EmitWord(out, symbol.size);
  }
}

ATPOS_HELPER ElfSymbol SymbolOfGlobal(const Global *global) {
  ElfSymbol symbol = {.value = global->value,
                      .size = global->size,
                      .section_number = IsDefined(global) ? SHN_ABS : SHN_UNDEF,
                      .info = global->info,
                      .other = global->other};
  // "Unique" is an instruction to a dynamic loader.
  if (ELF64_ST_BIND(symbol.info) == STB_GNU_UNIQUE)
    symbol.info = (uint8_t)ELF64_ST_INFO(STB_GLOBAL, ELF64_ST_TYPE(symbol.info));
  return symbol;
}

UNTRACED static void WriteSymbols(void *context, uint32_t number) {
  const Tables *tables = context;
  const Link *link = tables->link;
  const Batch *batch = &tables->batches[number];
  Emitter out = EmitTo(link->target, tables->entries + batch->first_entry * SIZE_OF(link, Sym));
  char *name = tables->names + batch->first_name;
  FOR_EACH (chosen, batch->chosen) {
    uint32_t name_offset = (uint32_t)(name - tables->names);
    ElfSymbol symbol;
    if (number < link->objects.count) {
      const Object *object = link->objects.items[number];
      symbol = SymbolAt(object, *chosen);
      name = stpcpy(name, NameOfSymbol(object, symbol)) + 1;
      symbol = PlaceSymbol(link, symbol, SectionOfSymbol(object, *chosen, symbol));
    } else {
      const Global *global = &link->symbols.globals.items[*chosen];
      name = (char *)mempcpy(name, global->name, global->length) + 1;
      symbol = PlaceSymbol(link, SymbolOfGlobal(global), global->section);
    }
    symbol.name = name_offset;
    EmitSymbol(&out, symbol);
  }
  free(batch->chosen.items);
}

void BuildSymbolTable(Link *link) {
  if (link->options.strip_symbols || link->options.binary)
    return;
  uint32_t count = link->objects.count + link->symbols.globals.count / GLOBALS_PER_BATCH + 1;
  Tables tables = {.link = link, .batches = ARENA_ARRAY(Batch, count)};
  ParallelFor(count, ChooseSymbols, &tables);

  // Both tables start with an entry of zeros.
  uint64_t entry_count = 1;
  uint64_t name_bytes = 1;
  for (Batch *batch = tables.batches; batch < tables.batches + count; batch++) {
    batch->first_entry = entry_count;
    batch->first_name = name_bytes;
    entry_count += batch->chosen.count;
    name_bytes += batch->name_bytes;
  }
  link->first_global_symbol = (uint32_t)tables.batches[link->objects.count].first_entry;

  InputSection *entries =
      AddOwnSection(link, (InputSection){.name = ".symtab",
                                         .type = SHT_SYMTAB,
                                         .size = entry_count * SIZE_OF(link, Sym),
                                         .alignment = WordSize(link)});
  InputSection *names = AddOwnSection(
      link,
      (InputSection){.name = ".strtab", .type = SHT_STRTAB, .size = name_bytes, .alignment = 1});
  entries->output->linked_to = names->output;
  AppendToFile(link, entries->output);
  AppendToFile(link, names->output);
  entries->bytes = tables.entries = ARENA_BUFFER(entries->size);
  names->bytes = (uint8_t *)(tables.names = ARENA_BUFFER(names->size));
  ParallelFor(count, WriteSymbols, &tables);
}
