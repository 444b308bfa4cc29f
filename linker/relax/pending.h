// The pending schedule: relaxation that does not repeat its work.
#ifndef LINKER_RELAX_PENDING_H
#define LINKER_RELAX_PENDING_H

#include "linker/link.h"

// Gives every site its final form.
void RelaxPendingSites(Link *link);

#endif
