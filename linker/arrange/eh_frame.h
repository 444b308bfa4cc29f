// Unwind tables, which exceptions and thread cancellation walk.
#ifndef LINKER_ARRANGE_EH_FRAME_H
#define LINKER_ARRANGE_EH_FRAME_H

#include "linker/link.h"

// Cuts the records of discarded functions.
void PruneUnwindTables(Link *link);

// Mends the copy of a section, if it is an unwind table from which records were cut.
void MendUnwindTable(const Link *link, const InputSection *section, uint8_t *copy);

#endif
