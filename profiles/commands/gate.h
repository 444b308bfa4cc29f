// --fail-over: a gate passes only what it has shown.
#ifndef PROFILES_COMMANDS_GATE_H
#define PROFILES_COMMANDS_GATE_H

#include "profiles/commands/comparing.h"

// Returns the exit status, and says on stderr why it is not 0. Each step is held to the limit,
// against the one before and against the first.
int ApplyGate(const ComparingOptions *options, Ladder ladder);

#endif
