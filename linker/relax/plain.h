// A site's bytes are plain if no symbol and no other relocation lies among them. Only then may some
// of them be cut.
#ifndef LINKER_RELAX_PLAIN_H
#define LINKER_RELAX_PLAIN_H

#include "linker/input/object.h"

// Keeps each site of the object whose bytes are not plain from shrinking.
void PinSitesThatAreNotPlain(const Object *object);

#endif
