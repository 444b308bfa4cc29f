// What the handout has in place of the writer of mysteries. Its grader goes by a mystery's seal.
#include "benchmarks/course/mystery.h"

#include "profiles/support/error.h"

bool CanWriteMysteries(void) {
  return false;
}

GString *WriteMystery(G_GNUC_UNUSED Baseline *baseline, G_GNUC_UNUSED const char *seed,
                      GError **error) {
  SetError(error, NO_MYSTERIES);
  return NULL;
}

GString *WriteMysteryKey(Baseline *baseline, const char *seed, GError **error) {
  return WriteMystery(baseline, seed, error);
}

bool SealMystery(G_GNUC_UNUSED Baseline *baseline, G_GNUC_UNUSED Seal *seal, GError **error) {
  return SetError(error, NO_MYSTERIES);
}
