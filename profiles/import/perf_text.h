// Reads the text of `perf script`, with or without stacks and source lines.
#ifndef PROFILES_IMPORT_PERF_TEXT_H
#define PROFILES_IMPORT_PERF_TEXT_H

#include "profiles/analysis/profile.h"

// `text` is UTF-8. The profile has the mode "perf", and holds one event: a clock if there is one,
// in seconds; else cycles; else the first. Modules are executables and libraries.
Profile *ParsePerfText(const char *text, size_t size, GError **error);

#endif
