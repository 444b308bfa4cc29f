// libFuzzer's entry to the parser of folded stacks.
#include "profiles/import/folded_text.h"

#include "tests/fuzz/use_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  return FuzzParser(ParseFoldedText, bytes, size);
}
