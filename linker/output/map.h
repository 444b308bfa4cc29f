// -Map: where everything went.
#ifndef LINKER_OUTPUT_MAP_H
#define LINKER_OUTPUT_MAP_H

#include "linker/link.h"

// Does nothing unless a map was asked for.
void WriteMap(Link *link);

#endif
