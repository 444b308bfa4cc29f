// The first look at the relocations of everything that is loaded.
#ifndef LINKER_ARRANGE_SCAN_H
#define LINKER_ARRANGE_SCAN_H

#include "linker/link.h"

// Checks them, reports undefined symbols, and finds each object's GOT slots and sites.
void ScanRelocs(Link *link);

#endif
