// The addresses of the global symbols.
#ifndef LINKER_OUTPUT_PLACE_SYMBOLS_H
#define LINKER_OUTPUT_PLACE_SYMBOLS_H

#include "linker/link.h"

// Once the sections have theirs.
void PlaceSymbols(Link *link);

#endif
