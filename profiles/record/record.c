// Chooses the mode, sets up the shared region, and runs the job as often as is wanted.
#include "profiles/record/record.h"

#include "profiles/record/program.h"
#include "profiles/record/recording.h"
#include "profiles/record/runs.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/shm.h>
#include <unistd.h>

// A shell or a stripped program does not show what it will run. The mode then stays undecided: the
// sampler is preloaded, every kind of build counts, and DecideMode looks at which ones ran.
static bool ChooseModeFor(Recording *recording, GError **error) {
  const Recorder *recorder = recording->recorder;
  const Mode *for_hooks = ChooseMode(recorder->prefers_light ? "light" : DEFAULT_MODE);
  recording->mode = recorder->mode ? ChooseMode(recorder->mode) : for_hooks;
  g_autofree char *path = FindProgram(recording->job);
  const ObjectFile *file = CachedObjectFile(recording->object_files, path);
  if (!CheckKit(file, error))
    return false;
  if (recorder->mode && recording->mode->build != BUILD_SAMPLE)
    return true;

  BuildKind build = recorder->mode ? BUILD_SAMPLE : BuildOfProgram(file);
  if (build != BUILD_SAMPLE) {
    recording->mode = build == BUILD_HOOKS ? for_hooks : ModeOfBuild(build);
    return true;
  }
  recording->is_undecided = !recorder->mode;
  return ((recording->is_undecided && MayHaveRuntime(file)) || CheckCanSample(path, file, error)) &&
         FindSampler(recording, error);
}

static const Mode *DecideMode(const Recording *recording) {
  if (!recording->is_undecided || recording->region->seen[BUILD_HOOKS])
    return recording->mode;
  if (recording->region->seen[BUILD_GPROF])
    return ModeOfBuild(BUILD_GPROF);
  return ModeOfBuild(recording->region->seen[BUILD_LINES] ? BUILD_LINES : BUILD_SAMPLE);
}

// Linux removes the region when the last process lets go of it.
static bool CreateRegion(Recording *recording, GError **error) {
  int id = shmget(IPC_PRIVATE, sizeof(Region), SHM_NORESERVE | SHM_R | SHM_W);
  Region *region = id < 0 ? NULL : shmat(id, NULL, 0);
  bool failed = id < 0 || region == (Region *)-1;
  if (failed)
    SetError(error, "cannot get shared memory for the profile: %s", g_strerror(errno));
  shmctl(id, IPC_RMID, NULL);
  if (failed)
    return false;

  g_strlcpy(region->magic, REGION_MAGIC, sizeof region->magic);
  region->wanted = recording->mode->build;
  region->wants_any_build = recording->is_undecided;
  region->hooks_read_clock = recording->mode->hooks_read_clock;
  region->clock = recording->clock;
  struct timespec tick;
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick); // that clock moves once a tick
  region->tick_nanoseconds = (uint64_t)tick.tv_nsec;
  recording->region = region;
  recording->region_id = id;
  return true;
}

static bool CreateDirectory(Recording *recording, GError **error) {
  if (recording->mode->build == BUILD_HOOKS && !recording->is_undecided)
    return true;
  g_autofree char *directory = g_dir_make_tmp("atpos-XXXXXX", error);
  if (!directory)
    return false;
  recording->directory = g_canonicalize_filename(directory, NULL);
  g_strlcpy(recording->region->directory, recording->directory, PATH_MAX);
  return true;
}

static void ClearRecording(Recording *recording) {
  if (recording->directory)
    RemoveFolder(recording->directory);
  if (recording->sampler)
    close(recording->sampler_file);
  if (recording->region)
    shmdt(recording->region);
  g_free(recording->directory);
  g_free(recording->sampler);
  g_free(recording->watcher);
  g_array_unref(recording->runs);
}

// Signals are always forwarded, so that this process lives to remove its directory.
static bool RunOnce(Recording *recording, Outcome *outcome, GError **error) {
  g_auto(GStrv) settings = JobSettings(recording);
  Job job = *recording->job;
  job.settings = (const char *const *)settings;
  job.forwards_signals = true;

  // Each run reads a file on standard input from the same place.
  if (recording->input_start >= 0)
    lseek(STDIN_FILENO, recording->input_start, SEEK_SET);
  StartWatcher(recording);
  ClearOutcome(outcome);
  bool started = RunJob(&job, outcome, error);
  StopWatcher(recording);
  recording->mode = DecideMode(recording);
  return started;
}

// A command gets the tick once the fast timer has disturbed it, so no run is made a third time.
static bool RunUndisturbed(Recording *recording, Outcome *outcome, GError **error) {
  const Recorder *recorder = recording->recorder;
  g_autoptr(GBytes) earlier_frames = ChooseTimer(recording);
  if (!RunOnce(recording, outcome, error))
    return false;
  if (!ReviewTimer(recording, earlier_frames, outcome)) {
    recording->repeated_run = recording->runs->len + 1;
    if ((recorder->prepare_again && !recorder->prepare_again(recorder->context, error)) ||
        !RunOnce(recording, outcome, error))
      return false;
  }
  recording->outcome = outcome;
  recording->asleep_seconds += recording->watcher->asleep_seconds;
  recording->cpu_seconds += outcome->cpu_seconds;
  recording->system_seconds += outcome->system_seconds;
  recording->page_faults += outcome->page_faults;
  recording->wall_seconds += outcome->wall_seconds;
  return true;
}

// The profile of all runs so far. What it has gained is the last run's total.
static Profile *CollectRun(Recording *recording, GError **error) {
  Profile *profile = CollectProfile(recording, error);
  if (!profile)
    return NULL;
  RunTotals run = {profile->total_seconds, recording->outcome->cpu_seconds,
                   recording->outcome->wall_seconds};
  FOR_EACH (RunTotals, earlier, recording->runs)
    run.total_seconds -= earlier->total_seconds;
  g_array_append_val(recording->runs, run);
  double left_out = recording->recorder->is_pooled ? SamplingSeconds(recording) : 0;
  profile->cpu_seconds = MAX(recording->cpu_seconds - left_out, 0);
  profile->system_seconds = MIN(recording->system_seconds, profile->cpu_seconds);
  profile->wall_seconds = recording->wall_seconds;
  profile->page_faults = recording->page_faults;
  return profile;
}

static bool HasEnough(const Recording *recording, const Profile *profile) {
  const Recorder *recorder = recording->recorder;
  return recording->runs->len >= recorder->runs || (recorder->stop && *recorder->stop) ||
         (recorder->enough_samples > 0 && profile->samples >= recorder->enough_samples) ||
         (recorder->enough_seconds > 0 && recording->wall_seconds >= recorder->enough_seconds);
}

static Profile *RecordRuns(Recording *recording, Outcome *outcome, GError **error) {
  const Recorder *recorder = recording->recorder;
  const Job *job = recording->job;
  bool reads_ours = !job->captures && !job->input;
  recording->input_start = !reads_ours ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR);
  int piped_bytes = 0;
  if (reads_ours && recording->input_start < 0 && !isatty(STDIN_FILENO))
    ioctl(STDIN_FILENO, FIONREAD, &piped_bytes);

  for (int first_status = 0;;) {
    if (!RunUndisturbed(recording, outcome, error) ||
        (!recorder->accepts_failure && !CheckOutcome(job, outcome, error)))
      return NULL;
    if (recording->runs->len == 0)
      first_status = outcome->exit_status;
    Profile *profile = CollectRun(recording, error);
    if (!profile)
      return NULL;

    guint done = recording->runs->len;
    bool was_cut_short =
        outcome->signal || outcome->interruption || outcome->exit_status != first_status;
    if (was_cut_short && recorder->runs > 1)
      AddWarning(profile, "run %u of %u was interrupted or failed, and is the last in the mean",
                 done, recorder->runs);
    if (piped_bytes > 0 && done > 1)
      AddWarning(profile, "only the first run could read the pipe on standard input; put the input "
                          "in a file, or the whole pipe in sh -c '...'");
    if (recording->repeated_run && !job->captures)
      AddWarning(profile,
                 "a sample may have cut a system call short in run %u, so that run was made again, "
                 "with fewer samples; the profile has only the second try, but what the first "
                 "printed or wrote remains",
                 recording->repeated_run);
    if (was_cut_short || HasEnough(recording, profile))
      return profile;
    FreeProfile(profile);
  }
}

static void DescribeOutcome(const Outcome *outcome, Profile *profile) {
  if (outcome->exit_status != 0) {
    g_autofree char *status = g_strdup_printf("%d", outcome->exit_status);
    SetFact(profile, "exit_status", status);
  }
  if (outcome->signal)
    AddWarning(profile, "the profile ends where the program was stopped by a signal (%s)",
               g_strsignal(outcome->signal));
  if (outcome->signal == SIGSYS && g_str_equal(profile->mode, "sample"))
    AddWarning(profile, "if it ends well alone, its seccomp filter forbids the sampler's system "
                        "calls; perf can sample it from outside");
  if (outcome->left_processes)
    AddWarning(profile, "some of the program's processes are still running, and the rest of what "
                        "they do is missing");
}

void ClearRecorder(Recorder *recorder) {
  g_clear_pointer(&recorder->object_files, g_hash_table_unref);
  g_clear_pointer(&recorder->habits, g_hash_table_unref);
}

Profile *RecordWithOutcome(Recorder *recorder, const Job *job, Outcome *outcome, GError **error) {
  *outcome = (Outcome){0};
  if (!recorder->object_files)
    recorder->object_files = NewObjectFileCache();
  Recording recording = {.job = job,
                         .recorder = recorder,
                         .clock = AtposChooseClock(),
                         .runs = NEW_GARRAY(RunTotals),
                         .object_files = recorder->object_files};
  recording.start = AtposReadInstant(recording.clock);

  Profile *profile = NULL;
  if (ChooseModeFor(&recording, error) && CreateRegion(&recording, error) &&
      CreateDirectory(&recording, error))
    profile = RecordRuns(&recording, outcome, error);
  if (profile) {
    AverageRuns(profile, recording.runs);
    DescribeOutcome(outcome, profile);
  }
  ClearRecording(&recording);
  if (outcome->interruption && !job->forwards_signals)
    raise(outcome->interruption);
  return profile;
}

Profile *RecordWith(Recorder *recorder, const Job *job, GError **error) {
  Outcome outcome;
  Profile *profile = RecordWithOutcome(recorder, job, &outcome, error);
  ClearOutcome(&outcome);
  return profile;
}
