// libFuzzer's entry to the parser of gperftools' files.
#include "profiles/import/gperftools.h"

#include "profiles/support/arrays.h"

static void Parse(const void *bytes, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CpuProfile) profile = ParseCpuProfile(bytes, size, &error);
  g_assert(!profile != !error);
  if (!profile)
    return;
  FOR_EACH (Stack, stack, profile->stacks) {
    g_assert(stack->depth >= 1 && stack->depth <= MAX_STACK_DEPTH);
    g_assert(stack->first + stack->depth <= profile->addresses->len);
    FindMapping(profile, g_array_index(profile->addresses, uint64_t, stack->first));
  }
}

// The input is also tried as each later part of a good file, so no seed is needed to get there.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static const uint64_t good[] = {0, 3, 0, 1000, 0, 1, 1, 0x1000, 0, 1, 0};
  static const size_t part_starts[] = {0, 5, G_N_ELEMENTS(good)};
  for (size_t i = 0; i < G_N_ELEMENTS(part_starts); i++) {
    size_t prefix_size = part_starts[i] * sizeof *good;
    char *file = g_malloc(MAX(prefix_size + size, 1));
    memcpy(file, good, prefix_size);
    memcpy(file + prefix_size, bytes, size);
    Parse(file, prefix_size + size);
    g_free(file);
  }
  return 0;
}
