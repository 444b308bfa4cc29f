// Reads source files into a profile, within a limit on their size.
#include "profiles/record/sources.h"

#include "profiles/analysis/library.h"
#include "profiles/support/files.h"

#include <sys/stat.h>

enum { MAX_TEXT_BYTES = MAX_PROFILE_BYTES / 4 }; // of all sources together

struct Sources {
  Profile *profile;
  GHashTable *known; // path to KnownSource
  size_t room;
  bool has_warned;
};

Sources *NewSources(Profile *profile) {
  Sources *sources = g_new(Sources, 1);
  *sources = (Sources){.profile = profile,
                       .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       .room = MAX_TEXT_BYTES};
  return sources;
}

void FreeSources(Sources *sources) {
  g_hash_table_unref(sources->known);
  g_free(sources);
}

static KnownSource AddSourceFile(Sources *sources, const char *path, const ObjectFile *object) {
  struct stat status;
  bool exists = stat(path, &status) == 0 && S_ISREG(status.st_mode);
  KnownSource source = {sources->profile->sources->len,
                        !exists || IsLibraryCode(object->name, path)};
  // Figures beside other text than was compiled would blame the wrong lines.
  bool is_edited = !source.is_library && status.st_mtime > object->modified;
  g_autoptr(GString) text = exists && !is_edited ? ReadInput(path, sources->room, NULL) : NULL;
  sources->room -= text ? text->len : 0;
  AddSource(sources->profile, path, text ? text->str : NULL);

  if (is_edited && !sources->has_warned) {
    AddWarning(sources->profile,
               "%s is newer than %s, so its text is left out; to see it, build and record again",
               path, object->name);
    sources->has_warned = true;
  }
  return source;
}

KnownSource InternSource(Sources *sources, const char *path, const ObjectFile *object) {
  KnownSource *known = g_hash_table_lookup(sources->known, path);
  if (!known) {
    known = g_new(KnownSource, 1);
    *known = AddSourceFile(sources, path, object);
    g_hash_table_insert(sources->known, g_strdup(path), known);
  }
  return *known;
}
