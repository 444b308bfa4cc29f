// The program's symbol table tells debuggers and profilers which name belongs to which address. It
// is two sections: entries of a fixed size, and the names that they point into.
//
// The symbols are split into batches: runs of each object's local ones, then runs of global ones.
// The batches are measured in parallel, and a running sum gives each its place in the two sections.
// Any thread can then build any of them. Small ones are built together, as one slice.
#include "linker/output/symbol_table.h"

#include "linker/arrange/sections.h"
#include "linker/input/prefetch.h"
#include "linker/output/layout.h"
#include "linker/support/parallel.h"
#include "linker/target/emit.h"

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

struct SymbolLayout {
  VECTOR(Batch) batches;
  VECTOR(uint32_t) slices; // the first batch of each, and then the number of batches
  const OutputSection *entries;
  const OutputSection *names;
};

// A symbol in the input's terms.
typedef struct {
  bool is_listed; // in the program's table
  const char *name;
  size_t length;
  ElfSymbol symbol;
  const InputSection *section;
} Candidate;

ATPOS_HELPER Candidate LocalCandidate(const Object *object, uint32_t number) {
  PrefetchSectionAhead(object, number);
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
  const Link *link = context;
  Batch batch = link->symbol_layout->batches.items[number];
  for (uint32_t at = batch.first; at < batch.end; at++) {
    Candidate candidate = CandidateAt(link, batch.object, at);
    batch.entry_count += candidate.is_listed;
    batch.name_bytes += candidate.is_listed ? candidate.length + 1 : 0;
  }
  link->symbol_layout->batches.items[number] = batch;
}

// From the input's terms to the output's. A size is the distance between two places, both of which
// follow the cuts.
ATPOS_HELPER ElfSymbol PlaceSymbol(const Link *link, ElfSymbol symbol,
                                   const InputSection *section) {
  if (!section)
    return symbol;
  uint64_t address = FinalAddress(section, symbol.value);
  if (symbol.size > 0)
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

ATPOS_HELPER Block NewBlock(const OutputSection *output, uint64_t start, uint64_t end) {
  return (Block){AllocateBuffer(end - start), end - start, output->file_offset + start};
}

UNTRACED uint32_t CountSymbolSlices(const Link *link) {
  return link->symbol_layout ? link->symbol_layout->slices.count - 1 : 0;
}

INNER_LOOP SymbolSlice BuildSymbolSlice(const Link *link, uint32_t number) {
  const SymbolLayout *layout = link->symbol_layout;
  const Batch *first = &layout->batches.items[layout->slices.items[number]];
  const Batch *last = &layout->batches.items[layout->slices.items[number + 1] - 1];
  SymbolSlice slice = {
      NewBlock(layout->entries, first->first_entry * SIZE_OF(link, Sym),
               (last->first_entry + last->entry_count) * SIZE_OF(link, Sym)),
      NewBlock(layout->names, first->first_name, last->first_name + last->name_bytes)};
  Emitter out = EmitTo(link->arch, slice.entries.bytes);
  uint8_t *name = slice.names.bytes;
  for (const Batch *batch = first; batch <= last; batch++) {
    for (uint32_t at = batch->first; at < batch->end; at++) {
      Candidate candidate = CandidateAt(link, batch->object, at);
      if (!candidate.is_listed)
        continue;
      candidate.symbol.name = (uint32_t)(first->first_name + (uint64_t)(name - slice.names.bytes));
      EmitSymbol(&out, PlaceSymbol(link, candidate.symbol, candidate.section));
      name = mempcpy(name, candidate.name, candidate.length);
      *name++ = '\0';
    }
  }
  return slice;
}

ATPOS_HELPER void AddBatches(SymbolLayout *layout, const Object *object, uint32_t count) {
  for (uint32_t first = 0; first < count; first += SYMBOLS_PER_BATCH) {
    uint32_t end = count - first < SYMBOLS_PER_BATCH ? count : first + SYMBOLS_PER_BATCH;
    PUSH(layout->batches, (Batch){.object = object, .first = first, .end = end});
  }
}

ATPOS_HELPER void AddSections(Link *link, uint64_t entry_count, uint64_t name_bytes) {
  InputSection *entries =
      AddOwnSection(link, (InputSection){.name = ".symtab",
                                         .type = SHT_SYMTAB,
                                         .size = entry_count * SIZE_OF(link, Sym),
                                         .alignment = WordSize(link)});
  InputSection *names = AddOwnSection(
      link,
      (InputSection){.name = ".strtab", .type = SHT_STRTAB, .size = name_bytes, .alignment = 1});
  entries->output->linked_to = names->output;
  entries->output->is_sliced = names->output->is_sliced = true;
  AppendToFile(link, entries->output);
  AppendToFile(link, names->output);
  link->symbol_layout->entries = entries->output;
  link->symbol_layout->names = names->output;
}

void MeasureSymbolTable(Link *link) {
  if (link->options.strip_symbols || link->options.binary)
    return;
  SymbolLayout *layout = link->symbol_layout = ARENA_NEW(SymbolLayout);
  if (!link->options.discard_locals)
    FOR_EACH (object, link->objects)
      AddBatches(layout, *object, (*object)->named_locals.count);
  AddBatches(layout, NULL, link->symbols.globals.count);
  ParallelFor(layout->batches.count, MeasureBatch, link);

  // Both sections start with an entry of zeros, which a new file has already.
  uint64_t entry_count = 1;
  uint64_t name_bytes = 1;
  uint64_t end_of_slice = 0; // the entry from which on a batch starts a new one
  link->first_global_symbol = 1;
  for (uint32_t at = 0; at < layout->batches.count; at++) {
    if (entry_count >= end_of_slice) {
      PUSH(layout->slices, at);
      end_of_slice = entry_count + SYMBOLS_PER_BATCH;
    }
    Batch *batch = &layout->batches.items[at];
    batch->first_entry = entry_count;
    batch->first_name = name_bytes;
    entry_count += batch->entry_count;
    name_bytes += batch->name_bytes;
    if (batch->object)
      link->first_global_symbol = (uint32_t)entry_count;
  }
  PUSH(layout->slices, layout->batches.count);
  AddSections(link, entry_count, name_bytes);
}
