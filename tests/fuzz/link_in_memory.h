// Runs the whole linker on a file in memory. It replaces the three modules that touch the outside:
// messages, reading and writing. A link frees nothing, so ASan's hooks note what is left over.
#ifndef TESTS_FUZZ_LINK_IN_MEMORY_H
#define TESTS_FUZZ_LINK_IN_MEMORY_H

#include "linker/input/file.h"
#include "linker/output/file.h"
#include "linker/passes.h"
#include "linker/support/bytes.h"
#include <assert.h>
#include <sanitizer/allocator_interface.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_BLOCKS = 1 << 20, DISK_BYTES = 1 << 20 };

static MappedFile input = {.path = "input", .inode = 1};
static jmp_buf end_of_link;
static bool has_errors;
static _Thread_local bool is_linking;
static const volatile void *blocks[MOST_BLOCKS];
static size_t block_count;

// Formatting a message reads each of its arguments.
#define FORMAT_MESSAGE(format)                                                                     \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    has_errors = vsnprintf(NULL, 0, format, arguments) != 0;                                       \
    va_end(arguments);                                                                             \
  } while (0)

void Fail(const char *format, ...) {
  FORMAT_MESSAGE(format);
  longjmp(end_of_link, 1);
}

void FailUsage(const char *format, ...) {
  (void)format;
  abort();
}

void ReportError(const char *format, ...) {
  FORMAT_MESSAGE(format);
}

void StopIfErrors(void) {
  if (has_errors)
    longjmp(end_of_link, 1);
}

MappedFile MapFile(const char *path) {
  if (strcmp(path, input.path) != 0 || input.size == 0)
    Fail("cannot open %s", path);
  MappedFile file = input;
  file.bytes = memcpy(AllocateBuffer(input.size), input.bytes, input.size);
  return file;
}

OutputFile CreateOutputFile(const char *path, uint64_t size, mode_t mode) {
  (void)mode;
  if (size > DISK_BYTES)
    Fail("cannot write %s", path);
  return (OutputFile){.path = path, .size = size};
}

void WriteAt(const OutputFile *file, uint64_t offset, const void *bytes, size_t size) {
  static uint8_t disk[DISK_BYTES];
  assert(IsInside(offset, size, file->size));
  if (size > 0)
    memcpy(disk + offset, bytes, size);
}

void CommitOutputFile(const OutputFile *file) {
  (void)file;
}

static void NoteAllocation(const volatile void *block, size_t size) {
  (void)size;
  if (is_linking && block_count < MOST_BLOCKS)
    blocks[block_count++] = block;
}

static void NoteRelease(const volatile void *block) {
  for (size_t at = is_linking ? block_count : 0; at-- > 0;)
    if (blocks[at] == block) {
      blocks[at] = blocks[--block_count];
      return;
    }
}

// Alignment lets a small file ask for a gigabyte, which is allowed but slow. Here memory runs out.
const char *__asan_default_options(void) {
  return "allocator_may_return_null=1:max_allocation_size_mb=24";
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  (void)argc;
  (void)argv;
  __sanitizer_install_malloc_and_free_hooks(NoteAllocation, NoteRelease);
  return 0;
}

// `argument` joins the command line, in front of the input.
static void LinkInMemory(const uint8_t *bytes, size_t size, const char *argument) {
  const char *words[] = {"atpos-ld", "--threads=1", "--build-id", "-e0", "-uf", argument, "input"};
  input.bytes = (uint8_t *)bytes;
  input.size = size;
  has_errors = false;
  is_linking = true;
  if (setjmp(end_of_link) == 0)
    RunLink(ParseOptions(LENGTH(words), (char **)words));
  is_linking = false;
  while (block_count > 0)
    free((void *)blocks[--block_count]);
}

// With the input twice, its COMDAT groups are discarded.
static inline void LinkInEveryWay(const uint8_t *bytes, size_t size) {
  static const char *const arguments[] = {"-Map=map",         "input",         "--whole-archive",
                                          "--oformat=binary", "--gc-sections", "--eh-frame-hdr",
                                          "-zrelro"};
  for (size_t at = 0; at < LENGTH(arguments); at++)
    LinkInMemory(bytes, size, arguments[at]);
}

#endif
