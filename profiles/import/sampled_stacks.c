// Each frame takes constant time, on average.
#include "profiles/import/sampled_stacks.h"

#include "profiles/analysis/totals.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

SampledStacks NewSampledStacks(const char *mode, const char *unit) {
  Profile *profile = NewProfile(mode);
  g_free(profile->unit);
  profile->unit = g_utf8_make_valid(unit, -1);
  profile->has_stacks = true;
  profile->self_basis = profile->total_basis = BASIS_SAMPLED;
  profile->total_seconds = 0;
  return (SampledStacks){profile, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         NO_PATH, 0};
}

void ClearSampledStacks(SampledStacks *stacks) {
  g_clear_pointer(&stacks->profile, FreeProfile);
  g_clear_pointer(&stacks->function_ids, g_hash_table_unref);
}

static FunctionId InternFunction(SampledStacks *stacks, const char *name, const char *module) {
  g_autofree char *key = g_strconcat(name, "\n", module, NULL);
  gpointer id = NULL;
  if (!g_hash_table_lookup_extended(stacks->function_ids, key, NULL, &id)) {
    id = GUINT_TO_POINTER(AddFunction(stacks->profile, name, module, 0));
    g_hash_table_insert(stacks->function_ids, g_steal_pointer(&key), id);
  }
  return GPOINTER_TO_UINT(id);
}

bool PushFrame(SampledStacks *stacks, const char *name, const char *module, GError **error) {
  if (++stacks->depth > MAX_PROFILE_DEPTH)
    return SetError(error, "a stack is deeper than the limit of %d", MAX_PROFILE_DEPTH);
  stacks->top = InternPath(stacks->profile, stacks->top, InternFunction(stacks, name, module));
  if (stacks->profile->paths->len > MAX_PROFILE_PATHS)
    return SetError(error, "more call paths than the limit of %d", MAX_PROFILE_PATHS);
  return true;
}

void EndStack(SampledStacks *stacks, double weight) {
  PathAt(stacks->profile, stacks->top)->self_seconds += weight;
  stacks->profile->total_seconds += weight;
  stacks->top = NO_PATH;
  stacks->depth = 0;
}

Profile *FinishSampledStacks(SampledStacks *stacks, uint64_t samples) {
  Profile *profile = g_steal_pointer(&stacks->profile);
  FOR_EACH (CallPath, path, profile->paths)
    path->calls = path->errors = path->collisions = UNKNOWN_COUNT;
  profile->samples = samples;
  WarnOfFewSamples(profile);
  return profile;
}
