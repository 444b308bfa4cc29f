// The growth lab. The prediction is marked by the student's own profiles of two small runs, and the
// outcome by their profile of the large one. So the noise of a machine costs no points.
#include <math.h>

#include "benchmarks/course/quiz.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/analysis/totals.h"
#include "profiles/support/arrays.h"

#define HALF_SIZE 4000
#define SMALL_SIZE 8000
#define LARGE_SIZE 128000
#define SECONDS "s|seconds"

static const char *const stages[] = {"Parse", "Check", "Group", "Pack", "Write", NULL};

// Whether `command` is "PROGRAM SEED SIZE".
static bool IsRunOf(const char *command, const char *seed, const char *size) {
  g_auto(GStrv) words = NULL;
  int count;
  return command != NULL && g_shell_parse_argv(command, &count, &words, NULL) && count == 3 &&
         g_ascii_strcasecmp(words[1], seed) == 0 && g_str_equal(words[2], size);
}

// The last sampled profile of the lab's program with this seed and size, or NULL.
static Profile *FindRun(const Quiz *quiz, const char *size) {
  for (guint at = quiz->exhibits->len; at-- > 0;) {
    const char *text = quiz->exhibits->pdata[at];
    g_autoptr(Profile) profile = ParseProfileJson(text, strlen(text), NULL);
    if (profile != NULL && IsRunOf(GetFact(profile, "command"), quiz->seed, size))
      return g_steal_pointer(&profile);
  }
  return NULL;
}

static Row FindLeader(const Profile *profile) {
  g_autoptr(Totals) totals = SumProfile(profile);
  Row leader = {.name = ""};
  FOR_EACH (Row, row, totals->functions)
    leader = row->self_seconds > leader.self_seconds ? *row : leader;
  leader.name = g_intern_string(leader.name);
  return leader;
}

// The right answers to part 1.
typedef struct {
  const char *leader_now, *leader;
  double exponent, seconds;
} Prediction;

// As a student works it out: each stage's time goes on growing by its factor for one doubling.
static bool PredictByHand(const Quiz *quiz, Prediction *prediction) {
  g_autoptr(Profile) half = FindRun(quiz, G_STRINGIFY(HALF_SIZE));
  g_autoptr(Profile) small = FindRun(quiz, G_STRINGIFY(SMALL_SIZE));
  if (half == NULL || small == NULL)
    return false;
  g_autoptr(Totals) before = SumProfile(half);
  g_autoptr(Totals) after = SumProfile(small);
  prediction->leader_now = FindLeader(small).name;
  FOR_EACH (Row, row, after->functions) {
    const Row *earlier = FindFunction(before, row->name);
    if (earlier == NULL || !g_strv_contains(stages, row->name))
      continue;
    double exponent = log2(row->self_seconds / earlier->self_seconds);
    double seconds = row->self_seconds * pow((double)LARGE_SIZE / SMALL_SIZE, exponent);
    if (seconds > prediction->seconds)
      *prediction =
          (Prediction){prediction->leader_now, g_intern_string(row->name), exponent, seconds};
  }
  return true;
}

static void AskAboutSmallRuns(Quiz *quiz) {
  Prediction right = {"", "", 0, 0};
  if (!PredictByHand(quiz, &right))
    quiz->lack = "This needs the profile of each small run with your seed: add it to the file.";

  Tell(quiz,
       "Part 1, by hand, before the large run. Add both small profiles to the end of this file.");
  Ask(quiz,
      (Question){"leader_now", 10, .word = right.leader_now,
                 .hint = "Compare the functions' shares."},
      "Which function takes most time at the size %d?", SMALL_SIZE);
  Ask(quiz,
      (Question){"leader", 25, .word = right.leader,
                 .hint = "By what factor does each grow when the size doubles?"},
      "Which will take most at %d?", LARGE_SIZE);
  Ask(quiz,
      (Question){"exponent", 15, WITHIN(0.15, right.exponent),
                 .hint =
                     "A doubling multiplies n^k by 2^k. Use the two profiles that you added last."},
      "Its time grows as the size to which power?");
  Ask(quiz,
      (Question){
          "predicted", 30, .least = right.seconds / 1.5, .most = right.seconds * 1.5,
          .units = SECONDS,
          .hint =
              "Multiply its time at the larger small size by its factor, once for each doubling."},
      "How many seconds will that function take there?");
}

static void AskAboutLargeRun(Quiz *quiz) {
  g_autoptr(Profile) profile = FindRun(quiz, G_STRINGIFY(LARGE_SIZE));
  Row leader = profile != NULL ? FindLeader(profile) : (Row){.name = ""};
  quiz->lack = profile != NULL
                   ? NULL
                   : "This needs the profile of the large run with your seed: add it to the file.";

  Tell(quiz, "Part 2, after the large run. Add its profile to the end of this file.");
  Ask(quiz,
      (Question){"real_leader", 10, .word = leader.name, .hint = "Look at the top of the report."},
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
