// The contents of the global offset table, whose slots arrange/got.c handed out.
#ifndef LINKER_OUTPUT_FILL_GOT_H
#define LINKER_OUTPUT_FILL_GOT_H

#include "linker/link.h"

// Once the layout is known.
void FillGot(Link *link);

#endif
