// The study: one link, done by every back end under both schedules, timed and profiled.
//
// request.c reads the command line, inputs.c turns it into a link, and ladder.c arranges the back
// ends as steps. measure.c, profiles.c and work.c run them, and findings.c and prediction.c draw
// the conclusions. The other files each present those in one way.
//
// Each kind of figure has one source. Times come from the timed runs of release builds, shares of a
// time from samples, and calls from a trace, whose hooks would distort the other two. The work of
// one call is counted by valgrind.
#ifndef BENCHMARKS_STUDY_STUDY_H
#define BENCHMARKS_STUDY_STUDY_H

#include "benchmarks/trials/trial.h"
#include "profiles/analysis/totals.h"

typedef struct {
  const char *out;
  double scale;
  bool has_scale; // whether the user chose it
  uint64_t seed;
  Plan plan;
  const char *back_ends;      // with commas between, or NULL for all
  const Toolchain *toolchain; // or NULL to go by the files
  GPtrArray *files;           // none for the generated workload
  GPtrArray *compile_flags;   // -I and -D
  GPtrArray *link_flags;      // -L and -l
  GArray *facts;              // Fact
  const char *check;          // a folder of recorded profiles, or NULL
  char *command;              // quoted for the shell
} Request;

typedef enum { SCHEDULE_SWEEP, SCHEDULE_PENDING, SCHEDULE_COUNT } Schedule;
extern const char *const schedule_names[SCHEDULE_COUNT];

// A back end, and the ways in which the study runs it.
typedef struct {
  const char *name;
  Schedule schedule;            // its own
  Linker under[SCHEDULE_COUNT]; // on one thread; under its own schedule it has its own name
  Linker threaded;              // on all cores; without a name if that is no different
} Contender;

typedef struct {
  double share;     // of the previous step's time, in the fixed functions and their callees
  Estimate ceiling; // of the gain, if they took no time; with the interval that the samples allow
  const char *explanation; // why the gain passed that or fell far short, or why there is none
} StepPrediction;

// What the linker asks of an index most: either of the two lookups, the position of a relocation or
// of its target, and a cut.
typedef enum { QUESTION_LOOKUP, QUESTION_POSITION, QUESTION_CUT, QUESTION_COUNT } Question;

// A kind of call that every back end takes. The questions come first, in their order.
typedef struct {
  const char *label;
  const char *functions[3]; // ends with NULL
} Operation;
enum {
  OPERATION_INSERTION = QUESTION_COUNT,
  OPERATION_JOIN,
  OPERATION_SEGMENT,
  OPERATION_NAME,
  OPERATION_COUNT
};
extern const Operation operations[OPERATION_COUNT];

// The mean of one call with its callees, as valgrind counts it. All are NAN if the step was not
// counted, and all but `calls` if it never asks.
typedef struct {
  double calls; // in the whole counted link
  double instructions;
  double reads;             // of memory
  double misses;            // of a simulated first-level cache
  double last_level_misses; // of the cache behind that; counter.h has the sizes
  double wrong_branches;    // guesses of a simulated predictor
} Work;

// One change to the linker: another back end, another schedule, or threads.
typedef struct Step {
  const char *name; // its linker's
  const Linker *linker;
  const char *back_end;
  const char *description;
  const char *idea;      // the name of its file in ideas/
  GStrv fixed_functions; // its own, and those of steps left out since `previous`; may be empty
  const char *builds_on; // the step that it is to be compared with; NULL for the baseline
  bool is_offshoot;      // it does not descend from that step, so its list says nothing of it

  const Timing *timing;
  Gain together;         // over `builds_on`, if the timings left that unclear; else of no rounds
  GHashTable *functions; // the names of all in its traced build, whether they ran or not; or NULL
  Totals *trace;         // NULL if it timed out
  // The one profile that the step is shown by: the timed median, divided as the samples are, with
  // the trace's counts. NULL if there are no samples.
  Totals *totals;
  Work work[QUESTION_COUNT]; // at the study's `counted_scale`

  // The findings. An unknown figure is NAN.
  const struct Step *previous; // `builds_on`, or the last step that finished on the way there
  Gain speed_up;               // over the baseline
  Gain gain;                   // over the previous step
  StepPrediction prediction;
} Step;

// Two runs of one program differ by about this share of the run in any case.
#define SMALLEST_DISAGREEMENT 0.05

// A function's share of the baseline's run, with its callees, according to three profilers.
typedef struct {
  const char *function;
  double gprof_share;
  double trace_share;
  double sample_share;
} Disagreement;

typedef struct Tally Tally; // private to work.c

typedef struct {
  const Request *request;
  GArray *contenders;   // Contender
  GArray *steps;        // Step, each on one thread; the first is the baseline
  GArray *thread_steps; // Step: a back end on all cores, over itself on one; without profiles

  GArray *facts;         // Fact: machine, compiler and so on
  Trial *trial;          // of every contender in every way
  GPtrArray *series;     // Trial *: the back ends on the generated workload at growing scales
  char *noise;           // a warning of a busy machine, or NULL
  Totals *gprof;         // of the baseline, or NULL
  double counted_scale;  // of the generated workload on which each step's work is counted
  Tally *tally;          // while the work is being counted
  const char *uncounted; // why some work is not known, or NULL

  // What every back end that finished wrote; NULL if none did.
  const Timing *witness;
  GString *program;

  Totals *original;      // the 2008 profile
  GArray *disagreements; // Disagreement, the widest first
} Study;

// valgrind is slow, so work is counted on a small link: of this scale at most.
#define COUNTED_SCALE 0.1

// The two functions that the kit is named after, and NULL.
#define LOOKUPS (operations[QUESTION_LOOKUP].functions)

// After a step's name, these give the files of its profiles.
#define TRACE_SUFFIX ".json"
#define SAMPLE_SUFFIX "-sample.json"
#define GPROF_SUFFIX "-gprof.json"

// Exits on a wrong call.
Request ParseRequest(int argc, char **argv);

// Asks the `chosen` back ends what they are, and fills in the contenders and the steps. Both arrays
// hold Linker.
bool PlanLadder(Study *study, const GArray *chosen, const GArray *installed, GError **error);

// NULL if there is none of this name, or `name` is NULL.
Step *FindStep(const Study *study, const char *name);

// Generates the workload, or compiles the user's sources, in the scratch folder.
bool PrepareLink(const Request *request, Link *link, GError **error);

// Found out first, a missing build does not cost all the timings.
bool CheckProfiledBuilds(const Study *study, GError **error);

bool TimeStudy(Study *study, const Link *link, GError **error);
bool ProfileStudy(Study *study, GError **error);

// Nothing may be timed between these two. Where valgrind cannot count, the study goes on, and
// `uncounted` says why.
bool StartCounting(Study *study, GError **error);
void FinishCounting(Study *study);

// The command with which the step's build for this mode of the profiler makes a link.
GStrv ProfiledCommand(const Step *step, const char *mode, const Link *link, const char *output);

// Traces the step on any link, and sets `checksum` to that of the program. NULL after a timeout
// too.
Profile *TraceLink(const Study *study, const Step *step, const Link *link, char **checksum,
                   GError **error);

void DrawConclusions(Study *study);

// Needs the step's `previous` and `gain`.
StepPrediction PredictStep(const Step *step);

// Adds those of `names` that the step does not list yet.
void AddFixedFunctions(Step *step, GStrv names);

// An array of const Row *: the functions, the most self time first. The hot ones lead.
GPtrArray *RankFunctions(const Totals *totals);

// Times and shares with callees: 0 of a function that is not in the profile, NAN without one.
double InclusiveShare(const Totals *totals, const char *function);
double LookupSeconds(const Totals *totals);
double LookupShare(const Totals *totals);

// The fastest step, leaving out those that were tested against the baseline and are not detectably
// faster; NULL if none finished.
const Step *BestStep(const Study *study);

// The gain of one of the trial's linkers over another.
Gain CompareLinkers(const Study *study, const Linker *before, const Linker *after);

static inline bool IsGenerated(const Request *request) {
  return request->files->len == 0;
}

static inline Step *Baseline(const Study *study) {
  return &g_array_index(study->steps, Step, 0);
}

static inline const Step *LastStep(const Study *study) {
  return Baseline(study) + study->steps->len - 1;
}

static inline bool IsNoisy(const Study *study) {
  return study->noise != NULL;
}

static inline bool IsMeasured(const Step *step) {
  return step->timing->status == STATUS_MEASURED;
}

static inline bool WasRunTogether(const Step *step) {
  return step->together.rounds > 0;
}

static inline bool IsBackEnd(const Step *step) {
  return g_str_equal(step->name, step->back_end);
}

// Whether the baseline replays the link of 2008.
static inline bool IsReplay(const Study *study) {
  return IsGenerated(study->request) && g_str_equal(Baseline(study)->name, "naive");
}

#endif
