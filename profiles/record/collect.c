// Lets the mode collect its profile from the region, and adds what all modes share.
#include "profiles/record/recording.h"

#include "profiles/analysis/source_text.h"
#include "profiles/analysis/totals.h"
#include "profiles/support/error.h"
#include "profiles/support/machine.h"

#include <math.h>

// Of the CPU time, a profile may miss this much without a warning.
#define NOTABLE_SHARE 0.2

// It always misses the start of a run, which takes less than this, and which many short runs add
// up.
#define START_SECONDS 0.01

static const char *const loss_warnings[LOSS_KINDS] = {
    [LOSS_TOO_DEEP] = "calls nested too deep are shown beside their callers, not under them; "
                      "counts and self times are complete",
    [LOSS_PATH_SHORTENED] = "too many call paths: later ones are shown directly under the "
                            "outermost function; counts and self times are complete",
    [LOSS_PATH_DROPPED] = "far too many call paths: some calls are not counted, and their time is "
                          "given to their callers",
    [LOSS_STACK_FULL] = "too many calls were open at once: the innermost are timed as their caller",
    [LOSS_ALLOCATION] = "too many pairs of call path and type: some allocations are missing",
    [LOSS_THREAD] = "there was no room for some threads or processes, and they are missing",
    [LOSS_PROCESS] = "too many processes: the later ones are missing",
    [LOSS_UNBALANCED] = "some functions were left without returning (a context switch, an "
                        "exception, or a longjmp in a library): calls made just after that may be "
                        "shown under the wrong caller",
    [LOSS_FORK_UNSAMPLED] = "the program forked, and what its children did before exec is missing; "
                            "the sample, trace and light modes follow them",
    [LOSS_FORK_RECOUNTED] = "the program forked, so what any shared library had counted until then "
                            "is counted again; that happens with clang, and not with gcc",
    [LOSS_GPROF_THREADS] = "the program has threads, and gprof loses calls that they make at the "
                           "same time; the trace and light modes do not",
    [LOSS_STACK_CUT] = "stacks deeper than about 250 calls have lost their outer callers",
    [LOSS_STACK_SHORTENED] = "too many different stacks: later ones have lost their callers",
    [LOSS_SECCOMP] = "a thread entered seccomp's strict mode, which forbids sampling, so the rest "
                     "of what it did is missing; perf can sample it from outside",
};

bool IsMuchUnseen(const Recording *recording, const Profile *profile) {
  double unseen_seconds =
      recording->cpu_seconds - profile->total_seconds - SamplingSeconds(recording);
  return unseen_seconds > NOTABLE_SECONDS + START_SECONDS * recording->runs->len &&
         unseen_seconds > NOTABLE_SHARE * recording->cpu_seconds;
}

bool FailAsNotCompiled(const Recording *recording, GError **error) {
  return SetError(error,
                  "%s ran no code that was built for the %s mode; compile and link it with "
                  "'atpos-prof cc --mode %s' in place of cc, or leave out --mode to "
                  "sample it as it is",
                  recording->job->arguments[0], recording->mode->name, recording->mode->name);
}

bool FailAsNotFlushed(const Recording *recording, GError **error) {
  return SetError(error,
                  "%s ended without writing its counts, as after a crash, SIGKILL or exec; the "
                  "sample, trace and light modes keep theirs however a program ends",
                  recording->job->arguments[0]);
}

static bool CheckBuild(const Recording *recording, GError **error) {
  if (recording->region->seen[recording->mode->build])
    return true;
  if (recording->mode->build == BUILD_SAMPLE)
    return SetError(error,
                    "the sampler was not loaded into %s; only dynamically linked programs for this "
                    "machine can be sampled, so try 'atpos-prof cc' and --mode light",
                    recording->job->arguments[0]);
  for (BuildKind build = 0; build < BUILD_KINDS; build++)
    if (recording->region->seen[build])
      return SetError(error,
                      "%s was built for the %s mode; record it with --mode %s, or build it again "
                      "with 'atpos-prof cc --mode %s'",
                      recording->job->arguments[0], ModeOfBuild(build)->name,
                      ModeOfBuild(build)->name, recording->mode->name);
  return FailAsNotCompiled(recording, error);
}

static void DescribeRun(const Recording *recording, Profile *profile) {
  g_autofree char *command = QuoteWords(recording->job->arguments);
  g_autofree char *machine = DescribeMachine();
  SetFact(profile, "command", command);
  SetFact(profile, "machine", machine);
}

// Samples of CPU time say nothing of a run that mostly sleeps, so that comes before all else.
static void DescribeSleep(const Recording *recording, Profile *profile) {
  double asleep = profile->asleep_seconds = MIN(recording->asleep_seconds, recording->wall_seconds);
  if (isnan(profile->total_seconds) || asleep < recording->wall_seconds / 2 ||
      asleep < NOTABLE_SECONDS * (recording->runs->len + 1))
    return;
  AddWarning(
      profile,
      "the command was asleep for %.0f%% of its time, waiting for a lock, a timer, a disk or "
      "input, and this profile shows only its CPU time; to see where it waits, build it "
      "again with 'atpos-prof cc' in place of cc, and run: atpos-prof record --mode light "
      "-o PROFILE -- %s",
      100 * asleep / recording->wall_seconds, GetFact(profile, "command"));
  g_ptr_array_insert(profile->warnings, 0,
                     g_ptr_array_steal_index(profile->warnings, profile->warnings->len - 1));
}

Profile *CollectProfile(Recording *recording, GError **error) {
  g_autoptr(Profile) profile = NewProfile(recording->mode->name);
  if (!CheckBuild(recording, error) || !recording->mode->collect(recording, profile, error))
    return NULL;
  (recording->recorder->omits_source ? StripSources : TrimSources)(profile);
  DescribeRun(recording, profile);
  if (recording->mode->build == BUILD_SAMPLE || recording->mode->build == BUILD_GPROF)
    DescribeSleep(recording, profile);
  const char *true_times = recording->recorder->true_times;
  if (profile->is_distorted && recording->mode->build == BUILD_HOOKS)
    AddWarning(profile,
               "the hooks cost so much that they distort the times, though the calls are exact; "
               "for true times, %s %s",
               true_times ? "see" : "sample",
               true_times
                   ? true_times
                   : "another build of the program, which the plain compiler has made with -g");
  for (Loss loss = 0; loss < LOSS_KINDS; loss++)
    if (recording->region->lost[loss])
      AddWarning(profile, "%s", loss_warnings[loss]);
  // The reader of gprof's text says this for itself.
  if (recording->mode->build != BUILD_GPROF && !recording->recorder->is_pooled &&
      !isnan(profile->total_seconds))
    WarnOfFewSamples(profile);
  return g_steal_pointer(&profile);
}
