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

UNTRACED NameId InternReference(SymbolTable *table, const char *name) {
  NameId id = InternName(table, name);
  return id < table->redirections.count ? table->redirections.items[id] : id;
}

UNTRACED void WrapSymbol(SymbolTable *table, const char *name) {
  NameId plain = InternName(table, name);
  NameId wrapper = InternName(table, Format("__wrap_%s", name));
  NameId real = InternName(table, Format("__real_%s", name));
  for (NameId id = table->redirections.count; id < table->globals.count; id++)
    PUSH(table->redirections, id);
  table->redirections.items[plain] = wrapper;
  table->redirections.items[real] = plain;
}

ATPOS_HELPER void DiscardGroup(const SectionGroup *group, const SectionGroup *kept) {
  Object *object = group->object;
  object->has_discarded_sections = true;
  if (!object->kept_copies)
    object->kept_copies = ARENA_ARRAY(InputSection *, object->sections.count);
  for (uint32_t at = 0; at < group->member_count; at++) {
    InputSection *member = MemberOfGroup(group, at);
    member->fate = SECTION_DISCARDED;
    if (at < kept->member_count)
      object->kept_copies[NumberOfSection(member)] = MemberOfGroup(kept, at);
  }
}

ATPOS_HELPER void DiscardRepeatedGroups(SymbolTable *table, const Object *object) {
  FOR_EACH (group, object->groups) {
    if (!group->signature)
      continue;
    NameId id = InternName(table, group->signature);
    Global *signature = &table->globals.items[id];
    if (signature->group) {
      DiscardGroup(group, table->kept_groups.items[signature->group - 1]);
    } else {
      PUSH(table->kept_groups, group);
      signature->group = table->kept_groups.count;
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

// Of the visibilities other than the default, which is 0, a lower number is stricter.
ATPOS_HELPER unsigned StricterVisibility(unsigned first, unsigned second) {
  first = ELF64_ST_VISIBILITY(first);
  second = ELF64_ST_VISIBILITY(second);
  return first == STV_DEFAULT || (second != STV_DEFAULT && second < first) ? second : first;
}

ATPOS_HELPER void MakeClaim(Global *global, Object *object, ElfSymbol symbol,
                            InputSection *section) {
  Claim claim = ClaimOf(symbol, section);
  unsigned visibility = StricterVisibility(global->other, symbol.other);
  if (claim > global->claim) {
    bool defines = claim >= CLAIM_WEAK_DEFINITION;
    global->claim = claim;
    global->object = object;
    global->section = defines ? section : NULL;
    global->value = defines ? symbol.value : 0;
    global->size = defines ? symbol.size : 0;
    // What kind of thing a name stands for is up to its definition.
    global->info =
        (uint8_t)(defines ? symbol.info : ELF64_ST_INFO(ELF64_ST_BIND(symbol.info), STT_NOTYPE));
    global->other = symbol.other;
  } else if (claim == CLAIM_COMMON && global->claim == CLAIM_COMMON) {
    global->value = symbol.value > global->value ? symbol.value : global->value;
    global->size = symbol.size > global->size ? symbol.size : global->size;
  } else if (claim == CLAIM_DEFINITION && global->claim == CLAIM_DEFINITION &&
             (section || global->section || symbol.value != global->value)) {
    ReportError("%s: duplicate symbol '%.*s', first defined in %s", object->name, NAME_OF(global),
                global->object->name);
  }
  global->other = (uint8_t)(global->other - ELF64_ST_VISIBILITY(global->other) + visibility);
}

// Two files that each say `int count;` get one variable between them, whether they meant to or not.
ATPOS_HELPER void WarnOfCommon(const Global *global, const Object *object, Claim claim) {
  if ((claim == CLAIM_COMMON || global->claim == CLAIM_COMMON) && claim >= CLAIM_COMMON &&
      global->claim >= CLAIM_COMMON && global->object)
    Warn("warning: %s: '%.*s' is defined in %s too, and the two become one, since one is common",
         object->name, NAME_OF(global), global->object->name);
}

void AddSymbolsOfObject(SymbolTable *table, Object *object) {
  DiscardRepeatedGroups(table, object);
  const char *mark = object->arch->cuttable_mark;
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
    NameId id =
        symbol.section_number == SHN_UNDEF ? InternReference(table, name) : InternName(table, name);
    object->globals[number - object->first_global] = id;
    Global *global = &table->globals.items[id];
    Claim before = global->claim;
    InputSection *section = SectionOfSymbol(object, number, symbol);
    if (table->warns_of_commons)
      WarnOfCommon(global, object, ClaimOf(symbol, section));
    MakeClaim(global, object, symbol, section);
    if (global->claim != before && IsNeeded(global->claim))
      PUSH(table->newly_needed, id);
  }
}

UNTRACED bool IsVariable(ElfSymbol symbol) {
  return ClaimOf(symbol, NULL) == CLAIM_DEFINITION && ELF64_ST_TYPE(symbol.info) != STT_FUNC &&
         ELF64_ST_TYPE(symbol.info) != STT_GNU_IFUNC;
}
