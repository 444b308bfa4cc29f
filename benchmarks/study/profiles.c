// Profiles each step, in separate runs of profiled builds, which must write the same bytes too.
//
// The sample build has no hooks. It differs from the release build only in that it keeps the
// functions apart that the study is about.
#include <unistd.h>

#include "benchmarks/study/study.h"
#include "benchmarks/trials/scratch.h"
#include "profiles/analysis/join.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/record/record.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

#define SAMPLE_SUFFIX "-sample"

// A sample comes about every 4 ms, so a fast link is sampled many times over: until there are so
// many that any share is within five points, or for these multiples of --runs and --budget.
enum { ENOUGH_SAMPLES = 400, SAMPLED_RUNS_PER_TIMED = 20, SAMPLING_BUDGETS = 2 };

static char *ProfiledBuild(const Step *step, const char *mode) {
  g_autofree char *relative = g_strdup_printf("libexec/atpos/%s/atpos-ld-%s", mode, step->back_end);
  return InstalledPath(relative);
}

static bool CheckProfiledBuild(const Step *step, const char *mode, GError **error) {
  g_autofree char *program = ProfiledBuild(step, mode);
  return access(program, X_OK) == 0 ||
         SetError(error,
                  "%s: the %s build of %s is missing; run make, or leave it out with --back-ends",
                  program, mode, step->back_end);
}

bool CheckProfiledBuilds(const Study *study, GError **error) {
  FOR_EACH (Step, step, study->steps)
    if (!CheckProfiledBuild(step, "trace", error) || !CheckProfiledBuild(step, "sample", error))
      return false;
  return CheckProfiledBuild(Baseline(study), "gprof", error);
}

GStrv ProfiledCommand(const Step *step, const char *mode, const Link *link, const char *output) {
  g_autofree char *program = ProfiledBuild(step, mode);
  return LinkCommand(link, program, step->linker->options, output);
}

static Profile *RecordLink(const Study *study, const Step *step, const Link *link,
                           Recorder *recorder, char **checksum, GError **error) {
  ShowProgress("%s: profiling %s in %s mode", link->name, step->name, recorder->mode);
  g_autofree char *output = ScratchPath("profiled");
  unlink(output);
  g_auto(GStrv) arguments = ProfiledCommand(step, recorder->mode, link, output);
  Job job = {.arguments = (const char **)arguments,
             .timeout_seconds = study->request->plan.timeout_seconds,
             .captures = true};
  g_autoptr(Profile) profile = RecordWith(recorder, &job, error);
  *checksum = profile != NULL ? ChecksumProgram(output, error) : NULL;
  return *checksum != NULL ? g_steal_pointer(&profile) : NULL;
}

Profile *TraceLink(const Study *study, const Step *step, const Link *link, char **checksum,
                   GError **error) {
  g_auto(Recorder) recorder = {.mode = "trace"};
  return RecordLink(study, step, link, &recorder, checksum, error);
}

// The real command line names files in the scratch folder, which mean nothing later. Whoever reads
// the profile's own total should see the timed one beside it.
static void LabelProfile(const Study *study, const Step *step, Profile *profile) {
  g_autofree char *time = FormatSeconds(step->timing->time.median);
  g_autofree char *command =
      g_strdup_printf("atpos-ld-%s %s on %s (without a profiler this link takes %s)",
                      step->back_end, step->linker->options, study->trial->link.name, time);
  SetFact(profile, "command", command);
  FOR_EACH (Fact, fact, study->facts)
    SetFact(profile, fact->key, fact->value);

  // The warning of distorted times ends in a command that would sample those files.
  g_autofree char *scratch = ScratchPath("%s", "");
  for (guint i = 0; profile->is_distorted && i < profile->warnings->len; i++) {
    if (strstr(profile->warnings->pdata[i], scratch) != NULL) {
      g_ptr_array_remove_index(profile->warnings, i);
      AddWarning(profile,
                 "the hooks distort the times, though the calls are exact; for true times, see "
                 "%s" SAMPLE_SUFFIX ".json",
                 step->name);
    }
  }
}

// A timeout is no error, and leaves the recording empty.
static bool RecordStep(const Study *study, const Step *step, const char *mode, const char *suffix,
                       Recording *recording, GError **error) {
  recording->file_name = g_strdup_printf("%s%s.json", step->name, suffix);
  if (!IsMeasured(step))
    return true;

  Plan plan = study->request->plan;
  g_auto(Recorder)
      recorder = {.mode = mode,
                  .runs = g_str_equal(mode, "sample") ? plan.runs * SAMPLED_RUNS_PER_TIMED : 1,
                  .enough_samples = ENOUGH_SAMPLES,
                  .enough_seconds = plan.budget_seconds * SAMPLING_BUDGETS};
  g_autoptr(GError) failure = NULL;
  g_autofree char *checksum = NULL;
  Profile *profile = RecordLink(study, step, &study->trial->link, &recorder, &checksum, &failure);
  if (g_error_matches(failure, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT))
    return true;
  if (profile == NULL)
    return SetError(error, "%s", failure->message);
  if (!g_str_equal(checksum, step->timing->checksum))
    return SetError(error, "the outputs differ: the %s build of %s wrote SHA-256 %.16s, not %.16s",
                    mode, step->name, checksum, step->timing->checksum);
  LabelProfile(study, step, profile);
  recording->totals = SumProfile(profile);
  return true;
}

// Samples say how a time divides, but the timed runs say better how long it is. No sample falls
// into the start or the end of a process, so those get a row of their own. The saved profile stays
// as it was recorded.
static bool CombineRuns(const Study *study, Step *step, GError **error) {
  if (step->sample.totals == NULL || !(step->sample.totals->profile->total_seconds > 0))
    return true;
  g_autoptr(GString) text = g_string_new(NULL);
  AppendProfileJson(text, step->sample.totals->profile);
  Profile *profile = ParseProfileJson(text->str, text->len, error);
  if (profile == NULL)
    return false;
  double whole = step->timing->time.median;
  double unsampled = MIN(study->start_seconds, whole);
  FOR_EACH (CallPath, path, profile->paths)
    path->self_seconds *= (whole - unsampled) / profile->total_seconds;
  PathId start = InternPath(profile, NO_PATH, AddFunction(profile, "[start and exit]", NULL, 0));
  PathAt(profile, start)->self_seconds = unsampled;
  PathAt(profile, start)->calls = PathAt(profile, start)->errors = UNKNOWN_COUNT;
  PathAt(profile, start)->collisions = UNKNOWN_COUNT;
  profile->total_seconds = whole;
  // A few samples may all lie in code that has no hooks. Then there are no counts to add.
  if (step->trace.totals != NULL)
    JoinCalls(profile, step->trace.totals->profile, step->trace.file_name, NULL);
  step->totals = SumProfile(profile);
  return true;
}

bool ProfileStudy(Study *study, GError **error) {
  FOR_EACH (Step, step, study->steps)
    if (!RecordStep(study, step, "trace", "", &step->trace, error) ||
        !RecordStep(study, step, "sample", SAMPLE_SUFFIX, &step->sample, error) ||
        !CombineRuns(study, step, error))
      return false;
  return RecordStep(study, Baseline(study), "gprof", "-gprof", &study->gprof, error);
}

static void AddIfRecorded(GPtrArray *recordings, const Recording *recording) {
  if (recording->totals != NULL)
    g_ptr_array_add(recordings, (Recording *)recording);
}

GPtrArray *ListRecordings(const Study *study) {
  GPtrArray *recordings = g_ptr_array_new();
  FOR_EACH (Step, step, study->steps) {
    AddIfRecorded(recordings, &step->trace);
    AddIfRecorded(recordings, &step->sample);
  }
  AddIfRecorded(recordings, &study->gprof);
  return recordings;
}
