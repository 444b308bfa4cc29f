// The growth lab. The prediction is marked by the student's report on the small runs, and the
// outcome by their profile of the large one. So the noise of a machine costs no points.
#include <jansson.h>
#include <math.h>

#include "benchmarks/grade/quiz.h"
#include "profiles/analysis/totals.h"
#include "profiles/support/arrays.h"

#define LARGEST_SMALL_SIZE 8000
#define LARGE_SIZE 128000
#define SECONDS "s|seconds"

// Whether `command` is "PROGRAM SEED SIZE".
static bool IsRunOf(const char *command, const char *seed, const char *size) {
  g_auto(GStrv) words = NULL;
  int count;
  return command != NULL && g_shell_parse_argv(command, &count, &words, NULL) && count == 3 &&
         g_ascii_strcasecmp(words[1], seed) == 0 && g_str_equal(words[2], size);
}

static double NumberIn(const json_t *object, const char *key) {
  return json_number_value(json_object_get(object, key));
}

static const char *NameOf(const json_t *function) {
  const char *name = json_string_value(json_object_get(function, "name"));
  return g_intern_string(name != NULL ? name : "");
}

// The last report that predicts the large run of this seed from small ones alone, or NULL.
static json_t *FindForecast(const Quiz *quiz) {
  for (guint at = quiz->exhibits->len; at-- > 0;) {
    json_auto_t *report = json_loads(quiz->exhibits->pdata[at], 0, NULL);
    const json_t *sizes = json_object_get(report, "sizes");
    const json_t *largest = json_array_get(sizes, json_array_size(sizes) - 1);
    if (IsRunOf(json_string_value(json_object_get(report, "command")), quiz->seed, "{n}") &&
        NumberIn(largest, "size") == LARGEST_SMALL_SIZE &&
        NumberIn(report, "predicted_size") == LARGE_SIZE)
      return json_incref(report);
  }
  return NULL;
}

static void AskAboutSmallRuns(Quiz *quiz) {
  json_auto_t *report = FindForecast(quiz);
  quiz->lack = report != NULL ? NULL
                              : "This needs the JSON of atpos-prof growth for your seed, with the "
                                "sizes on the lab's page: add it to the file.";
  const json_t *functions = json_object_get(report, "functions");
  const json_t *leader = json_array_get(functions, 0);
  const json_t *leader_now = leader;
  for (size_t at = 1; at < json_array_size(functions); at++)
    if (NumberIn(json_array_get(functions, at), "share") > NumberIn(leader_now, "share"))
      leader_now = json_array_get(functions, at);
  double seconds = NumberIn(leader, "predicted_seconds");

  Tell(quiz,
       "Part 1, before the large run. Add the report on the small runs to the end of this file.");
  Ask(quiz,
      (Question){"leader_now", 10, .word = NameOf(leader_now),
                 .hint = "Compare the functions' shares."},
      "Which function takes most time at the size %d?", LARGEST_SMALL_SIZE);
  Ask(quiz,
      (Question){"leader", 25, .word = NameOf(leader), .hint = "Compare how the functions grow."},
      "Which will take most at %d?", LARGE_SIZE);
  Ask(quiz,
      (Question){"exponent", 15, WITHIN(0.15, NumberIn(leader, "exponent")),
                 .hint = "Give the number alone, from the report that you added last."},
      "Its time grows as the size to which power?");
  Ask(quiz,
      (Question){
          "predicted", 30, .least = seconds / 1.5, .most = seconds * 1.5, .units = SECONDS,
          .hint =
              "Scale its time at the largest small size by the ratio of the sizes to that power."},
      "How many seconds will that function take there?");
}

static void AskAboutLargeRun(Quiz *quiz) {
  g_autoptr(Profile) profile = FindProfile(quiz, "sample");
  Row leader = {.name = ""};
  quiz->lack = "This needs the profile of the large run with your seed: add it to the file.";
  if (profile != NULL &&
      IsRunOf(GetFact(profile, "command"), quiz->seed, G_STRINGIFY(LARGE_SIZE))) {
    g_autoptr(Totals) totals = SumProfile(profile);
    FOR_EACH (Row, row, totals->functions)
      leader = row->self_seconds > leader.self_seconds ? *row : leader;
    quiz->lack = NULL;
  }

  Tell(quiz, "Part 2, after the large run. Add its profile to the end of this file.");
  Ask(quiz,
      (Question){"real_leader", 10, .word = g_intern_string(leader.name),
                 .hint = "Look at the top of the report."},
      "Which function did take most time?");
  Ask(quiz,
      (Question){"real_time", 10, WITHIN(0.05 * leader.self_seconds, leader.self_seconds),
                 .units = SECONDS,
                 .hint = "Give its self time, from the profile that you added last."},
      "How many seconds?");
}

bool AskAboutGrowth(Quiz *quiz, G_GNUC_UNUSED GError **error) {
  AskAboutSmallRuns(quiz);
  AskAboutLargeRun(quiz);
  return true;
}
