// Sets up the shared region, runs the job, and lets the mode collect the result.
#include "profiles/record/record.h"

#include "profiles/record/recording.h"
#include "profiles/support/error.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/shm.h>
#include <sys/utsname.h>

// With fewer, a share of one half is off by more than ten points one time in twenty.
enum { ENOUGH_SAMPLES = 100 };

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
                            "the trace and light modes follow them",
    [LOSS_FORK_RECOUNTED] = "the program forked, so what any shared library had counted until then "
                            "is counted again; that happens with clang, and not with gcc",
    [LOSS_GPROF_THREADS] = "the program has threads, and gprof loses calls that they make at the "
                           "same time; the trace and light modes do not",
};

const char *ObjectPath(const Region *region, uint32_t object) {
  if (object > MAX_OBJECTS || !OBSERVE(region->objects[object].is_ready))
    return NULL;
  const char *path = region->objects[object].path;
  return memchr(path, '\0', PATH_MAX) ? path : NULL;
}

bool FailAsNotCompiled(const Recording *recording, GError **error) {
  return SetError(error,
                  "%s ran no code that was built for the %s mode; compile and link it with "
                  "'atpos-prof cc --mode %s' in place of cc",
                  recording->job->arguments[0], recording->mode->name, recording->mode->name);
}

bool FailAsNotFlushed(const Recording *recording, GError **error) {
  return SetError(error,
                  "%s ended without writing its counts, as after a crash, SIGKILL or exec; the "
                  "trace and light modes keep theirs however a program ends",
                  recording->job->arguments[0]);
}

static bool CheckBuild(const Recording *recording, GError **error) {
  if (recording->region->seen[recording->mode->build])
    return true;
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
  g_autoptr(GString) command = g_string_new(NULL);
  for (const char *const *argument = recording->job->arguments; *argument; argument++) {
    bool is_plain = g_regex_match_simple("^[\\w./=:,+@%-]+$", *argument, G_REGEX_RAW, 0);
    g_autofree char *word = is_plain ? g_strdup(*argument) : g_shell_quote(*argument);
    g_string_append_printf(command, "%s%s", command->len > 0 ? " " : "", word);
  }
  SetFact(profile, "command", command->str);

  struct utsname system;
  uname(&system);
  g_autofree char *machine = g_strdup_printf("%s %s %s, %u cores", system.sysname, system.release,
                                             system.machine, g_get_num_processors());
  SetFact(profile, "machine", machine);
}

Profile *CollectProfile(Recording *recording, GError **error) {
  g_autoptr(Profile) profile = NewProfile(recording->mode->name);
  if (!CheckBuild(recording, error) || !recording->mode->collect(recording, profile, error))
    return NULL;
  DescribeRun(recording, profile);
  for (Loss loss = 0; loss < LOSS_KINDS; loss++)
    if (recording->region->lost[loss])
      AddWarning(profile, "%s", loss_warnings[loss]);
  // The reader of gprof's text says this for itself.
  if (profile->samples < ENOUGH_SAMPLES && recording->mode->build != BUILD_GPROF)
    AddWarning(profile,
               "too few samples to trust the times (%u); give the program more work, or use the "
               "trace mode",
               (unsigned)profile->samples);
  return g_steal_pointer(&profile);
}

// Returns the region's id, or -1. Linux removes it when the last process lets go of it.
static int CreateRegion(Recording *recording, GError **error) {
  int id = shmget(IPC_PRIVATE, sizeof(Region), SHM_NORESERVE | SHM_R | SHM_W);
  Region *region = id < 0 ? NULL : shmat(id, NULL, 0);
  bool failed = id < 0 || region == (Region *)-1;
  if (failed)
    SetError(error, "cannot get shared memory for the profile: %s", g_strerror(errno));
  shmctl(id, IPC_RMID, NULL);
  if (failed)
    return -1;

  region->magic = REGION_MAGIC;
  region->wanted = recording->mode->build;
  region->hooks_read_clock = recording->mode->hooks_read_clock;
  region->clock = recording->clock;
  recording->region = region;
  return id;
}

static bool CreateDirectory(Recording *recording, GError **error) {
  g_autofree char *directory = g_dir_make_tmp("atpos-XXXXXX", error);
  if (!directory)
    return false;
  recording->directory = g_canonicalize_filename(directory, NULL);
  g_strlcpy(recording->region->directory, recording->directory, PATH_MAX);
  return true;
}

static int RemoveEntry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  remove(path);
  return 0;
}

static GStrv JobSettings(const Recording *recording, int region_id) {
  GPtrArray *settings = g_ptr_array_new();
  for (const char *const *setting = recording->job->settings; setting && *setting; setting++)
    g_ptr_array_add(settings, g_strdup(*setting));
  g_ptr_array_add(settings, g_strdup_printf(REGION_VARIABLE "=%d", region_id));
  if (recording->mode->build == BUILD_GPROF)
    g_ptr_array_add(settings, g_strdup_printf("GMON_OUT_PREFIX=%s/gmon", recording->directory));
  if (recording->mode->build == BUILD_LINES) {
    g_ptr_array_add(settings, g_strdup_printf("GCOV_PREFIX=%s", recording->directory));
    g_ptr_array_add(settings, g_strdup("GCOV_PREFIX_STRIP=0"));
  }
  // The kernel's tick rate caps this, often at 250.
  if (recording->mode->build == BUILD_SAMPLE)
    g_ptr_array_add(settings, g_strdup("CPUPROFILE_FREQUENCY=1000"));
  g_ptr_array_add(settings, NULL);
  return (GStrv)g_ptr_array_free(settings, FALSE);
}

// Signals are always forwarded, so that this process lives to remove its directory.
static bool RunRecorded(Recording *recording, int region_id, Outcome *outcome, GError **error) {
  if (recording->mode->build == BUILD_HOOKS)
    StartWatcher(recording);
  else if (!CreateDirectory(recording, error))
    return false;

  g_auto(GStrv) settings = JobSettings(recording, region_id);
  Job job = *recording->job;
  job.settings = (const char *const *)settings;
  job.forwards_signals = true;
  bool started = RunJob(&job, outcome, error);
  recording->outcome = outcome;
  if (recording->watcher)
    StopWatcher(recording->watcher);
  return started;
}

static void DescribeOutcome(const Outcome *outcome, Profile *profile) {
  profile->wall_seconds = outcome->wall_seconds;
  profile->cpu_seconds = outcome->cpu_seconds;
  if (outcome->signal)
    AddWarning(profile, "the profile ends where the program was stopped by a signal (%s)",
               g_strsignal(outcome->signal));
  if (outcome->left_processes)
    AddWarning(profile, "some of the program's processes are still running, and the rest of what "
                        "they do is missing");
}

static Profile *RecordJob(const char *mode, const Job *job, bool must_succeed, Outcome *outcome,
                          GError **error) {
  *outcome = (Outcome){0};
  Recording recording = {.mode = ChooseMode(mode), .job = job, .clock = AtposChooseClock()};
  int region_id = CreateRegion(&recording, error);
  if (region_id < 0)
    return NULL;
  recording.start = AtposReadInstant(recording.clock);
  recording.object_files = NewObjectFileCache();

  Profile *profile = NULL;
  if (RunRecorded(&recording, region_id, outcome, error) &&
      (!must_succeed || CheckOutcome(job, outcome, error)))
    profile = CollectProfile(&recording, error);
  if (profile)
    DescribeOutcome(outcome, profile);

  if (recording.directory)
    nftw(recording.directory, RemoveEntry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS);
  g_free(recording.directory);
  g_free(recording.watcher);
  g_hash_table_unref(recording.object_files);
  shmdt(recording.region);
  if (outcome->interruption && !job->forwards_signals)
    raise(outcome->interruption);
  return profile;
}

Profile *Record(const char *mode, const Job *job, GError **error) {
  Outcome outcome;
  Profile *profile = RecordJob(mode, job, true, &outcome, error);
  ClearOutcome(&outcome);
  return profile;
}

Profile *RecordAnyOutcome(const char *mode, const Job *job, Outcome *outcome, GError **error) {
  return RecordJob(mode, job, false, outcome, error);
}
