// Which stub stands for which indirect function. arrange/indirect.c explains both, and makes them.
//
// A function is known by the place of its resolver and not by a name, so that local functions need
// no other table than global ones, and two names for one function compare equal as pointers.
#ifndef LINKER_INPUT_STUBS_H
#define LINKER_INPUT_STUBS_H

#include "linker/index/parts/counted_uthash.h"
#include "linker/input/symbols.h"

typedef struct {
  InputSection *section;
  uint64_t offset;
} Place;

typedef struct Stub {
  Place resolver; // the key
  Place code;
  uint64_t slot; // its offset in the GOT
  UT_hash_handle hh;
} Stub;

// Or NULL. Any thread may ask.
const Stub *FindStub(const SymbolTable *table, Place resolver);

// Following `hh.next` from `table->stubs` gives the stubs in the order in which they were added.
void AddStub(SymbolTable *table, Place resolver, Place code, uint64_t slot);

#endif
