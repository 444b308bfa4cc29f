// libFuzzer's entry to the loader of profile files. What loads must also save and load again.
#include "profiles/import/load.h"
#include "tests/fuzz/use_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(Profile) profile = ParseProfile((const char *)bytes, size, NULL, &error);
  g_assert((profile == NULL) == (error != NULL));
  if (profile == NULL)
    return 0;
  UseProfile(profile, size);

  g_autoptr(GString) saved = g_string_new(NULL);
  AppendProfileJson(saved, profile);
  g_autoptr(Profile) again = ParseProfileJson(saved->str, saved->len, &error);
  g_assert_no_error(error);
  g_assert(again->paths->len == profile->paths->len);
  return 0;
}
