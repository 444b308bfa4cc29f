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
  CLAIM_ASSIGNMENT, // by --defsym; `value` is its number, until it is turned into a definition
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
  uint32_t group; // which of the kept groups has this signature, plus one; or 0
  Claim claim;
  uint8_t info;
  uint8_t other;
  bool is_dropped; // its section is not part of the program; set with `address`
} Global;

typedef struct {
  NameTable *names;
  VECTOR(Global) globals;      // by NameId
  VECTOR(NameId) wanted;       // by the command line
  VECTOR(NameId) newly_needed; // since the archives last looked; see IsNeeded
  VECTOR(NameId) redirections; // what a reference means, for the first few ids; see WrapSymbol
  VECTOR(const SectionGroup *) kept_groups;
  struct Stub *stubs; // a hash table; see stubs.h
  bool warns_of_commons;
  bool has_indirect_functions; // among the globals
} SymbolTable;

// Adds a record for the name if there is none.
NameId InternName(SymbolTable *table, const char *name);

// The same for a name that is referred to and not defined, which --wrap may turn into another.
NameId InternReference(SymbolTable *table, const char *name);

// Makes references to `name` mean __wrap_name, and those to __real_name mean `name`. A test can so
// put its own function in front of a library's. To be called before any other name is added.
void WrapSymbol(SymbolTable *table, const char *name);

// Or NULL. The pointer lasts until the next name is added.
Global *FindGlobal(SymbolTable *table, const char *name);

// Discards the object's COMDAT groups that the link has already, and enters its global symbols.
void AddSymbolsOfObject(SymbolTable *table, Object *object);

// Whether it defines an initialised variable, which would replace a common symbol.
bool IsVariable(ElfSymbol symbol);

// Whether a name with this claim makes archives give members. A weak reference does not.
ATPOS_HELPER bool IsNeeded(Claim claim) {
  return claim == CLAIM_REFERENCE || claim == CLAIM_COMMON;
}

ATPOS_HELPER bool IsDefined(const Global *global) {
  return global->claim >= CLAIM_WEAK_DEFINITION;
}

// For "%.*s".
#define NAME_OF(global) (int)(global)->length, (global)->name

#endif
