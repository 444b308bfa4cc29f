// The functions behind <atpos/probe.h>.
#include "profiles/runtime/tracer.h"

#include <atpos/probe.h>
#include <stdio.h>
#include <unistd.h>

// Outside any profiled function, the counts go to the root, and the recorder gives them a row.
static SharedPath *CurrentPath(void) {
  Tracer *tracer = atpos_hooks == HOOKS_OFF ? NULL : AtposStartThread();
  return tracer ? &tracer->paths[tracer->shared->current] : NULL;
}

void AtposCountCollisions(uint64_t count) {
  SharedPath *path = CurrentPath();
  if (path)
    path->collisions += count;
}

void AtposCountError(void) {
  SharedPath *path = CurrentPath();
  if (path)
    path->errors++;
}

static SharedAllocation *FindAllocation(SharedPath *path, const char *type_name) {
  SharedAllocation *allocations = atpos_region->allocations;
  for (uint32_t index = path->first_allocation; index; index = allocations[index].next)
    if (strncmp(allocations[index].type, type_name, MAX_TYPE_NAME) == 0)
      return &allocations[index];

  uint32_t index = AtposTakeIndex(&atpos_region->last_allocation, MAX_ALLOCATIONS);
  if (!index) {
    atpos_region->lost[LOSS_ALLOCATION] = true;
    return NULL;
  }
  memcpy(allocations[index].type, type_name, strnlen(type_name, MAX_TYPE_NAME));
  allocations[index].next = path->first_allocation;
  PUBLISH(allocations[index].path, (uint32_t)(path - atpos_region->paths));
  PUBLISH(path->first_allocation, index);
  return &allocations[index];
}

void AtposCountAllocation(const char *type_name, uint64_t objects, uint64_t bytes) {
  SharedPath *path = CurrentPath();
  SharedAllocation *allocation = path ? FindAllocation(path, type_name) : NULL;
  if (allocation) {
    allocation->objects += objects;
    allocation->bytes += bytes;
  }
}

// The program may have changed its folder; the recorder has not.
static bool MakeAbsolute(const char *path, char absolute[PATH_MAX]) {
  char directory[PATH_MAX] = "";
  if (path[0] != '/' && !getcwd(directory, sizeof directory))
    return false;
  return snprintf(absolute, PATH_MAX, "%s%s%s", directory, *directory ? "/" : "", path) < PATH_MAX;
}

static bool AwaitAnswer(SnapshotDesk *desk) {
  while (IsHeld(&atpos_region->recorder_life)) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec++;
    if (sem_clockwait(&desk->answered, CLOCK_MONOTONIC, &deadline) == 0)
      return desk->succeeded;
  }
  return false;
}

static bool AskForSnapshot(const char *path) {
  SnapshotDesk *desk = &atpos_region->snapshot;
  LockRobustMutex(&desk->turn);
  while (sem_trywait(&desk->answered) == 0)
    continue; // left by a process that died while it waited
  bool succeeded =
      MakeAbsolute(path, desk->path) && sem_post(&desk->asked) == 0 && AwaitAnswer(desk);
  pthread_mutex_unlock(&desk->turn);
  return succeeded;
}

bool AtposWriteSnapshot(const char *path) {
  if (!CurrentPath())
    return false;
  Tracer *tracer = atpos_tracer;
  int saved_errno = errno;
  ChargeTimeIfTracing(tracer);
  uint32_t current = tracer->shared->current;
  tracer->shared->current = tracer->root;

  bool succeeded = AskForSnapshot(path);

  SkipTime(tracer);
  tracer->shared->current = current;
  errno = saved_errno;
  return succeeded;
}
