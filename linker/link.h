// One link: what the passes share. passes.c lists the passes.
#ifndef LINKER_LINK_H
#define LINKER_LINK_H

#include "linker/command/options.h"
#include "linker/input/symbols.h"

// Output sections are laid out in this order, and within one rank as they first appear.
typedef enum {
  RANK_TEXT,
  RANK_OTHER_CODE,
  RANK_NOTE,
  RANK_READ_ONLY,
  RANK_THREAD_DATA, // the first that is writable
  RANK_THREAD_ZEROS,
  RANK_DATA,
  RANK_SMALL_DATA,
  RANK_SMALL_ZEROS,
  RANK_ZEROS,
  RANK_NOT_LOADED,
  RANK_COUNT
} Rank;

struct OutputSection {
  const char *name;
  VECTOR(InputSection *) members;
  uint32_t type;
  uint32_t flags;
  uint32_t alignment;
  Rank rank;
  uint32_t number; // in the section header table
  bool is_indexed;
  uint64_t address; // 0 unless it is loaded
  uint64_t file_offset;
  uint64_t size;
};

typedef struct {
  uint32_t type;
  uint32_t flags;
  uint64_t file_offset;
  uint64_t address;
  uint64_t file_size;
  uint64_t memory_size;
  uint64_t alignment;
} ProgramSegment;

typedef struct {
  Object *object; // one that asked for it
  SlotRequest request;
  uint32_t offset; // in the GOT
  uint32_t next;   // the same symbol's entry of another kind plus one, or 0
} GotEntry;

typedef struct {
  Options options;
  const Target *target;
  uint32_t flags; // for the ELF header
  VECTOR(Object *) objects;
  SymbolTable symbols;

  VECTOR(OutputSection *) outputs;
  struct SectionName *outputs_by_name;
  InputSection *got;
  InputSection *build_id; // or NULL
  InputSection *stubs;    // of indirect functions, or NULL
  InputSection *stub_relocs;
  VECTOR(GotEntry) got_entries;
  const Global *got_symbol; // or NULL
  VECTOR(struct LinkerSymbol) linker_symbols;

  VECTOR(ProgramSegment) segments;
  uint64_t image_address; // of the file's first byte
  uint64_t thread_data_address;
  uint64_t file_size;
  uint32_t first_global_symbol;

  // For --stats.
  uint32_t relax_rounds;
  _Atomic uint64_t sites_relaxed;
  _Atomic uint64_t bytes_cut;
  _Atomic uint64_t padding_trimmed;
} Link;

ATPOS_HELPER unsigned WordSize(const Link *link) {
  return link->target->is_64_bit ? 8 : 4;
}

ATPOS_HELPER bool IsLoaded(const InputSection *section) {
  return section->output && (section->flags & SHF_ALLOC);
}

#endif
