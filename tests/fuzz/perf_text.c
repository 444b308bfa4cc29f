// libFuzzer's entry to the parser of perf script's text.
#include "profiles/import/perf_text.h"

#include "tests/fuzz/use_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  return FuzzParser(ParsePerfText, bytes, size);
}
