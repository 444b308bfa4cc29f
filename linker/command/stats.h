// --stats: what was relaxed, and how long each pass took.
#ifndef LINKER_COMMAND_STATS_H
#define LINKER_COMMAND_STATS_H

#include "linker/link.h"

typedef struct {
  const char *name;
  double seconds;
} PassTime;

double SecondsNow(void);
void PrintStats(const Link *link, const PassTime *times, size_t count);

#endif
