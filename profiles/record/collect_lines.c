// The lines mode: runs gcov on the counts that the program wrote.
//
// The counts for /a/b.o go to DIRECTORY/a/b.gcda, so a recording never mixes with an earlier one.
// gcov wants the compiler's notes, /a/b.gcno, beside them, and is given a link.
#include "profiles/record/recording.h"

#include "profiles/import/gcov.h"
#include "profiles/support/error.h"

#include <stdio.h>
#include <unistd.h>

static void FindCountFiles(const char *path, GPtrArray *files) {
  g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
  if (!directory && g_str_has_suffix(path, ".gcda"))
    g_ptr_array_add(files, g_strdup(path));
  for (const char *name; directory && (name = g_dir_read_name(directory));) {
    g_autofree char *child = g_build_filename(path, name, NULL);
    FindCountFiles(child, files);
  }
}

static int ComparePaths(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

// clang writes the notes of gcc 4.8, which today's gcov cannot read. The bytes are reversed.
static bool AreNotesFromClang(FILE *notes) {
  static const char start[] = "oncg*804";
  char bytes[sizeof start] = "";
  return fread(bytes, sizeof start - 1, 1, notes) == 1 && g_str_equal(bytes, start);
}

static bool ReadCounts(const Recording *recording, const char *counts, Coverage *coverage,
                       GError **error) {
  g_autofree char *link =
      g_strdup_printf("%.*sgcno", (int)(strlen(counts) - strlen("gcda")), counts);
  const char *notes = link + strlen(recording->directory);
  FILE *stream = symlink(notes, link) == 0 || errno == EEXIST ? fopen(link, "rbe") : NULL;
  if (!stream)
    return SetError(error, "%s: %s; the compiler writes this file, so build the program again",
                    notes, g_strerror(errno));
  bool is_from_clang = AreNotesFromClang(stream);
  fclose(stream);

  const char *gcov = g_getenv("GCOV") ? g_getenv("GCOV") : "gcov";
  const char *const for_gcc[] = {gcov, "--json-format", "--stdout", counts, NULL};
  const char *const for_clang[] = {"llvm-cov", "gcov", "--intermediate-format", counts, NULL};
  Job job = {.arguments = is_from_clang ? for_clang : for_gcc, .directory = recording->directory};
  g_autofree char *text = ReadJobOutput(&job, error);
  if (!text)
    return false;
  if (!is_from_clang)
    return AddGcovJson(coverage, text, error);

  // llvm-cov writes this format only to a file.
  g_autofree char *name = g_path_get_basename(counts);
  g_autofree char *result = g_strdup_printf("%s/%s.gcov", recording->directory, name);
  g_autofree char *folder = g_path_get_dirname(notes);
  g_autofree char *rows = NULL;
  return g_file_get_contents(result, &rows, NULL, error) &&
         AddGcovRows(coverage, rows, folder, error);
}

bool CollectLines(Recording *recording, Profile *profile, GError **error) {
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  FindCountFiles(recording->directory, files);
  if (files->len == 0)
    return recording->outcome->signal ? FailAsNotFlushed(recording, error)
                                      : FailAsNotCompiled(recording, error);
  g_ptr_array_sort(files, ComparePaths);

  g_autoptr(Coverage) coverage = NewCoverage();
  for (guint i = 0; i < files->len; i++)
    if (!ReadCounts(recording, files->pdata[i], coverage, error))
      return false;
  FillProfileFromCoverage(profile, coverage);
  return true;
}
