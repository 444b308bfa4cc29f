// Owning a folder, and replacing its files as one.
#include "benchmarks/trials/results_folder.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

enum { MAX_LIST_BYTES = 1024 * 1024, FILE_MODE = 0666, PROGRAM_MODE = 0777, FOLDER_MODE = 0777 };

typedef struct {
  char *name;
  GString *contents;
  int mode;
} Result;

static char *ListPath(const ResultsFolder *folder) {
  return g_strdup_printf("%s/.atpos-%s", folder->path, folder->command);
}

static bool CheckEmpty(const ResultsFolder *folder, GError **error) {
  g_autoptr(GDir) entries = g_dir_open(folder->path, 0, error);
  if (entries == NULL)
    return false;
  const char *name = g_dir_read_name(entries);
  return name == NULL ||
         SetError(error,
                  "%s: holds files that 'atpos %s' did not write, such as %s; give --out a new or "
                  "empty folder",
                  folder->path, folder->command, name);
}

bool OpenResultsFolder(ResultsFolder *folder, const char *path, const char *command,
                       GError **error) {
  *folder =
      (ResultsFolder){.path = g_strdup(path), .command = command, .files = NEW_GARRAY(Result)};
  if (g_mkdir_with_parents(path, FOLDER_MODE) != 0 || access(path, W_OK) != 0)
    return SetError(error, "%s: %s", path, g_strerror(errno));

  g_autofree char *list_path = ListPath(folder);
  if (!g_file_test(list_path, G_FILE_TEST_EXISTS) &&
      !(CheckEmpty(folder, error) && WriteOutput(list_path, "", 0, error)))
    return false;
  g_autoptr(GString) list = ReadInput(list_path, MAX_LIST_BYTES, error);
  if (list == NULL)
    return false;
  folder->previous = g_strsplit_set(list->str, "\r\n", -1);
  return true;
}

void AddResult(ResultsFolder *folder, const char *name, GString *contents) {
  g_array_append_vals(folder->files, &(Result){g_strdup(name), contents, FILE_MODE}, 1);
}

void AddExecutableResult(ResultsFolder *folder, const char *name, GString *contents) {
  g_array_append_vals(folder->files, &(Result){g_strdup(name), contents, PROGRAM_MODE}, 1);
}

// Writes a result beside its final place, where a rename can no longer run out of room.
static bool Stage(const ResultsFolder *folder, const char *stage, const Result *result,
                  GError **error) {
  g_autofree char *final = g_build_filename(folder->path, result->name, NULL);
  struct stat status;
  if (lstat(final, &status) == 0 &&
      !g_strv_contains((const char *const *)folder->previous, result->name))
    return SetError(error, "%s: 'atpos %s' did not write this file, and will not replace it", final,
                    folder->command);
  g_autofree char *staged = g_build_filename(stage, result->name, NULL);
  if (lstat(staged, &status) == 0)
    return SetError(error, "%s: two results have this name", final);
  if (g_file_set_contents_full(staged, result->contents->str, (gssize)result->contents->len,
                               G_FILE_SET_CONTENTS_NONE, result->mode, error))
    return true;
  g_prefix_error(error, "%s: ", final);
  return false;
}

static void RemoveFile(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  if (strchr(name, '/') == NULL)
    unlink(path);
}

static bool StageAndMove(const ResultsFolder *folder, const char *stage, GError **error) {
  g_autoptr(GString) list = g_string_new(NULL);
  FOR_EACH (Result, result, folder->files) {
    if (!Stage(folder, stage, result, error))
      return false;
    g_string_append_printf(list, "%s\n", result->name);
  }
  g_autofree char *list_path = ListPath(folder);
  if (!WriteOutput(list_path, list->str, list->len, error))
    return false;

  for (char **name = folder->previous; *name != NULL; name++)
    RemoveFile(folder->path, *name);
  FOR_EACH (Result, result, folder->files) {
    g_autofree char *staged = g_build_filename(stage, result->name, NULL);
    g_autofree char *final = g_build_filename(folder->path, result->name, NULL);
    if (rename(staged, final) != 0)
      return SetError(error, "%s: %s", final, g_strerror(errno));
  }
  return true;
}

static bool Publish(const ResultsFolder *folder, GError **error) {
  g_autofree char *stage = g_build_filename(folder->path, ".atpos-XXXXXX", NULL);
  if (mkdtemp(stage) == NULL)
    return SetError(error, "%s: %s", folder->path, g_strerror(errno));
  bool moved = StageAndMove(folder, stage, error);
  FOR_EACH (Result, result, folder->files)
    RemoveFile(stage, result->name);
  rmdir(stage);
  return moved;
}

bool PublishResults(const ResultsFolder *folder, GError **error) {
  HeldSignals held = HoldSignals();
  bool published = Publish(folder, error);
  ReleaseSignals(&held);
  return published;
}
