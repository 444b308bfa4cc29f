// Profiles on disk: the kit's own JSON, described in docs/formats.md.
#ifndef PROFILES_ANALYSIS_PROFILE_FILE_H
#define PROFILES_ANALYSIS_PROFILE_FILE_H

#include "profiles/analysis/profile.h"
#include "profiles/support/json.h"

enum { PROFILE_FORMAT_VERSION = 1 };

// Reads the kit's own format from UTF-8 text.
Profile *ParseProfileJson(const char *text, size_t size, GError **error);

// Appends the kit's own format, one row a line.
void AppendProfileJson(GString *out, const Profile *profile);

// Writes that through WriteOutput.
bool SaveProfile(const Profile *profile, const char *path, GError **error);

// An array of Fact as an object, as the file and every report hold it.
json_t *JsonFacts(const GArray *facts);

#endif
