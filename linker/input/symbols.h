// Global symbols: one record a name, holding the strongest claim that any object has made on it.
#ifndef LINKER_INPUT_SYMBOLS_H
#define LINKER_INPUT_SYMBOLS_H

#include "linker/input/object.h"

// From weakest to strongest. Among equals the first claim stands, as in GNU ld.
typedef enum __attribute__((packed)) {
  CLAIM_NONE, // the name is only known, from an archive's index or as a group's signature
  CLAIM_WEAK_REFERENCE,
  CLAIM_REFERENCE,
  CLAIM_WEAK_DEFINITION,
  CLAIM_COMMON, // `value` is the alignment, until the symbol is given a section
  CLAIM_DEFINITION,
} Claim;

typedef struct {
  const char *name; // not always terminated: a default version such as "@@V2" is no part of it
  Object *object;   // that made the claim; NULL for the linker itself
  InputSection *section;
  uint64_t value;
  uint64_t size;
  uint64_t address; // once the layout is known
  uint32_t length;
  uint32_t slots; // its first entry in the GOT plus one, or 0
  Claim claim;
  uint8_t info;
  uint8_t other;
  bool is_group_taken; // a COMDAT group with this signature is in the link
} Global;

typedef struct {
  NameTable *names;
  VECTOR(Global) globals;      // by NameId
  struct Stub *stubs;          // a hash table; see stubs.h
  bool has_indirect_functions; // among the globals
} SymbolTable;

// Adds a record for the name if there is none.
NameId InternName(SymbolTable *table, const char *name);

// Or NULL. The pointer lasts until the next name is added.
Global *FindGlobal(SymbolTable *table, const char *name);

// Discards the object's COMDAT groups that the link has already, and enters its global symbols.
void AddSymbolsOfObject(SymbolTable *table, Object *object);

// Whether the object has an initialised variable of this name, which would replace a common symbol.
bool DefinesVariable(const Object *object, const char *name);

ATPOS_HELPER bool IsDefined(const Global *global) {
  return global->claim >= CLAIM_WEAK_DEFINITION;
}

// For "%.*s".
#define NAME_OF(global) (int)(global)->length, (global)->name

#endif
