// Indirect functions, whose code is chosen when the program starts.
#ifndef LINKER_ARRANGE_INDIRECT_H
#define LINKER_ARRANGE_INDIRECT_H

#include "linker/link.h"

// Gives a stub to each one that the scan found in use.
void AddStubs(Link *link);

#endif
