// Shortens the paths that compilers record.
#include "profiles/import/source_path.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

// What follows `folder` in `path`, or NULL.
static const char *Below(const char *folder, const char *path) {
  if (!folder || !g_str_has_prefix(path, folder) || path[strlen(folder)] != '/')
    return NULL;
  return path + strlen(folder) + 1;
}

char *ShortSourcePath(const char *directory, const char *name) {
  // With -ffile-prefix-map the folder is relative too, and there is no better start than the
  // current one. libdw may have put that folder in front of the name already.
  g_autofree char *current = g_get_current_dir();
  g_autofree char *folder =
      g_canonicalize_filename(directory && !Below(directory, name) ? directory : ".", current);
  g_autofree char *path = g_canonicalize_filename(name, folder);

  // The compiler may have reached the current folder through a link, or not.
  g_autofree char *real_current = realpath(current, NULL);
  const char *rest = Below(current, path);
  rest = rest ? rest : Below(real_current, path);
  return g_strdup(rest ? rest : path);
}
