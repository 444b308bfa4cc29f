// Runs everything that the study measures.
//
// Times come from release builds alone. Profiles come from separate runs of profiled builds, which
// must write the same bytes too.
#include <inttypes.h>
#include <unistd.h>

#include "benchmarks/gen/gen.h"
#include "benchmarks/measure/machine.h"
#include "benchmarks/measure/scratch.h"
#include "benchmarks/study/study.h"
#include "profiles/record/record.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/progress.h"

// With one thread a profile's times add up to the run, and its counts are the same on any machine.
#define PROFILED_OPTION "--threads=1"
enum { MOST_TRACES = 5 };

// The sweep doubles the scale from point to point, and ends at the study's own if that is small.
enum { SWEEP_POINTS = 4, SWEEP_SPAN = 1 << (SWEEP_POINTS - 1) };
#define LARGEST_SWEEP_SCALE 1.0
#define SWEEP_SCALE_BESIDE_FILES 0.2

static void NoteFacts(Study *study, const Link *link) {
  const Request *request = study->request;
  study->facts = DescribeSetting();
  AppendFact(study->facts, "target", link->toolchain->name);
  if (IsGenerated(request)) {
    g_autofree char *scale = g_strdup_printf("%g", request->scale);
    g_autofree char *seed = g_strdup_printf("%" PRIu64, request->seed);
    AppendFact(study->facts, "scale", scale);
    AppendFact(study->facts, "seed", seed);
  } else {
    g_autofree char *version = ReadFirstLine(link->toolchain->c_compiler, "--version", NULL);
    AppendFact(study->facts, "cross compiler", version != NULL ? version : "unknown");
  }
  g_array_append_vals(study->facts, request->facts->data, request->facts->len);
}

static bool CheckSameOutput(const Step *step, const char *mode, const char *output,
                            GError **error) {
  g_autofree char *checksum = ChecksumProgram(output, error);
  return checksum != NULL &&
         (g_str_equal(checksum, step->timing->checksum) ||
          SetError(error, "the outputs differ: the %s build of %s wrote SHA-256 %.16s, not %.16s",
                   mode, step->name, checksum, step->timing->checksum));
}

// The real command line names files in the scratch folder, which mean nothing later.
static void LabelProfile(const Study *study, const Step *step, Profile *profile) {
  g_autofree char *command =
      g_strdup_printf("atpos-ld-%s on %s", step->name, study->trial->link.name);
  SetFact(profile, "command", command);
  FOR_EACH (Fact, fact, study->facts)
    SetFact(profile, fact->key, fact->value);
}

static char *ProfiledBuild(const char *back_end, const char *mode) {
  g_autofree char *relative = g_strdup_printf("libexec/atpos/%s/atpos-ld-%s", mode, back_end);
  return InstalledPath(relative);
}

static bool CheckProfiledBuild(const Linker *back_end, const char *mode, GError **error) {
  g_autofree char *program = ProfiledBuild(back_end->name, mode);
  return access(program, X_OK) == 0 ||
         SetError(error,
                  "%s: the %s build of %s is missing; run make, or leave it out with --back-ends",
                  program, mode, back_end->name);
}

// Found out now, this does not cost all the timings.
static bool CheckProfiledBuilds(const GArray *back_ends, GError **error) {
  FOR_EACH (Linker, back_end, back_ends)
    if (!CheckProfiledBuild(back_end, "trace", error))
      return false;
  const Linker *baseline = &g_array_index(back_ends, Linker, 0);
  return CheckProfiledBuild(baseline, "gprof", error) &&
         CheckProfiledBuild(baseline, "sample", error);
}

static Profile *RecordLink(const Study *study, const Step *step, const char *mode, GError **error) {
  const Link *link = &study->trial->link;
  ShowProgress("%s: profiling %s in %s mode", link->name, step->name, mode);
  g_autofree char *program = ProfiledBuild(step->name, mode);
  g_autofree char *output = ScratchPath("profiled");
  unlink(output);
  g_auto(GStrv) arguments = LinkCommand(link, program, PROFILED_OPTION, output);
  Job job = {.arguments = (const char **)arguments,
             .timeout_seconds = study->request->plan.timeout_seconds,
             .captures = true};
  g_autoptr(Profile) profile = Record(mode, &job, error);
  return profile != NULL && CheckSameOutput(step, mode, output, error) ? g_steal_pointer(&profile)
                                                                       : NULL;
}

// A function is charged for whatever else the machine does meanwhile, which in a short run can be
// most of the time. So while the budget lasts a trace is made again, and the fastest is kept.
static Profile *RecordFastest(const Study *study, const Step *step, const char *mode,
                              GError **error) {
  Plan plan = study->request->plan;
  unsigned runs = g_str_equal(mode, "trace") ? MIN(plan.runs, MOST_TRACES) : 1;
  g_autoptr(Profile) fastest = NULL;
  for (double spent = 0; fastest == NULL || (runs > 0 && spent < plan.budget_seconds); runs--) {
    Profile *profile = RecordLink(study, step, mode, error);
    if (profile == NULL)
      return NULL;
    spent += profile->wall_seconds;
    bool is_faster = fastest == NULL || profile->total_seconds < fastest->total_seconds;
    Profile *slower = is_faster ? fastest : profile;
    fastest = is_faster ? profile : fastest;
    g_clear_pointer(&slower, FreeProfile);
  }
  return g_steal_pointer(&fastest);
}

// A timeout is no error, and leaves the recording empty.
static bool RecordStep(const Study *study, const Step *step, const char *mode, Recording *recording,
                       GError **error) {
  recording->file_name = g_str_equal(mode, "trace")
                             ? g_strdup_printf("%s.json", step->name)
                             : g_strdup_printf("%s-%s.json", step->name, mode);
  if (step->timing->status != STATUS_MEASURED)
    return true;

  g_autoptr(GError) failure = NULL;
  Profile *profile = RecordFastest(study, step, mode, &failure);
  if (g_error_matches(failure, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT))
    return true;
  if (profile == NULL) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
  }
  LabelProfile(study, step, profile);
  recording->totals = SumProfile(profile);
  return true;
}

static bool RecordSteps(Study *study, GError **error) {
  study->steps = NEW_ARRAY(Step);
  FOR_EACH (Timing, timing, study->trial->timings) {
    Step step = {.name = timing->linker->name, .timing = timing};
    step.description = ReadFirstLine(timing->linker->program, "--describe", error);
    if (step.description == NULL || !RecordStep(study, &step, "trace", &step.trace, error))
      return false;
    g_array_append_val(study->steps, step);
  }
  return RecordStep(study, StepAt(study, 0), "gprof", &study->gprof, error) &&
         RecordStep(study, StepAt(study, 0), "sample", &study->sample, error);
}

static void AddIfRecorded(GPtrArray *recordings, const Recording *recording) {
  if (recording->totals != NULL)
    g_ptr_array_add(recordings, (Recording *)recording);
}

GPtrArray *ListRecordings(const Study *study) {
  GPtrArray *recordings = g_ptr_array_new();
  FOR_EACH (Step, step, study->steps)
    AddIfRecorded(recordings, &step->trace);
  AddIfRecorded(recordings, &study->gprof);
  AddIfRecorded(recordings, &study->sample);
  return recordings;
}

static bool KeepProgram(Study *study, GError **error) {
  FOR_EACH (Timing, timing, study->trial->timings) {
    if (timing->status == STATUS_MEASURED) {
      study->witness = timing;
      study->program = ReadProgram(timing->output, error);
      return study->program != NULL;
    }
  }
  return true;
}

static Trial *RunSweepPoint(const Study *study, const GArray *back_ends, double scale,
                            const Trial *smaller, GError **error) {
  if (scale == study->trial->link.size)
    return study->trial;
  g_autofree char *folder = ScratchPath("scale-%g", scale);
  Link link;
  if (!GenerateLink(folder, scale, study->request->seed, &link, error))
    return NULL;
  // These points only have to show a slope, so they share one budget.
  Plan plan = study->request->plan;
  plan.budget_seconds /= SWEEP_POINTS;
  Trial *trial = RunTrial(&link, back_ends, plan, smaller);
  return CheckTrial(trial, error) ? trial : NULL;
}

static bool RunSweep(Study *study, const GArray *back_ends, GError **error) {
  double largest = IsGenerated(study->request)
                       ? CLAMP(study->request->scale, MIN_SCALE * SWEEP_SPAN, LARGEST_SWEEP_SCALE)
                       : SWEEP_SCALE_BESIDE_FILES;
  study->sweep = g_ptr_array_new();
  Trial *trial = NULL;
  for (int divisor = SWEEP_SPAN; divisor >= 1; divisor /= 2) {
    trial = RunSweepPoint(study, back_ends, largest / divisor, trial, error);
    if (trial == NULL)
      return false;
    g_ptr_array_add(study->sweep, trial);
  }
  return true;
}

bool MeasureStudy(Study *study, const Link *link, const GArray *back_ends, GError **error) {
  if (!CheckProfiledBuilds(back_ends, error))
    return false;
  NoteFacts(study, link);
  study->trial = RunTrial(link, back_ends, study->request->plan, NULL);
  return CheckTrial(study->trial, error) && KeepProgram(study, error) &&
         RecordSteps(study, error) && RunSweep(study, back_ends, error);
}
