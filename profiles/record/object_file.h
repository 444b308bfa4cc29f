// The functions of an executable or shared library, from its symbol table or that of its separate
// debug file. Loading sorts the symbols; a lookup is a binary search.
#ifndef PROFILES_RECORD_OBJECT_FILE_H
#define PROFILES_RECORD_OBJECT_FILE_H

#include <elfutils/libdwfl.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t start;
  uint64_t size;
  char *name;    // a clone such as f.isra.0 or f.cold has the name of its original
  bool is_part;  // such as f.part.0, which gcc has split off from f, and which f calls
  bool is_cold;  // such as f.cold, to which f jumps
  uint64_t home; // the start of that f, if it has no namesake; else this symbol's own

  // These are empty until PlaceSymbol finds the function in the debug information.
  const char *source;
  uint32_t line;
  Dwarf_Die entry;
} Symbol;

typedef struct DebugInfo DebugInfo;

typedef struct {
  char *name;      // without its folder
  GArray *symbols; // Symbol, by address
  uint64_t entry;  // the address at which a program starts
  time_t modified; // when the file was built
  Elf *elf;        // NULL if the file cannot be read
  Dwfl *session;   // which finds the separate debug file
  Dwfl_Module *module;
  DebugInfo *debug; // private to debug_info.c, which also says how to free it
  void (*free_debug)(DebugInfo *debug);
} ObjectFile;

// A file that cannot be read has no symbols.
ObjectFile *LoadObjectFile(const char *path);
void FreeObjectFile(ObjectFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ObjectFile, FreeObjectFile)

// The function that holds this address, or NULL: never one that is merely near. Addresses are those
// that the file itself gives.
Symbol *SymbolAtAddress(const ObjectFile *file, uint64_t address);

// Whether the address is in one of the stubs through which the file calls shared libraries.
bool IsInStub(const ObjectFile *file, uint64_t address);

// Whether the file defines or uses a symbol of this name. Takes linear time.
bool MentionsSymbol(const ObjectFile *file, const char *name);

#endif
