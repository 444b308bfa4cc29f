// Text files about the link: where everything went (-Map), and what was read (--dependency-file).
#ifndef LINKER_OUTPUT_LISTINGS_H
#define LINKER_OUTPUT_LISTINGS_H

#include "linker/link.h"

// Writes those that the options ask for.
void WriteListings(Link *link);

#endif
