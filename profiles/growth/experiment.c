// Prepares the inputs, records the rounds, and decides when to stop.
#include "profiles/growth/experiment.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "profiles/growth/verdict.h"
#include "profiles/record/record.h"
#include "profiles/support/progress.h"

// In a round, a size is run for as long as the slowest size takes, but for no longer than this.
#define LONGEST_TURN_SECONDS 1.0

// Fitting takes time too, so the evidence is weighed only when it has grown by this factor.
#define GROWTH_BETWEEN_LOOKS 1.25

// Runs that would not bring this many samples of the largest size in the whole budget are given up.
#define HOPELESS_SAMPLES 100
#define PATIENCE_SECONDS 2.0

typedef struct {
  const Experiment *experiment;
  Series *series;
  Recorder *recorder;
  bool shares_input;          // all sizes may write their input to one place
  size_t prepared;            // the size whose input was made last
  double prepare_seconds;     // the longest that making one took
  double turn_seconds;        // of the largest size
  double efforts[MOST_SIZES]; // each size's turn, as a multiple of that
} Session;

static double ReadSeconds(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static char *PutSize(const char *text, const Size *size) {
  GString *result = g_string_new(text);
  g_string_replace(result, SIZE_MARK, size->text, 0);
  return g_string_free(result, false);
}

// A command that reads in-{n}.txt or {n}/input has an input for each size.
static bool NamesInputBySize(const char *const *command) {
  for (; *command != NULL; command++)
    if (g_regex_match_simple("(/|\\w[\\w.-])\\{n\\}|\\{n\\}(/|[._-][[:alpha:]])", *command,
                             G_REGEX_RAW, 0))
      return true;
  return false;
}

static bool Prepare(Session *session, size_t index, GError **error) {
  const Size *size = &session->experiment->sizes[index];
  ShowProgress("preparing n = %s", size->text);
  double start = ReadSeconds();
  g_autofree char *script = PutSize(session->experiment->prepare, size);
  Job job = {.arguments = (const char *[]){"/bin/sh", "-c", script, NULL}};
  g_autofree char *output = ReadJobOutput(&job, error);
  if (output == NULL)
    g_prefix_error(error, "--prepare failed at n = %s: ", size->text);
  session->prepared = index;
  session->prepare_seconds = fmax(session->prepare_seconds, ReadSeconds() - start);
  return output != NULL;
}

static bool RecordRun(Session *session, size_t index, GError **error) {
  const Size *size = &session->experiment->sizes[index];
  Series *series = session->series;
  g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
  for (const char *const *word = session->experiment->command; *word != NULL; word++)
    g_ptr_array_add(words, PutSize(*word, size));
  g_ptr_array_add(words, NULL);

  Job job = {.arguments = (const char *const *)words->pdata, .captures = true};
  Outcome outcome;
  g_autoptr(Profile) profile = RecordWithOutcome(session->recorder, &job, &outcome, error);
  ClearOutcome(&outcome);
  if (profile == NULL) {
    g_prefix_error(error, "cannot record n = %s%s: ", size->text,
                   series->runs.at[index] > 0
                       ? " when it was run again (it must leave its input as it finds it)"
                       : "");
    return false;
  }
  AddRun(series, index, profile, outcome.peak_bytes);

  // All runs warn alike, and the largest has the most to warn of.
  if (index == LargestIndex(series) && series->runs.at[index] == 1)
    for (guint i = 0; i < profile->warnings->len; i++)
      AddWarning(series->tree, "%s", (const char *)profile->warnings->pdata[i]);
  return true;
}

static bool TakeTurn(Session *session, size_t index, GError **error) {
  if (session->shares_input && session->prepared != index && !Prepare(session, index, error))
    return false;
  const Series *series = session->series;
  ShowProgress("round %u, n = %s: %.0f runs and %.0f samples so far", series->rounds->len,
               session->experiment->sizes[index].text, SumOfCounts(&series->runs),
               SumOfCounts(&series->samples));
  double start = ReadSeconds();
  for (int runs = 1;; runs++) {
    if (!RecordRun(session, index, error))
      return false;
    double spent = ReadSeconds() - start;
    if (spent + spent / runs / 2 >= session->turn_seconds * session->efforts[index])
      return true;
  }
}

// Rounds go up and down in turn, so that a machine that is slowing down favours no size.
static bool RunRound(Session *session, GError **error) {
  Series *series = session->series;
  StartRound(series);
  for (size_t step = 0; step < series->size_count; step++)
    if (!TakeTurn(session, series->rounds->len % 2 ? step : LargestIndex(series) - step, error))
      return false;

  size_t largest = LargestIndex(series);
  double slowest = series->wall_seconds.at[largest] / series->runs.at[largest];
  session->turn_seconds = fmax(fmin(slowest, LONGEST_TURN_SECONDS),
                               session->shares_input ? session->prepare_seconds : 0);
  return true;
}

static bool IsHopeless(const Session *session) {
  const Series *series = session->series;
  double pace = series->samples.at[LargestIndex(series)] / series->elapsed_seconds;
  return series->elapsed_seconds > PATIENCE_SECONDS && series->rounds->len > series->size_count &&
         pace * session->experiment->budget_seconds < HOPELESS_SAMPLES;
}

// False if no more are needed.
static bool PlanRepeats(Session *session) {
  g_autoptr(Forecast) forecast = MakeForecast(session->series, session->experiment->question);
  for (size_t size = 0; size < session->series->size_count; size++)
    session->efforts[size] = EffortFor(forecast, size);
  return forecast->wants_repeats;
}

// A log gets a line each time that the wait has doubled.
static void LogProgress(const Series *series, double *logged_seconds) {
  if (CanShowProgress() || series->elapsed_seconds < 2 * *logged_seconds)
    return;
  *logged_seconds = series->elapsed_seconds;
  fprintf(stderr, "%s: %.0f runs and %.0f samples after %.1f s\n", program_invocation_name,
          SumOfCounts(&series->runs), SumOfCounts(&series->samples), series->elapsed_seconds);
}

static bool RunRounds(Session *session, GError **error) {
  Series *series = session->series;
  double start = ReadSeconds();
  double next_look = 0;
  double logged_seconds = 0;
  while (true) {
    double round_start = ReadSeconds();
    if (!RunRound(session, error))
      return false;
    double round_seconds = ReadSeconds() - round_start;
    series->elapsed_seconds = ReadSeconds() - start;
    LogProgress(series, &logged_seconds);
    if (series->elapsed_seconds + round_seconds > session->experiment->budget_seconds ||
        IsHopeless(session))
      return true;
    if (series->elapsed_seconds >= next_look) {
      if (!PlanRepeats(session))
        return true;
      next_look =
          fmax(series->elapsed_seconds * GROWTH_BETWEEN_LOOKS, series->elapsed_seconds + 0.25);
    }
  }
}

Series *RunExperiment(const Experiment *experiment, GError **error) {
  double sizes[MOST_SIZES];
  for (size_t i = 0; i < experiment->size_count; i++)
    sizes[i] = experiment->sizes[i].value;
  g_autoptr(Series) series = NewSeries(sizes, experiment->size_count);
  g_autofree char *command = g_strjoinv(" ", (char **)experiment->command);
  SetFact(series->tree, "command", command);

  g_auto(Recorder) recorder = {.prefers_light = true, .omits_lines = true, .is_pooled = true};
  bool prepares_once = experiment->prepare != NULL && NamesInputBySize(experiment->command);
  Session session = {experiment, series, &recorder, .prepared = SIZE_MAX,
                     .shares_input = experiment->prepare != NULL && !prepares_once};
  bool succeeded = true;
  for (size_t i = 0; prepares_once && succeeded && i < experiment->size_count; i++)
    succeeded = Prepare(&session, i, error);
  succeeded = succeeded && RunRounds(&session, error);
  ClearProgress();
  return succeeded ? g_steal_pointer(&series) : NULL;
}
