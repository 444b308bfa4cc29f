// What the linker says about itself.
#ifndef LINKER_COMMAND_USAGE_H
#define LINKER_COMMAND_USAGE_H

#include <stdnoreturn.h>

// `topic` is "help", "describe", or anything else for the version.
noreturn void ExplainAndExit(const char *topic);

#endif
