// libFuzzer's entry to objects and archives, with the sweep schedule.
#include "tests/fuzz/link_in_memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  LinkInEveryWay(bytes, size);
  return 0;
}
