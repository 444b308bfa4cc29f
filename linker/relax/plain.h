// A site's bytes are plain if no symbol and no other relocation lies among them. Only then may some
// of them be cut.
#ifndef LINKER_RELAX_PLAIN_H
#define LINKER_RELAX_PLAIN_H

#include "linker/link.h"

// Keeps each site whose bytes are not plain from shrinking.
void PinSitesThatAreNotPlain(Link *link);

#endif
