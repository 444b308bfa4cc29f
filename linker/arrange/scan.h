// The first look at the relocations of everything that is loaded.
#ifndef LINKER_ARRANGE_SCAN_H
#define LINKER_ARRANGE_SCAN_H

#include "linker/link.h"

// Checks them, reports undefined symbols, and finds the GOT slots and stubs that they need.
void ScanRelocs(Link *link);

#endif
