#include "linker/arrange/linker_symbols.h"

#include "linker/arrange/sections.h"
#include <ctype.h>

typedef enum {
  START_OF_IMAGE,
  START_OF_SECTION,
  END_OF_SECTION,
  END_OF_RANK, // of the last section of that rank or a lower one
} Anchor;

typedef struct {
  const char *name;
  Anchor anchor;
  Rank rank;
  const char *section; // if there is none of this name, the symbol is at the start of the image
  uint64_t offset;
} Definition;

struct LinkerSymbol {
  Global *global;
  Definition definition;
};

// riscv64 reaches 2 KiB to either side of its global pointer.
enum { GLOBAL_POINTER_REACH = 0x800 };

#define BOUNDS(prefix, section_name)                                                               \
  {prefix "_start", START_OF_SECTION, .section = (section_name)}, {                                \
    prefix "_end", END_OF_SECTION, .section = (section_name)                                       \
  }

static const Definition definitions[] = {
    {"__ehdr_start", .anchor = START_OF_IMAGE},
    {"__executable_start", .anchor = START_OF_IMAGE},
    {"_GLOBAL_OFFSET_TABLE_", START_OF_SECTION, .section = ".got"},
    {"__global_pointer$", END_OF_RANK, .rank = RANK_DATA, .offset = GLOBAL_POINTER_REACH},
    BOUNDS("__preinit_array", ".preinit_array"),
    BOUNDS("__init_array", ".init_array"),
    BOUNDS("__fini_array", ".fini_array"),
    BOUNDS("__rela_iplt", ".rela.iplt"),
    {"etext", END_OF_RANK, .rank = RANK_OTHER_CODE},
    {"_etext", END_OF_RANK, .rank = RANK_OTHER_CODE},
    {"__etext", END_OF_RANK, .rank = RANK_OTHER_CODE},
    {"__DATA_BEGIN__", START_OF_SECTION, .section = ".data"},
    {"__SDATA_BEGIN__", END_OF_RANK, .rank = RANK_DATA},
    {"edata", END_OF_RANK, .rank = RANK_SMALL_DATA},
    {"_edata", END_OF_RANK, .rank = RANK_SMALL_DATA},
    {"__bss_start", END_OF_RANK, .rank = RANK_SMALL_DATA},
    {"__BSS_END__", END_OF_RANK, .rank = RANK_ZEROS},
    {"end", END_OF_RANK, .rank = RANK_ZEROS},
    {"_end", END_OF_RANK, .rank = RANK_ZEROS},
};

ATPOS_HELPER const Global *Define(Link *link, Definition definition) {
  Global *global = FindGlobal(&link->symbols, definition.name);
  if (!global || global->claim == CLAIM_NONE || IsDefined(global))
    return NULL;
  global->claim = CLAIM_DEFINITION;
  global->object = NULL;
  global->info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE);
  PUSH(link->linker_symbols, (struct LinkerSymbol){global, definition});
  return global;
}

ATPOS_HELPER bool IsIdentifier(const char *name) {
  while (isalnum((unsigned char)*name) || *name == '_')
    name++;
  return *name == '\0';
}

void DefineLinkerSymbols(Link *link) {
  for (size_t at = 0; at < LENGTH(definitions); at++) {
    const Global *global = Define(link, definitions[at]);
    if (strcmp(definitions[at].name, "_GLOBAL_OFFSET_TABLE_") == 0)
      link->got_symbol = global;
  }
  // glibc refers to these weakly, so leaving them out would break programs without a word.
  FOR_EACH (output, link->outputs) {
    const char *name = (*output)->name;
    if (!IsIdentifier(name))
      continue;
    Define(link, (Definition){Format("__start_%s", name), START_OF_SECTION, .section = name});
    Define(link, (Definition){Format("__stop_%s", name), END_OF_SECTION, .section = name});
  }
}

ATPOS_HELPER uint64_t AddressOfAnchor(const Link *link, const Definition *definition) {
  uint64_t address = link->image_address;
  if (definition->anchor == END_OF_RANK) {
    FOR_EACH (output, link->outputs)
      if ((*output)->rank <= definition->rank)
        address = (*output)->address + (*output)->size;
  } else if (definition->anchor != START_OF_IMAGE) {
    const OutputSection *output = FindOutputSection(link, definition->section);
    if (output)
      address = output->address + (definition->anchor == END_OF_SECTION ? output->size : 0);
  }
  return address;
}

void PlaceLinkerSymbols(Link *link) {
  FOR_EACH (symbol, link->linker_symbols)
    symbol->global->value = AddressOfAnchor(link, &symbol->definition) + symbol->definition.offset;
}
