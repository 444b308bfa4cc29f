// The workload's files, and the folder that they go into.
#include "benchmarks/workload/gen.h"

#include "benchmarks/workload/archive_writer.h"
#include "benchmarks/workload/code.h"
#include "benchmarks/workload/object_writer.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include <errno.h>
#include <glib/gstdio.h>

// As in 2008, ten objects are named on the command line and the others come from an archive.
enum { DIRECT_UNITS = 10, LEAST_ARCHIVE_SHARE = 4 };

static const char archive_name[] = "lib.a";

static char *NameOfUnit(uint32_t unit) {
  return g_strdup_printf("unit%u.o", unit);
}

static bool IsOwnFile(const char *directory, const char *name) {
  if (strcmp(name, archive_name) != 0 && !g_pattern_match_simple("unit?.o", name))
    return false;
  g_autofree char *path = g_build_filename(directory, name, NULL);
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return false;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  return file != NULL && g_mapped_file_get_length(file) > 0 &&
         memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), GENERATOR_MARK,
                sizeof GENERATOR_MARK);
}

static bool ClaimFolder(const char *directory, GError **error) {
  if (g_mkdir_with_parents(directory, 0777) != 0)
    return SetError(error, "cannot make the folder %s: %s", directory, g_strerror(errno));
  g_autoptr(GDir) folder = g_dir_open(directory, 0, error);
  for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
    if ((g_str_has_suffix(name, ".o") || strcmp(name, archive_name) == 0) &&
        !IsOwnFile(directory, name))
      return SetError(error,
                      "%s/%s was not written by atpos gen, and would be replaced or linked with "
                      "the workload; move it or choose another folder",
                      directory, name);
  return folder != NULL;
}

static bool RemoveStaleUnits(const char *directory, uint32_t first, GError **error) {
  for (uint32_t unit = first; unit < DIRECT_UNITS; unit++) {
    g_autofree char *name = NameOfUnit(unit);
    g_autofree char *path = g_build_filename(directory, name, NULL);
    if (g_unlink(path) != 0 && errno != ENOENT)
      return SetError(error, "cannot remove %s: %s", path, g_strerror(errno));
  }
  return true;
}

// Adds the bytes of each file to `files`, in link order.
static bool BuildFiles(const Blueprint *blueprint, GPtrArray *files, GError **error) {
  uint32_t direct_units = CLAMP(blueprint->unit_count / LEAST_ARCHIVE_SHARE, 1, DIRECT_UNITS);
  ArchiveWriter archive = StartArchive();
  bool is_built = true;
  for (uint32_t unit = 0; is_built && unit < blueprint->unit_count; unit++) {
    Assembly *assembly = AssembleUnit(blueprint, unit);
    g_autoptr(GBytes) object = WriteObject(assembly, error);
    g_autofree char *name = NameOfUnit(unit);
    is_built = object != NULL;
    if (is_built && unit < direct_units)
      g_ptr_array_add(files, g_bytes_ref(object));
    else if (is_built)
      AddMember(&archive, name, object, assembly);
    FreeAssembly(assembly);
  }
  g_ptr_array_add(files, g_string_free_to_bytes(FinishArchive(&archive)));
  return is_built;
}

gboolean GenerateWorkload(const char *directory, double scale, uint64_t seed, Workload *workload,
                          GError **error) {
  if (!(scale >= MIN_SCALE && scale <= MAX_SCALE))
    return SetError(error, "the scale must be from %g to %d", MIN_SCALE, MAX_SCALE);
  if (!ClaimFolder(directory, error))
    return false;
  Blueprint blueprint = MakeBlueprint(scale, seed);
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  bool is_built = BuildFiles(&blueprint, files, error);
  *workload = (Workload){g_ptr_array_new_with_free_func(g_free), PredictChecksum(&blueprint)};
  g_free(blueprint.units);

  uint32_t direct_units = files->len - 1;
  for (uint32_t at = 0; at < files->len; at++) {
    g_autofree char *name = at < direct_units ? NameOfUnit(at) : g_strdup(archive_name);
    g_ptr_array_add(workload->inputs, g_build_filename(directory, name, NULL));
  }
  // The archive goes first: it is the one that a disk may have no room for.
  for (uint32_t at = files->len; is_built && at-- > 0;)
    is_built = WriteOutput(workload->inputs->pdata[at], g_bytes_get_data(files->pdata[at], NULL),
                           g_bytes_get_size(files->pdata[at]), error);
  return is_built && RemoveStaleUnits(directory, direct_units, error);
}
