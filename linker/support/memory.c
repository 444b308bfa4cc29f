// A link touches most of its memory once, so what it costs is page faults, not the allocator. The
// arena asks for huge pages, which take one fault where ordinary pages take 512.
#include "linker/support/memory.h"

#include "linker/support/bytes.h"
#include <malloc.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, ARENA_STEP = 16 * HUGE_PAGE, CACHE_LINE = 64, FIRST_CAPACITY = 16 };

ATPOS_HELPER void *Checked(void *memory, size_t size) {
  if (!memory)
    Fail("out of memory: cannot allocate %zu bytes", size);
  return memory;
}

// A large array gets huge pages too, as many as fit into it.
ATPOS_HELPER void *WithHugePages(void *memory, size_t size) {
  uintptr_t start = AlignUp((uintptr_t)Checked(memory, size), HUGE_PAGE);
  uintptr_t end = ((uintptr_t)memory + size) / HUGE_PAGE * HUGE_PAGE;
  if (start < end)
    madvise((void *)start, end - start, MADV_HUGEPAGE);
  return memory;
}

UNTRACED void *AllocateZeroed(size_t count, size_t size) {
  return WithHugePages(calloc(count ? count : 1, size), count * size);
}

UNTRACED void *AllocateBuffer(size_t size) {
  return WithHugePages(malloc(size ? size : 1), size);
}

UNTRACED void *GrowItems(void *items, uint32_t *capacity, size_t item_size) {
  if (*capacity > UINT32_MAX / 4)
    Fail("the input has more than %u items of one kind", *capacity);
  *capacity = *capacity ? *capacity * 2 : FIRST_CAPACITY;
  return Checked(realloc(items, *capacity * item_size), *capacity * item_size);
}

#ifdef __SANITIZE_ADDRESS__

// The sanitizer has a heap of its own.
void PrepareHeap(void) {
}

// An overrun inside the arena would go unseen.
void *AllocateInArena(size_t size) {
  return AllocateZeroed(size, 1);
}

#else

// Growing arrays, buffers and libelf's records come from malloc, and cost a link thousands of
// faults. So malloc is made to take many huge pages' worth of addresses at once, to skip to the
// first whole one, and to keep what is freed for the next object.
UNTRACED void PrepareHeap(void) {
  enum { HUGE_PAGES = 16, MORE_THAN_IS_FREE = 256 << 10, BOOKKEEPING_BYTES = 64 };
  mallopt(M_TOP_PAD, (HUGE_PAGES + 1) * HUGE_PAGE);
  mallopt(M_MMAP_THRESHOLD, HUGE_PAGES * HUGE_PAGE); // anything larger gets pages of its own
  mallopt(M_TRIM_THRESHOLD, -1);
  static void *volatile skipped; // or the compiler would drop a block that no one uses
  skipped = AllocateBuffer(MORE_THAN_IS_FREE);
  // malloc has written behind the block, and a page that is in use can no longer become huge.
  uintptr_t start = AlignUp((uintptr_t)skipped + MORE_THAN_IS_FREE + BOOKKEEPING_BYTES, HUGE_PAGE);
  madvise((void *)start, HUGE_PAGES * HUGE_PAGE, MADV_HUGEPAGE);
  skipped = realloc(skipped, start - (uintptr_t)skipped);
}

ATPOS_HELPER uintptr_t MapHugePages(size_t size) {
  size += HUGE_PAGE;
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Checked(memory == MAP_FAILED ? NULL : memory, size);
  madvise(memory, size, MADV_HUGEPAGE);
  return AlignUp((uintptr_t)memory, HUGE_PAGE);
}

ATPOS_HELPER uintptr_t TakeFromArena(size_t size) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static uintptr_t next, end;

  size = AlignUp(size, CACHE_LINE);
  pthread_mutex_lock(&lock);
  if (end - next <= size) {
    next = MapHugePages(size + ARENA_STEP);
    end = next + size + ARENA_STEP;
  }
  uintptr_t memory = next;
  next += size;
  pthread_mutex_unlock(&lock);
  return memory;
}

// Small records come from a slab of the thread's own, so that threads share no lock or cache line.
UNTRACED void *AllocateInArena(size_t size) {
  enum { SLAB_BYTES = 64 << 10, SMALL_BYTES = SLAB_BYTES / 16 };
  static _Thread_local uintptr_t next, end;

  size = AlignUp(size, alignof(max_align_t));
  if (size > SMALL_BYTES)
    return (void *)TakeFromArena(size);
  if (end - next <= size) {
    next = TakeFromArena(SLAB_BYTES);
    end = next + SLAB_BYTES;
  }
  next += size;
  return (void *)(next - size);
}

#endif

UNTRACED char *Format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return Checked(length < 0 ? NULL : text, strlen(format));
}
