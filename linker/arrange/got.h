// The global offset table. Position-independent code loads addresses from it, even in a static
// program; there is no loader to fill it in, so the linker does.
#ifndef LINKER_ARRANGE_GOT_H
#define LINKER_ARRANGE_GOT_H

#include "linker/link.h"

// Gives each request a slot.
void AssignGotSlots(Link *link);

// The offset in the GOT of the slot that was requested, or NO_SLOT.
uint32_t FindGotSlot(const Link *link, const Object *object, SlotRequest request);
#define NO_SLOT UINT32_MAX

#endif
