// Applying relocations.
#ifndef LINKER_OUTPUT_RELOCATE_H
#define LINKER_OUTPUT_RELOCATE_H

#include "linker/link.h"

// `copy` holds what remains of the section after its cuts.
void ApplyRelocs(const Link *link, const InputSection *section, uint8_t *copy);

#endif
