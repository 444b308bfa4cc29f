// Where in the source an object file's code comes from, according to its debug information.
//
// A large library has far more of that than a profile touches. So a compilation unit is read only
// when an address in it is first asked for. All results belong to the object file.
#ifndef PROFILES_RECORD_DEBUG_INFO_H
#define PROFILES_RECORD_DEBUG_INFO_H

#include "profiles/record/object_file.h"

// One function at an address, and the line that it has reached.
typedef struct {
  Symbol *symbol; // NULL for code without a name
  bool is_inlined;
  bool is_helper;     // inlined code that counts as its caller's, such as an ATPOS_HELPER
  const char *source; // or NULL
  uint32_t line;      // or 0
} CodeLine;

// Fills in where a symbol's function starts in the source, if that is known.
void PlaceSymbol(ObjectFile *file, Symbol *symbol);

// CodeLine: the function at this address, and then each that was inlined into the one before.
const GArray *LinesAtAddress(ObjectFile *file, uint64_t address);

#endif
