#include "linker/arrange/linker_symbols.h"

#include <ctype.h>

#define BOUNDS(prefix, section_name)                                                               \
  {prefix "_start", START_OF_SECTION, .section = (section_name)}, {                                \
    prefix "_end", END_OF_SECTION, .section = (section_name)                                       \
  }

static const LayoutSymbol got_symbol = {"_GLOBAL_OFFSET_TABLE_", START_OF_SECTION,
                                        .section = ".got"};

static const LayoutSymbol layout_symbols[] = {
    {"__ehdr_start", .anchor = START_OF_IMAGE},
    {"__executable_start", .anchor = START_OF_IMAGE},
    BOUNDS("__preinit_array", ".preinit_array"),
    BOUNDS("__init_array", ".init_array"),
    BOUNDS("__fini_array", ".fini_array"),
    BOUNDS("__rela_iplt", ".rela.iplt"),
    {"__tdata_start", START_OF_SECTION, .section = ".tdata"},
    {"etext", .anchor = END_OF_CODE},
    {"_etext", .anchor = END_OF_CODE},
    {"__etext", .anchor = END_OF_CODE},
    {"edata", .anchor = START_OF_ZEROS},
    {"_edata", .anchor = START_OF_ZEROS},
    {"__bss_start", .anchor = START_OF_ZEROS},
    {"end", .anchor = END_OF_ZEROS},
    {"_end", .anchor = END_OF_ZEROS},
    {0},
};

ATPOS_HELPER void TakeOver(Global *global) {
  global->claim = CLAIM_DEFINITION;
  global->object = NULL;
  global->info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE);
}

// Only if an object refers to the symbol and none defines it. Returns it, or NULL.
ATPOS_HELPER const Global *Define(Link *link, LayoutSymbol definition) {
  Global *global = FindGlobal(&link->symbols, definition.name);
  if (!global || global->claim == CLAIM_NONE || IsDefined(global))
    return NULL;
  TakeOver(global);
  PUSH(link->linker_symbols, (LinkerSymbol){global, definition, NULL});
  return global;
}

ATPOS_HELPER void DefineEach(Link *link, const LayoutSymbol *list) {
  for (; list && list->name; list++)
    Define(link, *list);
}

UNTRACED bool IsIdentifier(const char *name) {
  while (isalnum((unsigned char)*name) || *name == '_')
    name++;
  return *name == '\0';
}

// An assignment's base may be assigned too, so this recurses, `depth` times so far.
UNTRACED static void Assign(Link *link, Global *global, uint32_t depth) {
  if (global->claim != CLAIM_ASSIGNMENT)
    return;
  const Assignment *assignment = &link->options.assignments.items[global->value];
  if (depth > link->options.assignments.count)
    Fail("--defsym: '%s' is defined by itself", assignment->name);
  Global *base = NULL;
  if (assignment->base) {
    NameId id = InternReference(&link->symbols, assignment->base);
    base = &link->symbols.globals.items[id];
    Assign(link, base, depth + 1);
    if (!IsDefined(base))
      Fail("--defsym %s: undefined symbol '%.*s'", assignment->name, NAME_OF(base));
  }
  TakeOver(global);
  global->value = assignment->offset;
  if (base && base->section && assignment->offset == 0) {
    // A second name for the same thing, which may be thread-local or an indirect function.
    global->section = base->section;
    global->value = base->value;
    global->size = base->size;
    global->info = (uint8_t)ELF64_ST_INFO(STB_GLOBAL, ELF64_ST_TYPE(base->info));
  } else if (base) {
    PUSH(link->linker_symbols, (LinkerSymbol){global, {.offset = assignment->offset}, base});
  }
}

void DefineLinkerSymbols(Link *link) {
  link->got_symbol = Define(link, got_symbol);
  DefineEach(link, layout_symbols);
  DefineEach(link, link->arch->layout_symbols);
  // glibc refers to these weakly, so leaving them out would break programs without a word.
  FOR_EACH (output, link->outputs) {
    const char *name = (*output)->name;
    if (!IsIdentifier(name))
      continue;
    Define(link, (LayoutSymbol){Format("__start_%s", name), START_OF_SECTION, .section = name});
    Define(link, (LayoutSymbol){Format("__stop_%s", name), END_OF_SECTION, .section = name});
  }
  FOR_EACH (assignment, link->options.assignments) {
    NameId id = InternName(&link->symbols, assignment->name);
    Assign(link, &link->symbols.globals.items[id], 0);
  }
}
