// Prepares the inputs, runs the rounds, and decides what to do next.
#include "profiles/growth/experiment.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "profiles/record/record.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

// In a round, a size is run for as long as the slowest size takes, but for no longer than this.
#define LONGEST_TURN_SECONDS 1.0

// A run is taken to hang after the whole budget, but never sooner than this.
#define LEAST_TIMEOUT_SECONDS 10.0

#define VALGRIND_START_SECONDS 2.0 // at most

// Fitting takes time too, so the evidence is weighed only when it has grown by this factor.
#define GROWTH_BETWEEN_LOOKS 1.2

// Runs that would not bring this many samples of the largest size in the whole budget are given up.
#define HOPELESS_SAMPLES 100
#define PATIENCE_SECONDS 2.0

typedef struct {
  const Experiment *experiment;
  Series *series;
  Recorder *recorder;
  bool shares_input;      // all sizes may write their input to one place
  size_t prepared;        // the size whose input was made last
  double prepare_seconds; // the longest that making one took
  double start;
  unsigned rounds;
} Session;

static double ReadSeconds(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static double SecondsLeft(const Session *session) {
  return session->start + session->experiment->budget_seconds - ReadSeconds();
}

// A terminal always shows what is being waited for. A log is told of each thing once.
static void Announce(const char *doing, const Size *size, bool is_new) {
  ShowProgress("%s n = %s", doing, size->text);
  if (is_new && !CanShowProgress())
    fprintf(stderr, "%s: %s n = %s\n", program_invocation_name, doing, size->text);
}

static char *PutSize(const char *text, const Size *size) {
  GString *result = g_string_new(text);
  g_string_replace(result, SIZE_MARK, size->text, 0);
  return g_string_free(result, false);
}

static GStrv CommandFor(const Experiment *experiment, const Size *size) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (const char *const *word = experiment->command; *word != NULL; word++) {
    g_autofree char *text = PutSize(*word, size);
    g_strv_builder_add(words, text);
  }
  return g_strv_builder_end(words);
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
  Announce("preparing", size, session->rounds == 0);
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

static bool HasInput(Session *session, size_t index, GError **error) {
  return !session->shares_input || session->prepared == index || Prepare(session, index, error);
}

static bool RecordRun(Session *session, size_t index, GError **error) {
  const Size *size = &session->experiment->sizes[index];
  Series *series = session->series;
  bool is_first = series->runs.at[index] == 0;
  Announce("running", size, is_first);
  g_auto(GStrv) words = CommandFor(session->experiment, size);
  Job job = {.arguments = (const char *const *)words,
             .timeout_seconds = fmax(session->experiment->budget_seconds, LEAST_TIMEOUT_SECONDS),
             .captures = true};
  g_autoptr(GError) fault = NULL;
  g_autoptr(Profile) profile = RecordWith(session->recorder, &job, &fault);
  if (g_error_matches(fault, PROCESS_ERROR, PROCESS_ERROR_TIMEOUT))
    return SetError(error,
                    "n = %s did not end within %g s; give smaller sizes or a larger --budget",
                    size->text, job.timeout_seconds);
  if (profile == NULL)
    return SetError(error, "cannot record n = %s%s: %s", size->text,
                    is_first ? ""
                             : " when it was run again (it must leave its input as it finds it)",
                    fault->message);
  AddRun(series, index, profile);

  // All runs warn alike, and the largest has the most to warn of.
  for (guint i = 0; is_first && index == LargestIndex(series) && i < profile->warnings->len; i++)
    AddWarning(series->tree, "%s", (const char *)profile->warnings->pdata[i]);
  return true;
}

// A round gives every size a turn, so that a slow spell of the machine hits them all alike. Rounds
// go up and down in turn, so that a machine that is slowing down favours no size.
static bool RunRound(Session *session, Need need, GError **error) {
  const Series *series = session->series;
  size_t largest = LargestIndex(series);
  double slowest = series->wall_seconds.at[largest] / fmax(series->runs.at[largest], 1);
  double turn = fmax(fmin(slowest, LONGEST_TURN_SECONDS),
                     session->shares_input && session->rounds > 0 ? session->prepare_seconds : 0);
  for (size_t step = 0; step <= largest; step++) {
    size_t index = session->rounds % 2 == 0 ? step : largest - step;
    if (need == NEED_LARGEST_SIZE && index != largest)
      continue;
    if (!HasInput(session, index, error))
      return false;
    double start = ReadSeconds();
    for (int runs = 0; runs == 0 || (ReadSeconds() - start) * (1 + 0.5 / runs) < turn; runs++)
      if (!RecordRun(session, index, error))
        return false;
  }
  session->rounds++;
  return true;
}

// It takes all the counts to tell a steep power from none, or from a quadratic that leaves the
// cache.
static bool IsProvenOver(const Session *session) {
  const double steep = 2.5;
  g_autoptr(Forecast) forecast = MakeForecast(session->series, session->experiment->question);
  return forecast->verdict == VERDICT_OVER && forecast->subject->is_confirmed &&
         (forecast->subject->fit.is_explosive || forecast->subject->fit.exponent.value < steep);
}

// Counts from the smallest size on. The largest takes the longest by far, and is left out if the
// others have already borne the times out, or if it would outlast the budget.
static bool CountSizes(Session *session, GError **error) {
  Series *series = session->series;
  double expected_seconds = 0;
  for (size_t index = 0; index < series->size_count && !IsProvenOver(session); index++) {
    const Size *size = &session->experiment->sizes[index];
    if (!HasInput(session, index, error))
      return false;
    g_auto(GStrv) words = CommandFor(session->experiment, size);
    Job job = {.arguments = (const char *const *)words,
               .timeout_seconds = SecondsLeft(session),
               .captures = true};
    if (job.timeout_seconds <= expected_seconds)
      return SetError(error, "the --budget is too small for n = %s", size->text);
    Announce("counting the instructions of", size, true);
    g_autoptr(Counts) counts =
        CountJob(&job, (Counting){.follows_calls = true, .keeps_sites = true}, NULL, error);
    if (counts == NULL)
      return false;
    double spent = job.timeout_seconds - SecondsLeft(session) - VALGRIND_START_SECONDS;
    expected_seconds = fmax(spent, 0) *
                       MeasureTime(series, NULL, MIN(index + 1, LargestIndex(series))).cost /
                       MeasureTime(series, NULL, index).cost;
    AddCountedRun(series, counts, session->recorder->object_files);
  }
  return true;
}

static void TryToCount(Session *session) {
  g_autoptr(GError) fault = NULL;
  if (!CountSizes(session, &fault))
    AddWarning(session->series->tree, "%s: %s",
               session->series->counted_sizes >= LEAST_SIZES
                   ? "valgrind counted the instructions of only the smaller sizes"
                   : "valgrind could not count enough, so the verdict rests on times, which can "
                     "take data that leave the cache for growth",
               fault->message);
}

static bool IsHopeless(const Session *session) {
  const Series *series = session->series;
  double seconds = ReadSeconds() - session->start;
  double pace = series->samples.at[LargestIndex(series)] / seconds;
  return seconds > PATIENCE_SECONDS && session->rounds > series->size_count &&
         pace * session->experiment->budget_seconds < HOPELESS_SAMPLES;
}

static bool RunRounds(Session *session, GError **error) {
  bool has_tried_counting = false;
  session->start = ReadSeconds();
  for (Need need = NEED_ALL_SIZES; need != NEED_NOTHING;) {
    double next_look = session->start + (ReadSeconds() - session->start) * GROWTH_BETWEEN_LOOKS;
    double round_seconds;
    do {
      double start = ReadSeconds();
      if (!RunRound(session, need, error))
        return false;
      round_seconds = ReadSeconds() - start;
    } while (ReadSeconds() < next_look && round_seconds < SecondsLeft(session));

    g_autoptr(Forecast) forecast = MakeForecast(session->series, session->experiment->question);
    bool is_last = IsHopeless(session) || round_seconds > SecondsLeft(session);
    bool is_ripe =
        !forecast->is_early || is_last || SecondsLeft(session) < ReadSeconds() - session->start;
    if (forecast->has_suspect && is_ripe && !has_tried_counting) {
      has_tried_counting = true;
      TryToCount(session);
      FreeForecast(forecast);
      forecast = MakeForecast(session->series, session->experiment->question);
    }
    need = is_last || round_seconds > SecondsLeft(session) ? NEED_NOTHING : forecast->need;
  }
  session->series->elapsed_seconds = ReadSeconds() - session->start;
  return true;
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
