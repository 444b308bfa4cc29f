// Finds the waiting sites that cuts have brought within reach, without looking at the others.
#ifndef LINKER_RELAX_WATCH_H
#define LINKER_RELAX_WATCH_H

#include "linker/support/memory.h"

// What a site waits for.
typedef struct {
  int32_t distance;   // to its target, when it was last measured; negative if that lies in front
  uint32_t shortfall; // the bytes yet to be cut from that span; 0 if it waits for nothing
} Wait;

// Shrinks the site `id`, whose wait is over, and says what it waits for next.
typedef Wait Wake(void *context, RelocId id);

// The sites of one merged section, from left to right.
typedef struct {
  Index *index;
  RelocId first;
  uint32_t count;
  const Wait *waits; // by id - first
  Wake *wake;
  void *context;
} WaitingSites;

// Wakes each site whose wait is over, until there is none. Returns how many rounds made a cut.
uint32_t WatchSites(WaitingSites sites);

#endif
