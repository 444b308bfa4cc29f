// What becomes of the unwind tables, which input/unwind_records.h explains.
#ifndef LINKER_ARRANGE_UNWIND_H
#define LINKER_ARRANGE_UNWIND_H

#include "linker/link.h"

// Cuts the records of discarded functions and, for --eh-frame-hdr, makes room to index the rest.
void PruneUnwindTables(Link *link);

// The index is a header, and two 32-bit numbers for each function.
enum { UNWIND_INDEX_HEADER = 12, UNWIND_INDEX_ENTRY = 8 };

#endif
