// --gc-sections: dropping the sections that the program cannot reach.
#ifndef LINKER_ARRANGE_UNUSED_H
#define LINKER_ARRANGE_UNUSED_H

#include "linker/link.h"

// Discards them, if the option was given. No section has an output section yet.
void DropUnusedSections(Link *link);

#endif
