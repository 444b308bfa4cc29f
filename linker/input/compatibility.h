// Whether an object can join those that the link has.
#ifndef LINKER_INPUT_COMPATIBILITY_H
#define LINKER_INPUT_COMPATIBILITY_H

#include "linker/link.h"

// Ends the link if it cannot. Otherwise adds its needs to the link's ABI (see target/abi.h).
void CheckCompatibility(Link *link, const Object *object);

#endif
