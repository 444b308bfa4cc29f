// libFuzzer's entry to the parser of gprof's text.
#include "profiles/import/gprof_text.h"

#include "tests/fuzz/use_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Profile) profile = ParseGprofText((const char *)bytes, size, &error);
  g_assert((profile == NULL) == (error != NULL));
  if (profile != NULL)
    UseProfile(profile, size);
  return 0;
}
