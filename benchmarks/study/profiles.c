// Profiles each step, in separate runs of profiled builds, which must write the same bytes too.
//
// The sample build has no hooks. It differs from the release build only in that it keeps the
// functions apart that the study is about.
#include <math.h>
#include <unistd.h>

#include "benchmarks/study/tables.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/elf_file.h"
#include "profiles/analysis/join.h"
#include "profiles/analysis/merge.h"
#include "profiles/record/record.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

// A fast link is sampled many times over: for NEARLY as long as one link of the baseline, but for
// at least --budget and at most these multiples of it and of --runs.
#define NEARLY 0.8 // so that the baseline itself runs just once
enum { MOST_SAMPLING_BUDGETS = 20, SAMPLED_RUNS_PER_TIMED = 20 };

// The steps up to the last featured one carry the story, and get enough samples for their shares
// to repeat within a tenth.
enum { MOST_RUNS_IN_STORY = 100, MOST_RUNS_AFTER_STORY = 30 };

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
  // A linker on one thread never sleeps, so even the first run can have the fast timer.
  NotePlainRun(recorder, &job, &(Outcome){0});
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
// a trace's own total should see the timed one beside it.
static void LabelProfile(const Study *study, const Step *step, Profile *profile) {
  SetFact(
      profile, "command",
      SAY("atpos-ld-%s %s on %s", step->back_end, step->linker->options, study->trial->link.name));
  SetFact(profile, "time without a profiler", SECONDS(step->timing->time.median));
  FOR_EACH (Fact, fact, study->facts)
    SetFact(profile, fact->key, fact->value);
}

// A timeout is no error, and leaves `*profile` NULL.
static bool RecordStep(const Study *study, const Step *step, Recorder recorder, Profile **profile,
                       GError **error) {
  *profile = NULL;
  if (!IsMeasured(step))
    return true;
  g_autoptr(GError) failure = NULL;
  g_autofree char *checksum = NULL;
  *profile = RecordLink(study, step, &study->trial->link, &recorder, &checksum, &failure);
  ClearRecorder(&recorder);
  if (g_error_matches(failure, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT))
    return true;
  if (*profile == NULL)
    return SetError(error, "%s", failure->message);
  if (!g_str_equal(checksum, step->timing->checksum))
    return SetError(error, "the outputs differ: the %s build of %s wrote SHA-256 %.16s, not %.16s",
                    recorder.mode, step->name, checksum, step->timing->checksum);
  LabelProfile(study, step, *profile);
  return true;
}

static Recorder PlanSampling(const Study *study, const Step *step) {
  g_autoptr(GPtrArray) featured = ListFeatured(study);
  bool is_in_story = step <= (const Step *)featured->pdata[featured->len - 1];
  unsigned most_runs = is_in_story ? MOST_RUNS_IN_STORY : MOST_RUNS_AFTER_STORY;
  Plan plan = study->request->plan;
  double seconds = fmax(NEARLY * Baseline(study)->timing->time.median, plan.budget_seconds);
  return (Recorder){.mode = "sample",
                    .runs = MIN(plan.runs * SAMPLED_RUNS_PER_TIMED, most_runs),
                    .enough_seconds = fmin(seconds, MOST_SAMPLING_BUDGETS * plan.budget_seconds)};
}

// Samples say how a time divides, but the timed runs say better how long it is. So the profile
// becomes that of a typical timed run. No sample falls into the start or the end of a process, so
// those get a row of their own.
static void FitToTiming(const Study *study, const Timing *timing, Profile *profile) {
  double whole = timing->time.median;
  double unsampled = MIN(study->trial->start_seconds, whole);
  ScaleTimes(profile, (whole - unsampled) / profile->total_seconds);
  CallPath *start = PathAt(
      profile, InternPath(profile, NO_PATH, AddFunction(profile, "[start and exit]", NULL, 0)));
  start->self_seconds = unsampled;
  start->calls = start->errors = start->collisions = UNKNOWN_COUNT;
  profile->total_seconds = profile->wall_seconds = whole;
  profile->cpu_seconds = timing->usage.cpu_seconds;
  profile->system_seconds = timing->usage.system_seconds;
  profile->page_faults = timing->usage.page_faults;
  profile->asleep_seconds = NAN;
  g_array_set_size(profile->runs, 0);
}

static bool ProfileStep(const Study *study, Step *step, GError **error) {
  Profile *trace;
  Profile *sample;
  Recorder tracer = {.mode = "trace", .true_times = SAY("%s" SAMPLE_SUFFIX, step->name)};
  if (!RecordStep(study, step, tracer, &trace, error) ||
      !RecordStep(study, step, PlanSampling(study, step), &sample, error))
    return false;
  step->functions = ListFunctions(Keep(ProfiledBuild(step, "trace")));
  step->trace = trace != NULL ? SumProfile(trace) : NULL;
  if (sample == NULL || !(sample->total_seconds > 0))
    return true;
  FitToTiming(study, step->timing, sample);
  // A few samples may all lie in code that has no hooks. Then there are no counts to add.
  if (trace != NULL)
    JoinCalls(sample, trace, SAY("%s" TRACE_SUFFIX, step->name), NULL);
  step->totals = SumProfile(sample);
  return true;
}

bool ProfileStudy(Study *study, GError **error) {
  FOR_EACH (Step, step, study->steps)
    if (!ProfileStep(study, step, error))
      return false;
  Profile *gprof;
  if (!RecordStep(study, Baseline(study), (Recorder){.mode = "gprof"}, &gprof, error))
    return false;
  study->gprof = gprof != NULL ? SumProfile(gprof) : NULL;
  return true;
}
