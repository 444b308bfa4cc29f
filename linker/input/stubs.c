#include "linker/input/stubs.h"

UNTRACED const Stub *FindStub(const SymbolTable *table, Place resolver) {
  Stub *stub;
  HASH_FIND(hh, table->stubs, &resolver, sizeof resolver, stub);
  return stub;
}

UNTRACED void AddStub(SymbolTable *table, Place resolver, Place code, uint64_t slot) {
  Stub *stub = ARENA_NEW(Stub);
  *stub = (Stub){.resolver = resolver, .code = code, .slot = slot};
  HASH_ADD(hh, table->stubs, resolver, sizeof resolver, stub);
}
