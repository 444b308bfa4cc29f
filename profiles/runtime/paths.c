// Grows a thread's tree of call paths, and keeps it within its limits.
//
// Nothing here locks. If a signal handler adds a child while its parent is being given another, one
// of the two drops out of the list of children and is added again later. The recorder reads the
// table, not the lists, and merges such twins.
#include "profiles/runtime/tracer.h"

#include <link.h>

// The key of a path that an ended process left behind. Addresses differ from process to process.
#define INHERITED ((uintptr_t)1)

// Done at the first call, since a library may be unloaded before the end.
static CodePlace Locate(uintptr_t function) {
  CodePlace place = AtposLocate((const void *)function);
  // In a static executable, the loader knows only the first segment.
  if (!place.address)
    place = (CodePlace){atpos_executable, (uint32_t)(function - _r_debug.r_map->l_addr)};
  return place;
}

static uint32_t FindChild(const SharedPath *paths, uint32_t parent, uintptr_t function) {
  CodePlace place = {0};
  for (uint32_t child = paths[parent].first_child; child; child = paths[child].next_sibling) {
    if (paths[child].function == function)
      return child;
    if (paths[child].function != INHERITED)
      continue;
    if (!place.address)
      place = Locate(function);
    if (paths[child].address == place.address && paths[child].object == place.object)
      return child;
  }
  return 0;
}

static uint32_t AddChild(SharedPath *paths, uint32_t parent, uintptr_t function, uint32_t limit) {
  uint32_t child = AtposTakeIndex(&atpos_region->last_path, limit);
  if (!child)
    return 0;
  CodePlace place = Locate(function);
  paths[child].parent = parent;
  paths[child].depth = paths[parent].depth + 1;
  paths[child].next_sibling = paths[parent].first_child;
  paths[child].object = place.object;
  paths[child].address = place.address;
  PUBLISH(paths[parent].first_child, child);
  return child;
}

static uint32_t FindOrAddChild(Tracer *tracer, uint32_t parent, uintptr_t function,
                               uint32_t limit) {
  uint32_t child = FindChild(tracer->paths, parent, function);
  if (!child)
    child = AddChild(tracer->paths, parent, function, limit);
  if (child && tracer->paths[child].function != function) {
    PUBLISH(tracer->paths[child].function, function);
    SkipTime(tracer);
  }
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

// Visits the tree in depth-first order, without a stack.
static void InheritTree(SharedPath *paths, uint32_t root) {
  uint32_t path = paths[root].first_child;
  while (path) {
    if (paths[path].function)
      PUBLISH(paths[path].function, INHERITED);
    if (paths[path].first_child) {
      path = paths[path].first_child;
      continue;
    }
    while (path != root && !paths[path].next_sibling)
      path = paths[path].parent;
    path = paths[path].next_sibling;
  }
}

uint32_t AtposTakeTree(void) {
  Region *region = atpos_region;
  for (uint32_t index = OBSERVE(region->last_thread); index > 0; index--) {
    SharedThread *thread = &region->threads[index];
    uint32_t root = OBSERVE(thread->is_process_gone) && OBSERVE(thread->root)
                        ? __atomic_exchange_n(&thread->root, 0, __ATOMIC_ACQ_REL)
                        : 0;
    if (root) {
      InheritTree(region->paths, root);
      return root;
    }
  }
  return AtposTakeIndex(&region->last_path, MAX_PATHS);
}
