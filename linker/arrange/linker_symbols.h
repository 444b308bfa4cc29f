// The symbols that no object defines: those that mark the layout, such as _end, and those of
// --defsym.
#ifndef LINKER_ARRANGE_LINKER_SYMBOLS_H
#define LINKER_ARRANGE_LINKER_SYMBOLS_H

#include "linker/link.h"

// Says what each stands for. output/place_symbols.c works out the addresses.
void DefineLinkerSymbols(Link *link);

// Whether C can name the section's bounds, as __start_NAME and __stop_NAME.
bool IsIdentifier(const char *name);

#endif
