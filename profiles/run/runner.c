// What comes before and after a run, whichever instrument makes it.
#include "profiles/run/runner.h"

#include <errno.h>
#include <error.h>
#include <sched.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profiles/run/input.h"
#include "profiles/run/rounds.h"
#include "profiles/support/arrays.h"
#include "profiles/support/drain.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"
#include "profiles/support/text.h"

#define SECONDS_BETWEEN_LOG_LINES 25

void Announce(const char *format, ...) {
  static double last_line;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  ShowProgress("%s%s", message, IsInputSilent() ? " (standard input is open, and silent)" : "");
  if (last_line == 0)
    last_line = ReadSeconds();
  if (CanShowProgress() || ReadSeconds() < last_line + SECONDS_BETWEEN_LOG_LINES)
    return;
  g_autofree char *line = PrintableText(message);
  error(0, 0, "%s", line);
  last_line = ReadSeconds();
}

// sh gives only the status of a pipeline's last part, but says when another was missing or crashed.
static bool CheckParts(const Job *job, const Outcome *outcome, GError **error) {
  const char *fault = "^(/bin/sh: .*: (command )?not found|/bin/sh: .*Permission denied|"
                      "(Segmentation fault|Aborted|Killed)( \\(core dumped\\))?)$";
  return outcome->exit_status != 0 || *outcome->errors == '\0' ||
         !g_regex_match_simple(fault, outcome->errors, G_REGEX_RAW | G_REGEX_MULTILINE, 0) ||
         SetError(error, "a part of %s failed:\n%.2000s", job->name, g_strchomp(outcome->errors));
}

static bool CheckEnding(const Job *job, const Outcome *outcome, GError **error) {
  return CheckOutcome(job, outcome, error) && CheckParts(job, outcome, error) &&
         (!outcome->left_processes || job->keeps_processes ||
          SetError(error,
                   "%s left work running in the background, so no time would be right. End it with "
                   "'wait', or start a server in --setup. In sh, '&>' means '&' and then '>'.",
                   job->name));
}

static bool RunStep(const char *option, const char *text, Job job, GError **error) {
  g_autofree char *name = g_strdup_printf("%s '%s'", option, text);
  job.arguments = WORDS("/bin/sh", "-c", text);
  job.name = name;
  job.captures = job.hashes_output = true;
  g_auto(Outcome) outcome = {0};
  return RunJob(&job, &outcome, error) && CheckEnding(&job, &outcome, error);
}

// What lies there now may be all that the user has of it.
static bool PutAside(const char *path, GError **error) {
  struct stat status;
  if (lstat(path, &status) != 0)
    return true;
  if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode))
    return SetError(error, "--same-file %s is not a plain file", path);
  g_autofree char *aside = g_strdup_printf("%s.atpos-%d", path, getpid());
  const char *put_back = "[ ! -e \"$0\" ] && [ ! -h \"$0\" ] || mv -fT -- \"$0\" \"$1\"";
  return RunAtEnd(WORDS("/bin/sh", "-c", put_back, aside, path), error) &&
         (rename(path, aside) == 0 || SetError(error, "%s: %s", path, g_strerror(errno)));
}

static bool SetUp(const Task *tasks, size_t index, GError **error) {
  const char *setup = tasks[index].setup;
  for (size_t earlier = 0; earlier < index; earlier++)
    if (g_strcmp0(setup, tasks[earlier].setup) == 0)
      return true;
  if (setup == NULL)
    return true;
  Announce("setting up: %s", setup);
  return RunStep("--setup", setup, (Job){.keeps_processes = true}, error);
}

bool OpenRunner(Runner *runner, const Task *tasks, size_t count, GError **error) {
  if (!OpenOwnScratch(error) || !OpenInput(error))
    return false;
  for (size_t i = 0; i < count; i++)
    if (!SetUp(tasks, i, error))
      return false;
  for (const Task *task = tasks; task < tasks + count; task++) {
    // All start in the same way, so that none gains by it.
    if (task->shell != NULL)
      runner->launch = MAX(runner->launch, LeastLaunch(task->shell));
    for (const char *const *file = task->files; file != NULL && *file != NULL; file++)
      if (!PutAside(*file, error))
        return false;
  }
  return true;
}

static bool Prepare(Runner *runner, const Task *task, GError **error) {
  for (const char *const *file = task->files; file != NULL && *file != NULL; file++)
    if (unlink(*file) != 0 && errno != ENOENT)
      return SetError(error, "cannot remove %s before a run: %s", *file, g_strerror(errno));
  if (task->prepare == NULL || (runner->prepares_on_change && runner->prepared == task))
    return true;
  runner->prepared = task;
  return RunStep("--prepare", task->prepare, (Job){.timeout_seconds = runner->timeout_seconds},
                 error);
}

static Job MakeJob(const Runner *runner, const Task *task, bool is_timed) {
  bool stops = is_timed && task->shell != NULL && runner->launch != LAUNCH_DIRECTLY;
  GStrv words = task->shell != NULL ? LaunchWords(task->shell, runner->launch, stops)
                                    : CONCAT_WORDS(task->words);
  return (Job){.arguments = (const char *const *)words,
               .name = task->name != NULL    ? g_strdup(task->name)
                       : task->shell != NULL ? g_strdup_printf("'%s'", task->shell)
                                             : g_strdup(words[0]),
               .settings = runner->settings,
               .input = InputPath(),
               .timeout_seconds = runner->timeout_seconds,
               .allowed_statuses = runner->allowed_statuses,
               .captures = true,
               .hashes_output = true,
               .stops_when_ready = stops};
}

static void ClearJob(Job *job) {
  g_strfreev((GStrv)job->arguments);
  g_free((char *)job->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, ClearJob)

typedef struct {
  Runner *runner;
  const Task *task;
  enum { CLOCK, SAMPLER, COUNTER } instrument;
  Counting counting;
  Profile *profile;
  Counts *counts;
} Measuring;

static bool PrepareAgain(void *context, GError **error) {
  const Measuring *measuring = context;
  return Prepare(measuring->runner, measuring->task, error);
}

static bool Measure(Measuring *measuring, const Job *job, Outcome *outcome, GError **error) {
  Recorder *recorder = measuring->runner->recorder;
  if (measuring->instrument == CLOCK)
    return RunJob(job, outcome, error);
  if (measuring->instrument == COUNTER)
    return (measuring->counts = CountJob(job, measuring->counting, outcome, error)) != NULL;
  recorder->prepare_again = PrepareAgain;
  recorder->context = measuring;
  measuring->profile = RecordWithOutcome(recorder, job, outcome, error);
  recorder->prepare_again = recorder->context = NULL;
  return measuring->profile != NULL;
}

static bool RunOnce(Measuring *measuring, Outcome *outcome, GError **error) {
  Runner *runner = measuring->runner;
  if (!Prepare(runner, measuring->task, error))
    return false;
  g_auto(Job) job = MakeJob(runner, measuring->task, measuring->instrument == CLOCK);
  g_autoptr(GError) failure = NULL;
  bool has_run =
      Measure(measuring, &job, outcome, &failure) && CheckEnding(&job, outcome, &failure);
  ClearOutcome(outcome);
  if (has_run && !WasInputWanted())
    return true;
  g_clear_pointer(&measuring->profile, FreeProfile);
  g_clear_pointer(&measuring->counts, FreeCounts);
  if (WasInputWanted())
    return KeepInput(runner->timeout_seconds, error) && RunOnce(measuring, outcome, error);
  const char *const *files = measuring->task->files;
  if (files != NULL && *files != NULL && strstr(failure->message, g_strerror(ENOENT)) != NULL)
    g_prefix_error(&failure,
                   "(a --same-file is removed before each run; --prepare can make it anew) ");
  if (outcome->timed_out && IsInputSilent())
    g_prefix_error(&failure, "standard input sent nothing, and ");
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

bool TimeTask(Runner *runner, const Task *task, Run *run, GError **error) {
  static uint64_t turns;
  *run = (Run){.turn = ++turns};
  if (!RunOnce(&(Measuring){runner, task, .instrument = CLOCK}, &run->outcome, error))
    return false;
  if (runner->recorder != NULL) {
    g_auto(Job) sampled = MakeJob(runner, task, false);
    NotePlainRun(runner->recorder, &sampled, &run->outcome);
  }
  for (const char *const *file = task->files; file != NULL && *file != NULL; file++) {
    uint64_t hash = 0;
    if (!HashFile(*file, &hash))
      run->missing_file = *file;
    run->files_hash = run->files_hash * 31 + hash;
  }
  return true;
}

Profile *SampleTask(Runner *runner, const Task *task, GError **error) {
  Measuring measuring = {runner, task, .instrument = SAMPLER};
  RunOnce(&measuring, &(Outcome){0}, error);
  return measuring.profile;
}

Counts *CountTask(Runner *runner, const Task *task, Counting counting, GError **error) {
  Measuring measuring = {runner, task, COUNTER, .counting = counting};
  RunOnce(&measuring, &(Outcome){0}, error);
  return measuring.counts;
}

static bool RunOnOneCore(const Job *jobs, size_t count, Outcome *outcomes, GError **error) {
  cpu_set_t all;
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  if (sched_getaffinity(0, sizeof all, &all) != 0 || sched_setaffinity(0, sizeof one, &one) != 0)
    return SetError(error, "cannot keep the commands to one core: %s", g_strerror(errno));
  bool have_run = RunJobs(jobs, count, outcomes, error);
  sched_setaffinity(0, sizeof all, &all);
  return have_run;
}

// Each call starts with the next command.
bool TimeTogether(Runner *runner, const Task *tasks, size_t count, Run *runs, GError **error) {
  static size_t first;
  first++;
  if (!Prepare(runner, tasks, error))
    return false;
  g_autofree Job *jobs = NEW_ZEROED(Job, count);
  g_autofree Outcome *outcomes = NEW_ZEROED(Outcome, count);
  for (size_t turn = 0; turn < count; turn++) {
    jobs[turn] = MakeJob(runner, &tasks[(first + turn) % count], true);
    jobs[turn].timeout_seconds *= (double)count;
  }
  bool have_run = RunOnOneCore(jobs, count, outcomes, error);
  for (size_t turn = 0; turn < count; turn++) {
    have_run = have_run && CheckEnding(&jobs[turn], &outcomes[turn], error);
    ClearOutcome(&outcomes[turn]);
    ClearJob(&jobs[turn]);
    runs[(first + turn) % count] = (Run){.outcome = outcomes[turn], .turn = turn};
  }
  return have_run;
}

// A shell's own command can be over within the clock's last digit.
static double *ListTimes(const GArray *runs, bool by_cpu) {
  double *times = NEW_ZEROED(double, runs->len);
  for (guint round = 0; round < runs->len; round++) {
    const Outcome *outcome = &g_array_index(runs, Run, round).outcome;
    times[round] = MAX(by_cpu ? outcome->cpu_seconds : outcome->wall_seconds, 1.0 / G_USEC_PER_SEC);
  }
  return times;
}

Gain JudgeRuns(const GArray *before, const GArray *after, bool by_cpu) {
  size_t rounds = MIN(before->len, after->len);
  g_autofree double *old = ListTimes(before, by_cpu);
  g_autofree double *new = ListTimes(after, by_cpu);
  g_autofree bool *is_swapped = NEW_ZEROED(bool, rounds);
  for (size_t round = 0; round < rounds; round++)
    is_swapped[round] =
        g_array_index(after, Run, round).turn < g_array_index(before, Run, round).turn;
  return JudgeRounds(old, new, is_swapped, rounds);
}

Estimate EstimateTime(const GArray *runs, bool by_cpu) {
  g_autofree double *times = ListTimes(runs, by_cpu);
  return EstimateMedian(times, runs->len);
}
