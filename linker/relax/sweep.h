// The sweep schedule: relaxation as the 2008 linker did it.
#ifndef LINKER_RELAX_SWEEP_H
#define LINKER_RELAX_SWEEP_H

#include "linker/link.h"

// Gives every site its final form.
void RelaxBySweeps(Link *link);

#endif
