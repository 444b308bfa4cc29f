// The study: one link, done by every back end, timed and profiled.
//
// request.c reads the command line, inputs.c turns it into a link, measure.c fills in a Study and
// findings.c draws the conclusions. The other files each present those in one way.
#ifndef BENCHMARKS_STUDY_STUDY_H
#define BENCHMARKS_STUDY_STUDY_H

#include "benchmarks/measure/trial.h"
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

// One run of a profiled build.
typedef struct {
  char *file_name; // in the study's folder
  Totals *totals;  // NULL if it, or the release build, timed out
} Recording;

// One back end.
typedef struct Step {
  const char *name;
  char *description;
  const Timing *timing;
  Recording trace;

  // The findings. An unknown figure is NAN.
  double speed_up; // over the first step
  double lookup_seconds;
  double lookup_share;
  GPtrArray *ranking;          // const Row *: its functions, the most self time first
  guint hot_count;             // how many of those make up HOT_SHARE
  const struct Step *previous; // the last step before it that has a profile, or NULL
  GPtrArray *fixed;            // const Row *: the previous step's functions that this one fixes
  double fixed_share;          // of the previous step's time
  double ceiling;              // of the gain, if those took no time
  double gain;                 // over the previous step
  Difference difference;       // whether that is more than noise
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
  GArray *facts; // Fact: machine, compiler and so on
  Trial *trial;
  GArray *steps;    // Step; the first is the baseline
  Recording gprof;  // of the baseline
  Recording sample; // of the baseline
  GPtrArray *sweep; // Trial *: the generated workload at growing scales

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

// Generates the workload, or compiles the user's sources, in the scratch folder.
bool PrepareLink(const Request *request, Link *link, GError **error);

bool MeasureStudy(Study *study, const Link *link, const GArray *back_ends, GError **error);

void DrawConclusions(Study *study);

// Pointers to the recordings that did not time out.
GPtrArray *ListRecordings(const Study *study);

// With callees, so that moving a lookup's loop into a helper does not hide it.
double LookupSeconds(const Totals *totals);

// 0 if the function is not in the profile.
double SelfSeconds(const Totals *totals, const char *function);

// A function's time and share with its callees: 0 if it is not in the profile, NAN without one.
double InclusiveSeconds(const Totals *totals, const char *function);
double InclusiveShare(const Totals *totals, const char *function);

static inline bool IsGenerated(const Request *request) {
  return request->files->len == 0;
}

static inline Step *StepAt(const Study *study, size_t index) {
  return &g_array_index(study->steps, Step, index);
}

// Whether the baseline replays the link of 2008.
static inline bool IsReplay(const Study *study) {
  return IsGenerated(study->request) && g_str_equal(StepAt(study, 0)->name, "naive");
}

#endif
