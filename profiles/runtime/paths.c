// Grows a thread's tree of call paths, and keeps it within its limits.
//
// Nothing here locks. If a signal handler adds a child while its parent is being given another, one
// of the two drops out of the list of children and is added again later. The recorder reads the
// table, not the lists, and merges such twins.
#include "profiles/runtime/tracer.h"

#include <dlfcn.h>
#include <link.h>

static uint32_t FindChild(const SharedPath *paths, uint32_t parent, uintptr_t function) {
  uint32_t child = paths[parent].first_child;
  while (child && paths[child].function != function)
    child = paths[child].next_sibling;
  return child;
}

// Done now, since a library may be unloaded before the end. Unlike dladdr, this takes no lock.
static void Locate(SharedPath *path, uintptr_t function) {
  int saved_errno = errno;
  struct dl_find_object found;
  if (_dl_find_object((void *)function, &found) == 0) {
    path->object = AtposInternObject(found.dlfo_link_map->l_name);
    path->address = (uint32_t)(function - found.dlfo_link_map->l_addr);
  } else {
    // In a static executable, the loader knows only the first segment.
    path->object = AtposInternObject("");
    path->address = (uint32_t)(function - _r_debug.r_map->l_addr);
  }
  errno = saved_errno;
}

static uint32_t FindOrAddChild(Tracer *tracer, uint32_t parent, uintptr_t function,
                               uint32_t limit) {
  SharedPath *paths = tracer->paths;
  uint32_t child = FindChild(paths, parent, function);
  if (child)
    return child;
  child = AtposTakeIndex(&atpos_region->last_path, limit);
  if (!child)
    return 0;

  paths[child].parent = parent;
  paths[child].depth = paths[parent].depth + 1;
  paths[child].next_sibling = paths[parent].first_child;
  Locate(&paths[child], function);
  PUBLISH(paths[child].function, function);
  PUBLISH(paths[parent].first_child, child);
  SkipTime(tracer);
  return child;
}

// The outermost open call, such as main.
static uint32_t OutermostPath(const Tracer *tracer, uint32_t caller) {
  return tracer->top >= &tracer->frames[2] ? tracer->frames[2].caller : caller;
}

uint32_t AtposFindPath(Tracer *tracer, uint32_t caller, uintptr_t function) {
  uint32_t parent = caller;
  if (tracer->paths[caller].depth >= MAX_PATH_DEPTH) {
    atpos_region->lost[LOSS_TOO_DEEP] = true;
    parent = tracer->paths[caller].parent;
  }
  uint32_t path = FindOrAddChild(tracer, parent, function, MAX_FULL_PATHS);
  if (path)
    return path;
  path = FindOrAddChild(tracer, OutermostPath(tracer, caller), function, MAX_PATHS);
  atpos_region->lost[path ? LOSS_PATH_SHORTENED : LOSS_PATH_DROPPED] = true;
  return path;
}

uint32_t AtposAddRoot(void) {
  return AtposTakeIndex(&atpos_region->last_path, MAX_PATHS);
}
