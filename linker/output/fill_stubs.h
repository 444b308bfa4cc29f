// The bytes of the stubs that arrange/indirect.c made room for, and of their relocations.
#ifndef LINKER_OUTPUT_FILL_STUBS_H
#define LINKER_OUTPUT_FILL_STUBS_H

#include "linker/link.h"

// Once the layout is known.
void FillStubs(Link *link);

#endif
