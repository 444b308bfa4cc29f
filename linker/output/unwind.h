// The bytes of the unwind tables that arrange/unwind.c pruned, and of their index.
#ifndef LINKER_OUTPUT_UNWIND_H
#define LINKER_OUTPUT_UNWIND_H

#include "linker/link.h"

// Once the layout is known.
void FillUnwindIndex(Link *link);

// Mends the copy of a section, if it is an unwind table from which records were cut.
void MendUnwindTable(const Link *link, const InputSection *section, uint8_t *copy);

#endif
