#include "linker/input/symbols.h"

#include "linker/support/link_limits.h"

UNTRACED NameId InternName(SymbolTable *table, const char *name) {
  // name@@VERSION is the default version, which plain references to the name mean.
  const char *end = strchrnul(name, '@');
  size_t length = *end && end[1] != '@' ? strlen(name) : (size_t)(end - name);
  NameId id = ResolveLocation(table->names, name, length);
  if (id == NO_ID) {
    id = table->globals.count;
    DefineName(table->names, name, length, id);
    ATPOS_COUNT_ALLOCATION("Global", 1, sizeof(Global));
    PUSH(table->globals, (Global){.name = name, .length = (uint32_t)length});
  }
  return id;
}

UNTRACED Global *FindGlobal(SymbolTable *table, const char *name) {
  NameId id = ResolveLocation(table->names, name, strlen(name));
  return id == NO_ID ? NULL : &table->globals.items[id];
}

ATPOS_HELPER void DiscardRepeatedGroups(SymbolTable *table, Object *object) {
  FOR_EACH (group, object->groups) {
    NameId id = InternName(table, group->signature);
    if (!table->globals.items[id].is_group_taken) {
      table->globals.items[id].is_group_taken = true;
      continue;
    }
    object->has_discarded_sections = true;
    for (uint32_t at = 0; at < group->member_count; at++) {
      uint32_t member = group->members
                            ? ReadWord32(object->target, group->members + at * sizeof(uint32_t))
                            : group->only_member;
      object->sections.items[member].fate = SECTION_DISCARDED;
    }
  }
}

ATPOS_HELPER Claim ClaimOf(ElfSymbol symbol, const InputSection *section) {
  unsigned binding = ELF64_ST_BIND(symbol.info);
  // A definition in a discarded group stands for the one in the group that was kept.
  if (symbol.section_number == SHN_UNDEF || (section && section->fate == SECTION_DISCARDED))
    return binding == STB_WEAK ? CLAIM_WEAK_REFERENCE : CLAIM_REFERENCE;
  if (symbol.section_number == SHN_COMMON)
    return CLAIM_COMMON;
  return binding == STB_WEAK || binding == STB_GNU_UNIQUE ? CLAIM_WEAK_DEFINITION
                                                          : CLAIM_DEFINITION;
}

static void CheckCommon(const Object *object, ElfSymbol symbol, const char *name) {
  if (strcmp(name, "__gnu_lto_slim") == 0)
    Fail("%s: LTO objects are not supported; compile without -flto", object->name);
  if ((symbol.value & (symbol.value - 1)) || symbol.value > MOST_ALIGNMENT ||
      symbol.size > MOST_EMPTY_BYTES)
    Fail("%s: the size or alignment of the common symbol '%s' is invalid or past the limit",
         object->name, name);
}

ATPOS_HELPER void MakeClaim(Global *global, Object *object, ElfSymbol symbol,
                            InputSection *section) {
  Claim claim = ClaimOf(symbol, section);
  if (claim > global->claim) {
    bool defines = claim >= CLAIM_WEAK_DEFINITION;
    global->claim = claim;
    global->object = object;
    global->section = defines ? section : NULL;
    global->value = defines ? symbol.value : 0;
    global->size = defines ? symbol.size : 0;
    // What kind of thing a name stands for is up to its definition.
    global->info =
        defines ? symbol.info : (uint8_t)ELF64_ST_INFO(ELF64_ST_BIND(symbol.info), STT_NOTYPE);
    global->other = symbol.other;
  } else if (claim == CLAIM_COMMON && global->claim == CLAIM_COMMON) {
    global->value = symbol.value > global->value ? symbol.value : global->value;
    global->size = symbol.size > global->size ? symbol.size : global->size;
  } else if (claim == CLAIM_DEFINITION &&
             (section || global->section || symbol.value != global->value)) {
    ReportError("%s: duplicate symbol '%.*s', first defined in %s", object->name, NAME_OF(global),
                global->object->name);
  }
}

void AddSymbolsOfObject(SymbolTable *table, Object *object) {
  DiscardRepeatedGroups(table, object);
  const char *mark = object->target->cuttable_mark;
  object->is_cuttable = !mark;
  object->globals = ARENA_ARRAY(NameId, object->symbol_count - object->first_global);
  for (uint32_t number = object->first_global; number < object->symbol_count; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    const char *name = NameOfSymbol(object, symbol);
    if (symbol.section_number == SHN_COMMON)
      CheckCommon(object, symbol, name);
    if (mark && symbol.section_number == SHN_ABS && strcmp(name, mark) == 0)
      object->is_cuttable = true;
    table->has_indirect_functions |= ELF64_ST_TYPE(symbol.info) == STT_GNU_IFUNC;
    NameId id = object->globals[number - object->first_global] = InternName(table, name);
    MakeClaim(&table->globals.items[id], object, symbol, SectionOfSymbol(object, number, symbol));
  }
}

bool DefinesVariable(const Object *object, const char *name) {
  for (uint32_t number = object->first_global; number < object->symbol_count; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    if (strcmp(NameOfSymbol(object, symbol), name) == 0)
      return ClaimOf(symbol, NULL) == CLAIM_DEFINITION && ELF64_ST_TYPE(symbol.info) != STT_FUNC;
  }
  return false;
}
