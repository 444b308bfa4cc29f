// Counts the work of one question to each step's index. That hardly depends on the machine, and is
// the reason behind the times.
//
// valgrind follows the calls of the sample build, so a back end needs no marks to be counted. It
// is slow, so a child process runs it on another core while the study takes its profiles.
#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "benchmarks/study/study.h"
#include "profiles/record/counter.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

// In a smaller study, counting at COUNTED_SCALE would take as long as timing does.
#define LONG_STUDY_SCALE 0.5

enum { MOST_FAILURE_BYTES = 4096 };

static const Work unknown_work = {NAN, NAN, NAN, NAN, NAN, NAN};

static Work MeanWork(const Counts *counts, const char *const *names) {
  Work sum = {0};
  for (; *names != NULL; names++) {
    const CountedFunction *function = g_hash_table_lookup(counts->functions, *names);
    if (function == NULL)
      continue;
    sum.calls += (double)function->calls;
    sum.instructions += function->total.instructions;
    sum.reads += function->total.reads;
    sum.misses += function->total.first_level_misses;
    sum.last_level_misses += function->total.last_level_misses;
    sum.wrong_branches += function->total.wrong_branches;
  }
  double calls = sum.calls > 0 ? sum.calls : NAN;
  return (Work){sum.calls,          sum.instructions / calls,      sum.reads / calls,
                sum.misses / calls, sum.last_level_misses / calls, sum.wrong_branches / calls};
}

static void ForgetWork(GArray *steps) {
  FOR_EACH (Step, step, steps)
    for (Question question = 0; question < QUESTION_COUNT; question++)
      step->work[question] = unknown_work;
}

// In memory that the study shares with the child that counts.
struct Tally {
  pid_t child;
  char failure[MOST_FAILURE_BYTES]; // the first, or empty
  struct {
    bool is_known;
    Work work[QUESTION_COUNT];
  } steps[];
};

static void CountStep(const Study *study, const Step *step, const Link *link, Tally *tally) {
  g_autofree char *output = ScratchPath("counted");
  g_auto(GStrv) arguments = ProfiledCommand(step, "sample", link, output);
  Job job = {.arguments = (const char **)arguments,
             .timeout_seconds = study->request->plan.timeout_seconds,
             .captures = true};
  g_autoptr(GError) error = NULL;
  g_autoptr(Counts) counts =
      CountJob(&job, (Counting){.follows_calls = true, .simulates = true}, NULL, &error);
  if (counts == NULL && *tally->failure == '\0')
    g_snprintf(tally->failure, sizeof tally->failure, "The work of %s was not counted: %s",
               step->name, error->message);
  ptrdiff_t place = step - Baseline(study);
  for (Question question = 0; counts != NULL && question < QUESTION_COUNT; question++)
    tally->steps[place].work[question] = MeanWork(counts, operations[question].functions);
  tally->steps[place].is_known = counts != NULL;
}

static G_GNUC_NORETURN void CountSteps(const Study *study, const Link *link, Tally *tally) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  FOR_EACH (Step, step, study->steps)
    if (IsMeasured(step))
      CountStep(study, step, link, tally);
  _exit(EXIT_SUCCESS);
}

bool StartCounting(Study *study, GError **error) {
  const Request *request = study->request;
  bool is_quick = request->scale < LONG_STUDY_SCALE && request->check == NULL;
  study->counted_scale = MIN(request->scale, is_quick ? COUNTED_SCALE / 2 : COUNTED_SCALE);
  ForgetWork(study->steps);
  ForgetWork(study->thread_steps);
  if (!CanCountCalls()) {
    study->uncounted =
        "The work of one call is left out, because valgrind miscounts calls on this processor.";
    return true;
  }
  g_autofree char *folder = ScratchPath("counted-workload");
  Link link;
  if (!GenerateLink(folder, study->counted_scale, request->seed, &link, error))
    return false;

  Tally *tally = mmap(NULL, sizeof *tally + study->steps->len * sizeof *tally->steps,
                      PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  pid_t child = tally != MAP_FAILED ? fork() : -1;
  if (child < 0)
    return SetError(error, "cannot start to count: %s", g_strerror(errno));
  if (child == 0)
    CountSteps(study, &link, tally);
  tally->child = child;
  ReleaseAtEnd(child, SIGTERM);
  study->tally = tally;
  if (g_get_num_processors() == 1)
    FinishCounting(study);
  return true;
}

void FinishCounting(Study *study) {
  Tally *tally = g_steal_pointer(&study->tally);
  if (tally == NULL)
    return;
  ShowProgress("counting the work of each step");
  // The child stays to be reaped at the end, so that its id is not given to another.
  siginfo_t ending = {0};
  while (waitid(P_PID, (id_t)tally->child, &ending, WEXITED | WNOWAIT) < 0 && errno == EINTR)
    continue;
  for (guint place = 0; place < study->steps->len; place++)
    for (Question question = 0; question < QUESTION_COUNT; question++)
      if (tally->steps[place].is_known)
        Baseline(study)[place].work[question] = tally->steps[place].work[question];
  if (*tally->failure != '\0' || ending.si_status != EXIT_SUCCESS)
    study->uncounted = *tally->failure != '\0' ? tally->failure : "The counting was cut short.";
}
