// Finds the recorder's region, and enters ELF files into it.
#include "profiles/runtime/attach.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

Region *atpos_region;
uint16_t atpos_executable;
void (*atpos_before_exit)(void);

uint32_t AtposTakeIndex(uint32_t *last, uint32_t limit) {
  uint32_t taken = OBSERVE(*last);
  while (taken < limit)
    if (__atomic_compare_exchange_n(last, &taken, taken + 1, true, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
      return taken + 1;
  return 0;
}

// `start` is where the file is mapped. Two threads may both add a file, which does no harm.
static uint16_t InternAbsolutePath(const char *path, const char *start) {
  static const char no_head[HEAD_BYTES];
  const char *head = memcmp(start, ELFMAG, SELFMAG) == 0 ? start : no_head;
  Region *region = atpos_region;
  for (uint32_t index = 1; index <= OBSERVE(region->last_object); index++)
    if (OBSERVE(region->objects[index].is_ready) &&
        strcmp(region->objects[index].path, path) == 0 &&
        memcmp(region->objects[index].head, head, HEAD_BYTES) == 0)
      return (uint16_t)index;

  size_t size = strlen(path) + 1;
  uint32_t index = size <= PATH_MAX ? AtposTakeIndex(&region->last_object, MAX_OBJECTS) : 0;
  if (index) {
    memcpy(region->objects[index].path, path, size);
    memcpy(region->objects[index].head, head, HEAD_BYTES);
    PUBLISH(region->objects[index].is_ready, true);
  }
  return (uint16_t)index;
}

// Apart, so that only a library opened by a relative name needs this much of a hook's stack.
__attribute__((noinline)) static uint16_t InternRelativePath(const char *name, const char *start) {
  char path[PATH_MAX];
  size_t size = strlen(name) + 1;
  if (size >= sizeof path || !getcwd(path, sizeof path - size))
    return 0;
  char *end = strchr(path, '\0');
  *end = '/';
  memcpy(end + 1, name, size);
  return InternAbsolutePath(path, start);
}

static uint16_t InternObject(const char *name, const char *start) {
  if (name[0] == '\0')
    return atpos_executable;
  // The kernel's own library is no file.
  return name[0] == '/' || strcmp(name, "linux-vdso.so.1") == 0 ? InternAbsolutePath(name, start)
                                                                : InternRelativePath(name, start);
}

// Unlike dladdr, _dl_find_object takes no lock.
CodePlace AtposLocate(const void *address) {
  int saved_errno = errno;
  CodePlace place = {0};
  struct dl_find_object found;
  if (_dl_find_object((void *)address, &found) == 0) {
    place.object = InternObject(found.dlfo_link_map->l_name, found.dlfo_map_start);
    place.address = (uint32_t)((uintptr_t)address - found.dlfo_link_map->l_addr);
  }
  errno = saved_errno;
  return place;
}

static Region *MapRegion(void) {
  const char *id = secure_getenv(REGION_VARIABLE);
  Region *region = id ? shmat((int)strtol(id, NULL, 10), NULL, 0) : MAP_FAILED;
  if (region == MAP_FAILED)
    return NULL;
  const char *volatile magic = REGION_MAGIC; // so that the compiler keeps the words in one piece
  if (strcmp(region->magic, magic) != 0) {
    shmdt(region);
    return NULL;
  }
  madvise(region, sizeof *region, MADV_DONTDUMP);
  return region;
}

bool AtposAttach(BuildKind build) {
  int saved_errno = errno;
  Region *region = MapRegion();
  if (region)
    region->seen[build] = true;
  if (region && build != BUILD_SAMPLE)
    region->wants_fast_timer = false; // its samples would only add to this build's times
  if (region && (region->wanted == build || region->wants_any_build)) {
    atpos_region = region;
    char path[PATH_MAX] = "";
    if (readlink("/proc/self/exe", path, sizeof path - 1) > 0)
      atpos_executable =
          InternAbsolutePath(path, (const char *)(getauxval(AT_PHDR) & -getauxval(AT_PAGESZ)));
  }
  errno = saved_errno;
  return atpos_region != NULL;
}
