// Settles the sites that need no index, because no cut can change what becomes of them.
#ifndef LINKER_RELAX_AT_ONCE_H
#define LINKER_RELAX_AT_ONCE_H

#include "linker/link.h"

// Pins the sites that can never shrink, and shrinks those that fit before any cut is made. It
// counts the others in `open_sites`. The segments have been numbered.
void SettleSitesAtOnce(Link *link);

#endif
