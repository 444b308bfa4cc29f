// Decides what to run next, and when to stop.
#include "profiles/growth/experiment.h"

#include <math.h>

#include "profiles/run/rounds.h"
#include "profiles/run/runner.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

// In a round, a size is run for as long as the largest takes, but for no longer than this.
#define LONGEST_TURN_SECONDS 1.0

// A run is taken to hang after the whole budget, but never sooner than this.
#define LEAST_TIMEOUT_SECONDS 10.0

#define COUNTING_SHARE 0.75        // of the budget, at most
#define VALGRIND_START_SECONDS 2.0 // at most

// Once the verdict is clear, rounds that only narrow the ranges get this long.
#define POLISHING_SECONDS 2.0

// Fitting takes time too, so the evidence is weighed only when it has grown by this factor.
#define GROWTH_BETWEEN_LOOKS 1.2

typedef struct {
  const Experiment *experiment;
  Series *series;
  Task tasks[MOST_SIZES];
  Runner runner;
  Recorder recorder;
  double start;
  double counted, round_start, next_look; // in seconds from the start
} Session;

static double Elapsed(const Session *session) {
  return ReadSeconds() - session->start;
}

static char *PutSize(const char *text, const Size *size) {
  GString *result = g_string_new(text);
  g_string_replace(result, SIZE_MARK, size->text, 0);
  return g_string_free(result, false);
}

GStrv CommandOfSize(const Experiment *experiment, const Size *size) {
  GStrv words = g_new0(char *, g_strv_length((GStrv)experiment->command) + 1);
  for (size_t i = 0; experiment->command[i] != NULL; i++)
    words[i] = PutSize(experiment->command[i], size);
  return words;
}

static bool SampleSize(Session *session, size_t index, GError **error) {
  const char *size = session->experiment->sizes[index].text;
  Series *series = session->series;
  bool is_first = series->runs.at[index] == 0;
  Announce("running n = %s", size);
  session->runner.timeout_seconds =
      fmax(session->experiment->budget_seconds, LEAST_TIMEOUT_SECONDS);
  g_autoptr(GError) fault = NULL;
  g_autoptr(Profile) profile = SampleTask(&session->runner, &session->tasks[index], &fault);
  if (g_error_matches(fault, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT))
    return SetError(error, "at n = %s, %s; give smaller sizes or a larger --budget", size,
                    fault->message);
  if (profile == NULL)
    return SetError(
        error, "cannot record n = %s%s: %s", size,
        is_first ? "" : " when it was run again (if it uses up its input, make that in --prepare)",
        fault->message);
  AddRun(series, index, profile);

  // All runs warn alike, and the largest has the most to warn of.
  for (guint i = 0; is_first && index == LargestIndex(series) && i < profile->warnings->len; i++)
    AddWarning(series->tree, "%s", (const char *)profile->warnings->pdata[i]);
  return true;
}

static bool TakeTurn(void *context, size_t index, size_t round, GError **error) {
  Session *session = context;
  const Series *series = session->series;
  size_t largest = LargestIndex(series);
  double turn = fmin(series->wall_seconds.at[largest] / fmax(series->runs.at[largest], 1),
                     LONGEST_TURN_SECONDS);
  double start = ReadSeconds();
  for (int runs = 0; runs == 0 || (round > 0 && (ReadSeconds() - start) * (1 + 0.5 / runs) < turn);
       runs++)
    if (!SampleSize(session, index, error))
      return false;
  return true;
}

// Counts from the smallest size on, and does not start one that would outlast the budget.
static void CountSizes(Session *session) {
  Series *series = session->series;
  double expected_seconds = 0;
  for (size_t index = 0; index < series->size_count; index++) {
    const char *size = session->experiment->sizes[index].text;
    double start = Elapsed(session);
    session->runner.timeout_seconds = COUNTING_SHARE * session->experiment->budget_seconds - start;
    Announce("counting the instructions of n = %s", size);
    g_autoptr(GError) fault = NULL;
    g_autoptr(Counts) counts =
        session->runner.timeout_seconds <= expected_seconds
            ? NULL
            : CountTask(&session->runner, &session->tasks[index],
                        (Counting){.follows_calls = true, .keeps_sites = true}, &fault);
    if (counts == NULL) {
      series->uncounted =
          fault == NULL || g_error_matches(fault, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT)
              ? g_strdup_printf("n = %s needs a larger --budget, or give smaller sizes.", size)
              : g_strdup_printf("that of n = %s failed: %s", size, fault->message);
      return;
    }
    expected_seconds = fmax(Elapsed(session) - start - VALGRIND_START_SECONDS, 0) *
                       MeasureTime(series, NULL, MIN(index + 1, LargestIndex(series))).cost /
                       MeasureTime(series, NULL, index).cost;
    AddCountedRun(series, counts, session->recorder.object_files);
  }
}

// The first round shows that every size works, and how long it takes. Then come the counts.
static bool WantsRound(void *context, size_t round) {
  Session *session = context;
  if (round == 0)
    return true;
  double round_seconds = Elapsed(session) - session->round_start;
  if (round == 1) {
    CountSizes(session);
    session->counted = Elapsed(session);
  }
  double now = session->round_start = Elapsed(session);
  bool has_time = now + round_seconds < session->experiment->budget_seconds;
  if (has_time && now < session->next_look)
    return true;
  session->next_look = session->counted + (now - session->counted) * GROWTH_BETWEEN_LOOKS;
  g_autoptr(Forecast) forecast = MakeForecast(session->series, session->experiment->question);
  bool wants_more =
      forecast->needs_runs || (forecast->is_rough && now < session->counted + POLISHING_SECONDS);
  session->series->is_cut_short = wants_more && !has_time;
  return wants_more && has_time;
}

Series *RunExperiment(const Experiment *experiment, GError **error) {
  size_t count = experiment->size_count;
  Session session = {experiment, .start = ReadSeconds(),
                     .recorder = {.prefers_light = true, .omits_lines = true, .is_pooled = true}};
  session.runner.recorder = &session.recorder;
  double sizes[MOST_SIZES];
  for (size_t i = 0; i < count; i++) {
    const Size *size = &experiment->sizes[i];
    sizes[i] = size->value;
    session.tasks[i].words = (const char *const *)CommandOfSize(experiment, size);
    session.tasks[i].prepare =
        experiment->prepare != NULL ? PutSize(experiment->prepare, size) : NULL;
  }
  g_autoptr(Series) series = session.series = NewSeries(sizes, count);
  g_autofree char *command = g_strjoinv(" ", (char **)experiment->command);
  SetFact(series->tree, "command", command);

  bool succeeded = OpenRunner(&session.runner, session.tasks, count, error) &&
                   RunRounds(&(Rounds){count, &session, WantsRound, TakeTurn}, error);
  series->elapsed_seconds = Elapsed(&session);
  ClearProgress();
  ClearRecorder(&session.recorder);
  for (size_t i = 0; i < count; i++) {
    g_strfreev((GStrv)session.tasks[i].words);
    g_free((char *)session.tasks[i].prepare);
  }
  return succeeded ? g_steal_pointer(&series) : NULL;
}
