// Reads what gprof prints: its flat table, its call graph, or both.
#ifndef PROFILES_IMPORT_GPROF_TEXT_H
#define PROFILES_IMPORT_GPROF_TEXT_H

#include "profiles/analysis/profile.h"

// `text` is UTF-8. The profile has the mode "gprof", one root path a function, and arcs. A function
// has a module only where the text names its file. Text without any row is an error.
Profile *ParseGprofText(const char *text, size_t size, GError **error);

#endif
