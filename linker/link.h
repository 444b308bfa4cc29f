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
  RANK_FIXED_DATA, // written only while the program starts; -z relro protects it, and all in front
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
  uint32_t number;                // in the section header table
  const OutputSection *linked_to; // what it describes, or where its strings are; or NULL
  bool is_indexed;
  bool is_sliced;   // its bytes come from BuildSymbolSlice
  uint64_t address; // 0 unless it is loaded
  uint64_t file_offset;
  uint64_t size;
};

// Tells the kernel or the C library about a range of the program.
typedef struct {
  uint32_t type;
  uint32_t flags;
  uint64_t file_offset;
  uint64_t address;
  uint64_t file_size;
  uint64_t memory_size;
  uint64_t alignment;
} ProgramHeader;

typedef struct {
  Object *object; // one that asked for it
  SlotRequest request;
  uint32_t offset; // in the GOT
  uint32_t next;   // the same symbol's entry of another kind plus one, or 0
} GotEntry;

// A symbol whose address follows from the layout.
typedef struct {
  Global *global;
  LayoutSymbol definition;
  const Global *base; // if not NULL, it stands in for the definition's anchor
} LinkerSymbol;

// The unwind record of one function.
typedef struct {
  const InputSection *table;
  uint32_t offset;
  uint32_t reloc; // the number of the one that points at the function
} UnwindEntry;

typedef struct SymbolLayout SymbolLayout;

typedef struct {
  Options options;
  const Architecture *arch;
  Abi abi;             // what the objects need together
  Strings input_paths; // every file that was read
  VECTOR(Object *) objects;
  SymbolTable symbols;

  VECTOR(OutputSection *) outputs;
  void *outputs_by_name;        // for tsearch
  OutputSection *recent_output; // the last that a section was placed in, or NULL
  InputSection *got;
  InputSection *build_id; // this and the next four are NULL if the program has none
  InputSection *attributes;
  InputSection *stubs; // of indirect functions
  InputSection *stub_relocs;
  InputSection *unwind_index;
  VECTOR(UnwindEntry) unwind_entries; // of that index
  VECTOR(GotEntry) got_entries;
  const Global *got_symbol;            // or NULL
  VECTOR(LinkerSymbol) linker_symbols; // each behind its base

  VECTOR(ProgramHeader) program_headers;
  uint64_t image_address; // of the file's first byte
  uint64_t thread_data_address;
  uint64_t file_size;
  SymbolLayout *symbol_layout; // NULL if the program has no symbol table
  uint32_t first_global_symbol;

  // For --stats.
  uint32_t relax_rounds;
  _Atomic uint64_t sites_relaxed;
  _Atomic uint64_t bytes_cut;
  _Atomic uint64_t padding_trimmed;
} Link;

ATPOS_HELPER unsigned WordSize(const Link *link) {
  return link->arch->is_64_bit ? 8 : 4;
}

ATPOS_HELPER uint64_t PageSize(const Link *link) {
  return link->options.page_size ?: link->arch->page_size;
}

ATPOS_HELPER bool IsLoaded(const InputSection *section) {
  return section->output && (section->flags & SHF_ALLOC);
}

#endif
