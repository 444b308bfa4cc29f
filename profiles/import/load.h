// Opens a profile of any kind that the kit reads.
#ifndef PROFILES_IMPORT_LOAD_H
#define PROFILES_IMPORT_LOAD_H

#include "profiles/analysis/profile.h"

// `encoding` is a name that iconv knows, or NULL for UTF-8. Errors name the file.
Profile *LoadProfile(const char *path, const char *encoding, GError **error);

// The same for bytes in memory.
Profile *ParseProfile(const char *bytes, size_t size, const char *encoding, GError **error);

#endif
