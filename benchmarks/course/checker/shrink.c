// Tries one edit after another, and keeps each one after which the script still fails: first
// dropping runs of calls, from half the script down to one call, and then lowering numbers. The
// model bends whatever an edit has made unlawful.
#include "benchmarks/course/checker/shrink.h"

#include "benchmarks/course/checker/model.h"
#include <stdlib.h>
#include <string.h>

// Short, because a hang takes all of it on every try.
#define CPU_SECONDS_A_TRY 0.05

typedef struct {
  Failure *best;
  Script edited;
  time_t deadline;
} Shrinker;

static const size_t number_offsets[] = {
    offsetof(Call, length),          offsetof(Call, gap),
    offsetof(Call, spare),           offsetof(Call, place.section),
    offsetof(Call, place.position),  offsetof(Call, target.section),
    offsetof(Call, target.position), offsetof(Call, table),
    offsetof(Call, name.number),     offsetof(Call, name.padding),
};

static uint32_t *NumberOf(const Script *script, uint32_t call, size_t offset) {
  return (uint32_t *)((char *)&script->calls[call] + offset);
}

static bool KeepIfItFails(Shrinker *shrinker) {
  Failure *best = shrinker->best;
  SettleScript(&shrinker->edited);
  bool is_same =
      shrinker->edited.count == best->script.count &&
      !memcmp(shrinker->edited.calls, best->script.calls, best->script.count * sizeof(Call));
  if (is_same)
    return false;
  Replay replay = ReplayScript(&shrinker->edited, CPU_SECONDS_A_TRY, false);
  if (replay.ending != best->replay.ending)
    return false;
  CopyScript(&shrinker->edited, &best->script);
  best->replay = replay;
  return true;
}

static bool HasTime(const Shrinker *shrinker) {
  return time(NULL) < shrinker->deadline;
}

static void CloseUp(uint32_t *id, uint32_t dropped) {
  if (*id != NO_ID && *id > dropped)
    --*id;
}

// Ids are dense, so what comes after a dropped section or relocation gets a new one.
static void Renumber(Call *call, const Call *dropped) {
  if (dropped->kind == INSERT_RELOC)
    CloseUp(&call->reloc, dropped->id);
  if (dropped->kind == INSERT_SECTION) {
    CloseUp(&call->place.section, dropped->id);
    CloseUp(&call->target.section, dropped->id);
  }
  if (dropped->kind == INSERT_SECTION && call->kind == JOIN_SECTIONS)
    CloseUp(&call->id, dropped->id);
}

static bool TryDropping(Shrinker *shrinker, uint32_t first, uint32_t end) {
  const Script *script = &shrinker->best->script;
  Script *edited = &shrinker->edited;
  CopyScript(script, edited);
  edited->count = first;
  for (uint32_t at = end; at < script->count; at++) {
    Call call = script->calls[at];
    for (uint32_t dropped = end; dropped-- > first;)
      Renumber(&call, &script->calls[dropped]);
    edited->calls[edited->count++] = call;
  }
  return KeepIfItFails(shrinker);
}

static bool DropCalls(Shrinker *shrinker) {
  const Script *script = &shrinker->best->script;
  bool changed = TryDropping(shrinker, shrinker->best->replay.call + 1, script->count);
  for (uint32_t run = (script->count + 1) / 2; run > 0; run /= 2)
    for (uint32_t first = 0; first + run <= script->count && HasTime(shrinker);)
      if (TryDropping(shrinker, first, first + run))
        changed = true;
      else
        first += run;
  return changed;
}

// Lowers one number in the calls [first, end), wherever it is large enough. Lowering all positions
// at once keeps the coincidences among them, on which a fault often depends.
static bool TryLowering(Shrinker *shrinker, uint32_t first, uint32_t end, size_t offset,
                        uint32_t step) {
  CopyScript(&shrinker->best->script, &shrinker->edited);
  for (uint32_t at = first; at < end && at < shrinker->edited.count; at++) {
    uint32_t *number = NumberOf(&shrinker->edited, at, offset);
    if (*number != NO_ID && *number >= step)
      *number -= step;
  }
  return KeepIfItFails(shrinker);
}

static bool LowerNumbers(Shrinker *shrinker) {
  const Script *script = &shrinker->best->script;
  bool changed = false;
  for (size_t field = 0; field < sizeof number_offsets / sizeof *number_offsets; field++)
    for (uint32_t at = 0; at < script->count; at++) {
      size_t offset = number_offsets[field];
      uint32_t number = *NumberOf(script, at, offset);
      for (uint32_t step = number == NO_ID ? 0 : number; step > 0 && HasTime(shrinker); step /= 2)
        if (TryLowering(shrinker, at, at + 1, offset, step) ||
            TryLowering(shrinker, at, script->count, offset, step))
          changed = true;
    }
  return changed;
}

void Shrink(Failure *failure, time_t deadline) {
  Shrinker shrinker = {failure, NewScript(), deadline};
  while (HasTime(&shrinker) && (DropCalls(&shrinker) || LowerNumbers(&shrinker)))
    continue;
  free(shrinker.edited.calls);
}
