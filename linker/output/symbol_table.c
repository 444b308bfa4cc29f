// The program's symbol table tells debuggers and profilers which name belongs to which address. It
// is two sections: entries of a fixed size, and the names that they point into.
//
// The symbols are split into batches: runs of each object's local ones, then runs of global ones. A
// first parallel step measures each batch, a running sum gives it its place in the two sections,
// and a second parallel step writes.
#include "linker/output/symbol_table.h"

#include "linker/arrange/sections.h"
#include "linker/output/layout.h"
#include "linker/support/parallel.h"
#include "linker/target/emit.h"
#include <stdlib.h>

enum { SYMBOLS_PER_BATCH = 1 << 12 };

typedef struct {
  const Object *object; // NULL for globals
  uint32_t first;       // in its named locals, or a global's id
  uint32_t end;
  uint64_t entry_count;
  uint64_t name_bytes;
  uint64_t first_entry;
  uint64_t first_name;
} Batch;

typedef struct {
  const Link *link;
  VECTOR(Batch) batches;
  uint8_t *entries;
  char *names;
} Tables;

// A symbol in the input's terms.
typedef struct {
  bool is_listed; // in the program's table
  const char *name;
  size_t length;
  ElfSymbol symbol;
  const InputSection *section;
} Candidate;

ATPOS_HELPER Candidate LocalCandidate(const Object *object, uint32_t number) {
  ElfSymbol symbol = SymbolAt(object, number);
  const InputSection *section = SectionOfSymbol(object, number, symbol);
  const char *name = NameOfSymbol(object, symbol);
  bool is_listed = section ? section->output != NULL : symbol.section_number == SHN_ABS;
  return (Candidate){is_listed, name, strlen(name), symbol, section};
}

ATPOS_HELPER Candidate GlobalCandidate(const Global *global) {
  ElfSymbol symbol = {.value = global->value,
                      .size = global->size,
                      .section_number = IsDefined(global) ? SHN_ABS : SHN_UNDEF,
                      .info = global->info,
                      .other = global->other};
  // "Unique" is an instruction to a dynamic loader.
  if (ELF64_ST_BIND(symbol.info) == STB_GNU_UNIQUE)
    symbol.info = (uint8_t)ELF64_ST_INFO(STB_GLOBAL, ELF64_ST_TYPE(symbol.info));
  bool is_listed = IsDefined(global) ? !global->is_dropped : global->claim == CLAIM_WEAK_REFERENCE;
  return (Candidate){is_listed, global->name, global->length, symbol, global->section};
}

ATPOS_HELPER Candidate CandidateAt(const Link *link, const Object *object, uint32_t at) {
  return object ? LocalCandidate(object, object->named_locals.items[at])
                : GlobalCandidate(&link->symbols.globals.items[at]);
}

INNER_LOOP static void MeasureBatch(void *context, uint32_t number) {
  const Tables *tables = context;
  Batch batch = tables->batches.items[number];
  for (uint32_t at = batch.first; at < batch.end; at++) {
    Candidate candidate = CandidateAt(tables->link, batch.object, at);
    batch.entry_count += candidate.is_listed;
    batch.name_bytes += candidate.is_listed ? candidate.length + 1 : 0;
  }
  tables->batches.items[number] = batch;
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

INNER_LOOP static void WriteBatch(void *context, uint32_t number) {
  const Tables *tables = context;
  const Link *link = tables->link;
  const Batch batch = tables->batches.items[number];
  Emitter out = EmitTo(link->arch, tables->entries + batch.first_entry * SIZE_OF(link, Sym));
  uint64_t name_offset = batch.first_name;
  for (uint32_t at = batch.first; at < batch.end; at++) {
    Candidate candidate = CandidateAt(link, batch.object, at);
    if (!candidate.is_listed)
      continue;
    memcpy(tables->names + name_offset, candidate.name, candidate.length);
    candidate.symbol.name = (uint32_t)name_offset;
    EmitSymbol(&out, PlaceSymbol(link, candidate.symbol, candidate.section));
    name_offset += candidate.length + 1;
  }
}

ATPOS_HELPER void AddBatches(Tables *tables, const Object *object, uint32_t count) {
  for (uint32_t first = 0; first < count; first += SYMBOLS_PER_BATCH) {
    uint32_t end = count - first < SYMBOLS_PER_BATCH ? count : first + SYMBOLS_PER_BATCH;
    PUSH(tables->batches, (Batch){.object = object, .first = first, .end = end});
  }
}

void BuildSymbolTable(Link *link) {
  if (link->options.strip_symbols || link->options.binary)
    return;
  Tables tables = {.link = link};
  if (!link->options.discard_locals)
    FOR_EACH (object, link->objects)
      AddBatches(&tables, *object, (*object)->named_locals.count);
  AddBatches(&tables, NULL, link->symbols.globals.count);
  ParallelFor(tables.batches.count, MeasureBatch, &tables);

  // Both tables start with an entry of zeros.
  uint64_t entry_count = 1;
  uint64_t name_bytes = 1;
  link->first_global_symbol = 1;
  FOR_EACH (batch, tables.batches) {
    batch->first_entry = entry_count;
    batch->first_name = name_bytes;
    entry_count += batch->entry_count;
    name_bytes += batch->name_bytes;
    if (batch->object)
      link->first_global_symbol = (uint32_t)entry_count;
  }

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
  ParallelFor(tables.batches.count, WriteBatch, &tables);
  free(tables.batches.items);
}
