// Writes report.html and study.svg without running a link, from recorded profiles and made-up
// times.
//
//   made_up_study RECORDED BACK_ENDS [busy | BACK_END_THAT_TIMES_OUT]
//
// It finds back ends and ideas beside itself, as atpos does.
#include <math.h>
#include <stdlib.h>

#include "benchmarks/study/page.h"
#include "benchmarks/study/picture.h"
#include "benchmarks/study/words.h"
#include "benchmarks/trials/options.h"
#include "profiles/analysis/join.h"
#include "profiles/import/load.h"
#include "tests/study/timings.h"

enum { RUNS = 7, TIMEOUT = 30, POINTS = 4, SAMPLES = 10000 };

// The last is for any other version.
static const struct {
  const char *name;
  double seconds;
  double lookup_share;
  double reads;
} versions[] = {
    {"naive", 4, 0.9, 1700},  {"cursor", 0.8, 0.005, 12},    {"hash", 0.04, 0.25, 48},
    {"tree", 0.08, 0.25, 59}, {"btree+pending", 0.01, 0, 0}, {"flat", 0.008, 0, 0},
    {"btree", 0.03, 0.1, 30},
};

static const char *recorded;
static const char *fault;

static size_t VersionOf(const char *name) {
  size_t at = 0;
  while (at + 1 < G_N_ELEMENTS(versions) && !g_str_equal(versions[at].name, name))
    at++;
  return at;
}

static Trial *MakeUpTrial(const Study *study, double scale) {
  Trial trial = {.link = {.name = "the workload", .size = scale}, .timings = NEW_GARRAY(Timing)};
  FOR_EACH (Contender, contender, study->contenders) {
    const Linker *ways[] = {&contender->under[0], &contender->under[1], &contender->threaded};
    for (size_t way = 0; way < G_N_ELEMENTS(ways) && ways[way]->name != NULL; way++) {
      double seconds[RUNS];
      for (int run = 0; run < RUNS; run++)
        seconds[run] = versions[VersionOf(ways[way]->name)].seconds * scale;
      int runs = g_str_equal(contender->name, fault) ? 0 : RUNS;
      g_array_append_vals(trial.timings, NewTiming(ways[way]->name, seconds, seconds, runs), 1);
    }
  }
  return g_memdup2(&trial, sizeof trial);
}

static Profile *Load(const char *name, const char *suffix) {
  GError *error = NULL;
  Profile *profile = LoadProfile(SAY("%s/%s%s.json", recorded, name, suffix), NULL, &error);
  g_assert_no_error(error);
  FOR_EACH (Function, function, profile->functions)
    if (g_str_equal(function->name, "IsBinaryDataRange"))
      function->name = function->symbol = "Table<img src=x>::find";
  return profile;
}

// Stretches the recorded samples to the made-up times, so that a new recording changes no test.
static void MakeUpProfiles(Step *step) {
  size_t version = VersionOf(step->name);
  Profile *profile = Load(versions[version].name, "-sample");
  double share = LookupShare(SumProfile(profile));
  double wanted = versions[version].lookup_share;
  g_autofree bool *is_lookup = NEW_ZEROED(bool, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    CallPath *path = PathAt(profile, id);
    const char *name = FunctionAt(profile, path->function)->name;
    is_lookup[id] = g_str_equal(name, LOOKUPS[0]) || g_str_equal(name, LOOKUPS[1]) ||
                    (path->parent != NO_PATH && is_lookup[path->parent]);
    path->self_seconds *= (is_lookup[id] ? wanted / share : (1 - wanted) / (1 - share)) *
                          versions[version].seconds / profile->total_seconds;
  }
  profile->total_seconds = versions[version].seconds;
  profile->samples = SAMPLES;
  step->trace = SumProfile(Load(versions[version].name, ""));
  JoinCalls(profile, step->trace->profile, "the trace", NULL);
  step->totals = SumProfile(profile);
}

int main(int argc, char **argv) {
  recorded = argv[1];
  fault = argc > 3 ? argv[3] : "";
  Request request = {.scale = 1, .plan.timeout_seconds = TIMEOUT, .command = "atpos study"};
  request.files = g_ptr_array_new();
  Study study = {.request = &request, .facts = NEW_GARRAY(Fact), .counted_scale = COUNTED_SCALE};
  study.noise = g_str_equal(fault, "busy") ? "The machine was busy." : NULL;
  GArray *installed = FindBackEnds(NULL);
  if (!PlanLadder(&study, ChooseRows("back end", argv[2], installed), installed, NULL))
    return EXIT_FAILURE;

  study.series = g_ptr_array_new();
  for (int point = 1; point <= POINTS; point++)
    g_ptr_array_add(study.series, study.trial = MakeUpTrial(&study, exp2(point - POINTS)));
  FOR_EACH (Step, step, study.thread_steps)
    step->timing = FindTiming(study.trial, step->name);
  FOR_EACH (Step, step, study.steps) {
    step->timing = FindTiming(study.trial, step->name);
    double reads = IsMeasured(step) ? versions[VersionOf(step->name)].reads : NAN;
    for (Question question = 0; question < QUESTION_COUNT; question++)
      step->work[question] = (Work){.instructions = 3 * reads, .reads = reads + question};
    if (IsMeasured(step))
      MakeUpProfiles(step);
  }
  if (IsReplay(&study) && IsMeasured(Baseline(&study)))
    study.gprof = SumProfile(Load("naive", "-gprof"));
  DrawConclusions(&study);
  return g_file_set_contents("report.html", WritePage(&study)->str, -1, NULL) &&
                 g_file_set_contents("study.svg", DrawLookupsAlone(&study), -1, NULL)
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}
