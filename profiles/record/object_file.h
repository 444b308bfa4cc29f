// The functions of an executable or shared library: names from its symbol table, places in the
// source from its debug information. Loading is linear in the file; a lookup is a binary search.
#ifndef PROFILES_RECORD_OBJECT_FILE_H
#define PROFILES_RECORD_OBJECT_FILE_H

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t start;
  uint64_t size;
  char *name;      // a clone such as f.isra.0 or f.cold has the name of its original
  char *source;    // or NULL
  uint32_t line;   // or 0
  Dwarf_Off entry; // in the debug information, or 0
} Symbol;

typedef struct {
  char *name;       // without its folder
  GArray *symbols;  // Symbol, by address
  GArray *segments; // GElf_Phdr, those that are loaded
  Elf *elf;
  Dwarf *dwarf;
  GHashTable *inlined; // entry to Symbol, filled as inlined calls are looked up
} ObjectFile;

// A file that cannot be read has no symbols.
ObjectFile *LoadObjectFile(const char *path);
void FreeObjectFile(ObjectFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObjectFile, FreeObjectFile)

// The function that holds this address, or NULL. Addresses are those that the file itself gives.
Symbol *SymbolAtAddress(const ObjectFile *file, uint64_t address);

// The functions that the compiler inlined into `symbol` at this address, outermost first.
GPtrArray *InlinedAtAddress(const ObjectFile *file, const Symbol *symbol, uint64_t address);

// The address that the byte at this offset is loaded to, or 0.
uint64_t AddressOfOffset(const ObjectFile *file, uint64_t offset);

#endif
