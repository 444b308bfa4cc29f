// Plain arrays.
#include "profiles/support/arrays.h"

void *AllocateZeroed(size_t count, size_t size) {
  return g_malloc0_n(MAX(count, 1), size);
}
