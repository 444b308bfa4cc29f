// Memory for the linker's records. It lives as long as the process, and running out ends the link.
#ifndef LINKER_SUPPORT_MEMORY_H
#define LINKER_SUPPORT_MEMORY_H

#include "linker/support/error.h"
#include "linker/support/untraced.h"
#include <atpos/index.h>

// Makes malloc cheaper for a short run. To be called once, at the start.
void PrepareHeap(void);

// Zeroed memory from the arena, for any thread. It cannot be freed.
void *AllocateInArena(size_t size) __attribute__((returns_nonnull));

#define ARENA_ARRAY(Type, count)                                                                   \
  (ATPOS_COUNT_ALLOCATION(#Type, (count), (count) * sizeof(Type)),                                 \
   (Type *)AllocateInArena((count) * sizeof(Type)))
#define ARENA_NEW(Type) ARENA_ARRAY(Type, 1)
#define ARENA_BUFFER(size) (ATPOS_COUNT_ALLOCATION("uint8_t[]", 1, (size)), AllocateInArena(size))

// malloc, for any thread.
void *AllocateBuffer(size_t size) __attribute__((returns_nonnull));

// printf into a new string.
char *Format(const char *format, ...) PRINTF_LIKE;

// An array that grows. Zeroed, it is empty. `items` may move on each PUSH, and may be freed.
#define VECTOR(Type)                                                                               \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count;                                                                                \
    uint32_t capacity;                                                                             \
  }

typedef VECTOR(const char *) Strings;

void *GrowItems(void *items, uint32_t *capacity, size_t item_size) __attribute__((returns_nonnull));

#define PUSH(vector, ...)                                                                          \
  do {                                                                                             \
    if ((vector).count == (vector).capacity)                                                       \
      (vector).items = GrowItems((vector).items, &(vector).capacity, sizeof *(vector).items);      \
    (vector).items[(vector).count] = (__VA_ARGS__);                                                \
    (vector).count++;                                                                              \
  } while (0)

// Points `item` at each element in turn, of a vector or anything else with items and a count.
#define FOR_EACH(item, vector)                                                                     \
  for (__auto_type item = (vector).items; item && item < (vector).items + (vector).count; item++)

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#endif
