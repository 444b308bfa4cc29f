// libFuzzer's entry to the parser of gprof's text.
#include "profiles/import/gprof_text.h"

#include "tests/fuzz/use_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  return FuzzParser(ParseGprofText, bytes, size);
}
