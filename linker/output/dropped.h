// Relocations whose target is in a section that the program does not have.
#ifndef LINKER_OUTPUT_DROPPED_H
#define LINKER_OUTPUT_DROPPED_H

#include "linker/input/referent.h"
#include "linker/link.h"

ATPOS_HELPER bool IsDropped(Referent referent) {
  if (referent.global)
    return referent.global->is_dropped;
  return referent.section && !referent.section->output;
}

// The section that can stand in for `dropped` in a reference from `section`, or NULL.
InputSection *FindStandIn(const InputSection *section, const InputSection *dropped);

// The value that says "nothing" in `section`. Ends the link if the section cannot do without.
uint64_t ValueForNothing(const InputSection *section, Reloc reloc, const InputSection *dropped);

#endif
