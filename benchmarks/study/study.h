// The study: one link, done by every back end under both schedules, timed and profiled.
//
// request.c reads the command line, inputs.c turns it into a link, and ladder.c arranges the back
// ends as steps. measure.c and profiles.c run them, and findings.c and prediction.c draw the
// conclusions. The other files each present those in one way.
//
// Each kind of figure has one source. Times come from the timed runs of release builds, shares of a
// time from samples, and counts from a trace, whose hooks would distort the other two.
#ifndef BENCHMARKS_STUDY_STUDY_H
#define BENCHMARKS_STUDY_STUDY_H

#include "benchmarks/measure/noise.h"
#include "profiles/analysis/totals.h"

typedef struct {
  const char *out;
  double scale;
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

// What a profiled build did.
typedef struct {
  char *file_name; // in the study's folder
  Totals *totals;  // NULL if it, or the release build, timed out
} Recording;

// How a gain compares with its ceiling.
typedef enum {
  VERDICT_NONE,          // there is no ceiling or no gain, or the gain is fairly below the ceiling
  VERDICT_WITHIN_ERROR,  // it is above or far below, but not by more than the measurements' error
  VERDICT_REST_SHRANK,   // above, since code that the step does not name got faster too
  VERDICT_REST_GREW,     // far below, since such code got slower
  VERDICT_FIXED_REMAINS, // far below, since the functions that the step names still take time
} Verdict;

typedef struct {
  double share;     // of the previous step's time, in the fixed functions and their callees
  Estimate ceiling; // of the gain, if they took no time; with the interval that the samples allow
  Verdict verdict;
  double seconds_before; // of the part that the verdict is about: the rest, or the fixed functions
  double seconds_after;
  const char *cause; // the function of the rest that changed most, or NULL
} StepPrediction;

// What the linker asks of an index most: either of the two lookups, the position of a relocation or
// of its target, and a cut.
typedef enum { QUESTION_LOOKUP, QUESTION_POSITION, QUESTION_CUT, QUESTION_COUNT } Question;

// The mean of one call with its callees, as valgrind counts it. All are NAN if the step was not
// counted, and all but `calls` if it never asks.
typedef struct {
  double calls; // in the whole counted link
  double instructions;
  double reads;          // of memory
  double misses;         // of a simulated first-level cache
  double wrong_branches; // guesses of a simulated predictor
} Work;

// One change to the linker: another back end, another schedule, or threads.
typedef struct Step {
  const char *name; // its linker's
  const Linker *linker;
  const char *back_end;
  const char *description;
  const char *idea;      // the name of its file in ideas/
  GStrv fixed_functions; // as declared; may be empty
  const char *builds_on; // the step that it is to be compared with; NULL for the baseline
  const char *left_out;  // the back end that it was written to improve on, if that is another

  const Timing *timing;
  Recording trace;
  Recording sample;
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

typedef struct {
  const Request *request;
  GArray *contenders;   // Contender
  GArray *steps;        // Step, each on one thread; the first is the baseline
  GArray *thread_steps; // Step: a back end on all cores, over itself on one; without profiles

  GArray *facts;        // Fact: machine, compiler and so on
  Trial *trial;         // of every contender in every way
  GPtrArray *series;    // Trial *: the back ends on the generated workload at growing scales
  GPtrArray *noise;     // char *: warnings of a busy machine
  double start_seconds; // to start and end a linker that does nothing
  Recording gprof;      // of the baseline
  double counted_scale; // of the generated workload on which each step's work is counted
  char *uncounted;      // why some work is not known, or NULL

  // What every back end that finished wrote; NULL if none did.
  const Timing *witness;
  GString *program;

  Totals *original;      // the 2008 profile
  GArray *disagreements; // Disagreement, the widest first
} Study;

// The two functions that the kit is named after.
extern const char *const lookups[2];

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

// Pointers to the recordings that did not time out.
GPtrArray *ListRecordings(const Study *study);

void DrawConclusions(Study *study);

// Needs the step's `previous` and `gain`.
StepPrediction PredictStep(const Step *step);

// An array of const Row *: the functions, the most self time first. The hot ones lead.
GPtrArray *RankFunctions(const Totals *totals);

// Times and shares with callees: 0 of a function that is not in the profile, NAN without one.
double InclusiveShare(const Totals *totals, const char *function);
double LookupSeconds(const Totals *totals);
double LookupShare(const Totals *totals);

// The fastest step that is surely faster than the baseline, else the baseline. If that timed out,
// the fastest of the others; NULL if none finished.
const Step *BestStep(const Study *study);

// The gain of one of the trial's linkers over another.
Gain CompareLinkers(const Study *study, const Linker *before, const Linker *after);

static inline bool IsGenerated(const Request *request) {
  return request->files->len == 0;
}

static inline Step *Baseline(const Study *study) {
  return &g_array_index(study->steps, Step, 0);
}

static inline bool IsNoisy(const Study *study) {
  return study->noise->len > 0;
}

static inline bool IsMeasured(const Step *step) {
  return step->timing->status == STATUS_MEASURED;
}

static inline bool IsBackEnd(const Step *step) {
  return g_str_equal(step->name, step->back_end);
}

// Whether the baseline replays the link of 2008.
static inline bool IsReplay(const Study *study) {
  return IsGenerated(study->request) && g_str_equal(Baseline(study)->name, "naive");
}

#endif
