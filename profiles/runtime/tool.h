// The modes in which another tool counts, and writes a file when the process exits.
//
// Each of gprof.c and lines.c is linked only when `atpos-prof cc` asks for its symbol.
#ifndef PROFILES_RUNTIME_TOOL_H
#define PROFILES_RUNTIME_TOOL_H

#include "profiles/runtime/attach.h"

// Before the program's own constructors.
#define EARLY_CONSTRUCTOR __attribute__((constructor(101)))

#pragma GCC visibility push(hidden)

// Tells the recorder about this process, and has `flush` called if _exit or a signal ends it, which
// the tool itself would miss. NULL if nothing is recording.
SharedProcess *AtposStartTool(BuildKind build, void (*flush)(void));

#pragma GCC visibility pop

#endif
