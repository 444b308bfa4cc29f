// The way into the linker, for main and for the fuzzers.
#ifndef LINKER_PASSES_H
#define LINKER_PASSES_H

#include "linker/command/options.h"

// Runs every pass in turn. Does not return if the link fails.
void RunLink(Options options);

#endif
