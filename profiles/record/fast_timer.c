// Decides which runs get the sampler's fast timer; runtime/sampler/timers.c says why not all can.
#include "profiles/record/recording.h"

// The kernel counts each time that a thread gives up its core. A command that never sleeps does so
// a few times too: to start, to wait for a child or a thread, and to end.
enum { FEW_SWITCHES = 16 };

typedef enum {
  HABIT_UNKNOWN, // or its last run gave up its core often, perhaps only for a cold disk
  HABIT_AWAKE,
  HABIT_SLEEPS, // the sampler has seen it sleep, and no later run changes that
} Habit;

static Habit *FindHabit(Recorder *recorder, const Job *job) {
  if (!recorder->habits)
    recorder->habits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autofree char *command = g_strjoinv("\n", (char **)job->arguments);
  if (!g_hash_table_contains(recorder->habits, command))
    g_hash_table_insert(recorder->habits, g_strdup(command), g_new0(Habit, 1));
  return g_hash_table_lookup(recorder->habits, command);
}

void NotePlainRun(Recorder *recorder, const Job *job, const Outcome *outcome) {
  Habit *habit = FindHabit(recorder, job);
  bool was_awake =
      outcome->voluntary_switches <= FEW_SWITCHES && !outcome->signal && !outcome->left_processes;
  if (*habit != HABIT_SLEEPS)
    *habit = was_awake ? HABIT_AWAKE : HABIT_UNKNOWN;
}

GBytes *ChooseTimer(Recording *recording) {
  Region *region = recording->region;
  bool has_other_build =
      region->seen[BUILD_HOOKS] || region->seen[BUILD_GPROF] || region->seen[BUILD_LINES];
  region->wants_fast_timer = MayRecord(recording, BUILD_SAMPLE) && !has_other_build &&
                             *FindHabit(recording->recorder, recording->job) == HABIT_AWAKE;
  region->has_cut_call = false;
  size_t count = region->wants_fast_timer ? MIN(region->last_frame, MAX_SAMPLED_FRAMES) + 1 : 0;
  return g_bytes_new(region->frames, count * sizeof(SharedFrame));
}

bool ReviewTimer(Recording *recording, GBytes *earlier_frames, const Outcome *outcome) {
  Region *region = recording->region;
  if (region->has_slept)
    *FindHabit(recording->recorder, recording->job) = HABIT_SLEEPS;
  NotePlainRun(recording->recorder, recording->job, outcome);
  size_t bytes = g_bytes_get_size(earlier_frames);
  if (bytes == 0 || !region->has_cut_call || recording->mode->build != BUILD_SAMPLE ||
      outcome->interruption)
    return true;

  memcpy(region->frames, g_bytes_get_data(earlier_frames, NULL), bytes);
  region->last_frame = (uint32_t)(bytes / sizeof(SharedFrame) - 1);
  region->wants_fast_timer = false;
  return false;
}
