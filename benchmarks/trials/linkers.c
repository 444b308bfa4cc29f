// Finds the back ends at run time, so that one that a student adds takes part like the others.
#include "benchmarks/trials/linkers.h"

#include <string.h>

#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define BACK_END_PREFIX "atpos-ld-"

static const char *const course_order[] = {"naive", "cursor", "hash", "tree", "btree", "flat"};

// mold usually leaves a child to tidy up while it exits; --no-fork counts that time and memory.
static const Linker peers[] = {
    {.name = "gnu-ld", .is_peer = true},
    {.name = "mold", .program = "mold", .options = "--no-fork", .is_peer = true},
};

static int PlaceInCourse(const Linker *linker) {
  size_t place = 0;
  while (place < G_N_ELEMENTS(course_order) && !g_str_equal(linker->name, course_order[place]))
    place++;
  return (int)place;
}

bool IsInCourse(const Linker *linker) {
  return PlaceInCourse(linker) < (int)G_N_ELEMENTS(course_order);
}

static int CompareBackEnds(const void *left, const void *right) {
  int order = PlaceInCourse(left) - PlaceInCourse(right);
  return order != 0 ? order : strcmp(((const Linker *)left)->name, ((const Linker *)right)->name);
}

GArray *FindBackEnds(GError **error) {
  g_autofree char *folder = InstalledPath("bin");
  g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
  if (entries == NULL)
    return NULL;
  g_autoptr(GArray) linkers = NEW_GARRAY(Linker);
  for (const char *name; (name = g_dir_read_name(entries)) != NULL;) {
    g_autofree char *program = g_build_filename(folder, name, NULL);
    if (!g_str_has_prefix(name, BACK_END_PREFIX) || !IsInstalled(program))
      continue;
    Linker linker = {.name = g_strdup(name + strlen(BACK_END_PREFIX)),
                     .program = g_steal_pointer(&program)};
    g_array_append_val(linkers, linker);
  }
  if (linkers->len == 0) {
    SetError(error, "%s: holds no " BACK_END_PREFIX "* programs; run 'make' to build them", folder);
    return NULL;
  }
  g_array_sort(linkers, CompareBackEnds);
  return g_steal_pointer(&linkers);
}

void AddPeers(GArray *linkers) {
  g_array_append_vals(linkers, peers, G_N_ELEMENTS(peers));
}

const char *LinkerProgram(const Linker *linker, const Toolchain *toolchain) {
  return linker->program != NULL ? linker->program : toolchain->gnu_linker;
}
