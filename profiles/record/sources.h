// The source files of a sampled profile. Each one's text goes into the profile, so that its lines
// can still be shown after the file has been edited.
#ifndef PROFILES_RECORD_SOURCES_H
#define PROFILES_RECORD_SOURCES_H

#include "profiles/analysis/profile.h"
#include "profiles/record/object_file.h"

typedef struct {
  uint32_t index;  // in the profile's `sources`
  bool is_library; // by IsLibraryCode, or since the file is not on this machine
} KnownSource;

typedef struct Sources Sources;

Sources *NewSources(Profile *profile);
void FreeSources(Sources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, FreeSources)

// Adds each path once. `object` was built from it.
KnownSource InternSource(Sources *sources, const char *path, const ObjectFile *object);

#endif
