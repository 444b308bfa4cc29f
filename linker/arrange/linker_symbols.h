// The symbols through which a program learns its own layout, such as _end and __init_array_start.
#ifndef LINKER_ARRANGE_LINKER_SYMBOLS_H
#define LINKER_ARRANGE_LINKER_SYMBOLS_H

#include "linker/link.h"

// Defines those that an object refers to and none defines.
void DefineLinkerSymbols(Link *link);

// Once the sections have their addresses.
void PlaceLinkerSymbols(Link *link);

#endif
