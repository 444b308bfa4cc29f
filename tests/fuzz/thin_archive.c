// libFuzzer's entry to the parser of thin archives.
#include "linker/input/archive.h"

#include "tests/fuzz/link_in_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  if (IsThinArchive((MappedFile){.bytes = (uint8_t *)bytes, .size = size}))
    LinkInEveryWay(bytes, size);
  return 0;
}
