// Makes the calls that standard input lists on a back end. For each it prints the cells that the
// back end touched, and its answer. The items are relocations, in one section. study_models.js
// writes the input.
//
// -fsanitize=thread makes the compiler report every access to memory. This file takes those reports
// itself, so it is linked without the sanitizer.
#ifndef BACK_END
#define BACK_END "linker/index/hash.c"
#endif
#include BACK_END // NOLINT(bugprone-suspicious-include): its cells are private

#include <stdio.h>
#include <stdlib.h>

#define UNWATCHED __attribute__((no_sanitize("thread")))

static const Index *watched;
static uint32_t item_count;

UNWATCHED static void NoteInArray(const char *kind, const void *address, const void *array,
                                  size_t size, size_t first, size_t count) {
  size_t place = ((uintptr_t)address - (uintptr_t)array) / size;
  if (place < count)
    printf("%s%zu ", kind, first + place);
}

UNWATCHED static void NoteAccess(const void *address) {
  if (watched == NULL)
    return;
#if defined(LINKER_INDEX_PARTS_LISTS_H)
  for (uint32_t id = 0; id < item_count; id++)
    NoteInArray("item", address, watched->relocs[id], sizeof(RelocNode), id, 1);
#elif defined(LINKER_INDEX_PARTS_INTERVAL_TREE_H)
  NoteInArray("item", address, watched->nodes[RELOCS], sizeof(TreeNode), 0, item_count);
#else
  NoteInArray("item", address, watched->relocs.entries, sizeof(Entry), 0, item_count);
  NoteInArray("block", address, watched->cuts.cut, sizeof(uint64_t), 0, watched->cuts.block_count);
  NoteInArray("sum", address, watched->cuts.sums, sizeof(uint32_t), 0, watched->cuts.block_count);
#endif
}

// NOLINTBEGIN: the compiler chooses these names.
#define TAKE(name)                                                                                 \
  UNWATCHED void __tsan_##name(void *address) {                                                    \
    NoteAccess(address);                                                                           \
  }
#define TAKE_SIZE(bytes)                                                                           \
  TAKE(read##bytes) TAKE(write##bytes) TAKE(unaligned_read##bytes) TAKE(unaligned_write##bytes)
// clang-format off
TAKE_SIZE(1) TAKE_SIZE(2) TAKE_SIZE(4) TAKE_SIZE(8) TAKE_SIZE(16)
UNWATCHED void *__tsan_memcpy(void *to, const void *from, size_t size) { NoteAccess(from); return __builtin_memcpy(to, from, size); }
UNWATCHED void *__tsan_memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
UNWATCHED void __tsan_func_entry(void *caller) { (void)caller; }
UNWATCHED void __tsan_func_exit(void) {}
UNWATCHED void __tsan_init(void) {}
// clang-format on
// NOLINTEND

void *AllocateZeroed(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (memory == NULL)
    abort();
  return memory;
}

static uint32_t Ask(Index *index, char question, uint32_t first, uint32_t second) {
  if (question == 'f')
    return FindRelocAtPos(index, 0, first, second, NO_ID);
  if (question == 'p')
    return GetRelocPosition(index, first);
  CutRange(index, 0, first, second);
  return NO_ID;
}

int main(void) {
  static Index *index;
  char line[64];
  while (fgets(line, sizeof line, stdin) != NULL) {
    char *rest;
    uint32_t first = (uint32_t)strtoul(line + 1, &rest, 10);
    uint32_t second = (uint32_t)strtoul(rest, NULL, 10);
    if (line[0] == 'n') {
      item_count = first;
      index = NewIndex((IndexSize){.sections = 1, .relocs = first, .bytes = second});
      InsertSection(index, 0, second, 0);
    } else if (index == NULL) {
      return EXIT_FAILURE;
    } else if (line[0] == 'i') {
      InsertReloc(index, first, (Location){0, second}, (Location){NO_ID, 0});
    } else {
      watched = index;
      printf("%d\n", (int)Ask(index, line[0], first, second));
      watched = NULL;
    }
  }
  return EXIT_SUCCESS;
}
