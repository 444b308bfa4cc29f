// Builds a profile from stacks of named functions, each with a weight. Other profilers' samples all
// come down to that.
#ifndef PROFILES_IMPORT_SAMPLED_STACKS_H
#define PROFILES_IMPORT_SAMPLED_STACKS_H

#include "profiles/analysis/profile.h"

#define UNKNOWN_FUNCTION "[unknown]"

typedef struct {
  Profile *profile;
  GHashTable *function_ids; // by name and module
  PathId top;               // of the stack that is being built
  uint32_t depth;
} SampledStacks;

SampledStacks NewSampledStacks(const char *mode, const char *unit);
void ClearSampledStacks(SampledStacks *stacks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SampledStacks, ClearSampledStacks)

// Adds a callee to the stack that is being built. `module` may be NULL. Fails past a limit.
bool PushFrame(SampledStacks *stacks, const char *name, const char *module, GError **error);

// Gives that stack, which is not empty, its weight, and starts the next.
void EndStack(SampledStacks *stacks, double weight);

// Hands the profile over. `samples` may be UNKNOWN_COUNT.
Profile *FinishSampledStacks(SampledStacks *stacks, uint64_t samples);

#endif
