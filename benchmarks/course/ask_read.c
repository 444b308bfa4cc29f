// The read lab. Every answer is worked out from the profile of 2008; the seed picks the what-ifs.
#include "benchmarks/course/quiz.h"
#include "benchmarks/course/seed.h"
#include "profiles/analysis/view.h"
#include "profiles/import/load.h"
#include "profiles/support/error.h"

// The seed picks among the functions with most time: few for a cost, and more for a count.
enum { COSTLY_FUNCTIONS = 4, LISTED_FUNCTIONS = 20 };

static double GainOf(double share, double factor) {
  return 1 / (1 - share + share / factor);
}

static void AskAboutRows(Quiz *quiz, Dice *dice, const Row *rows) {
  const Row *counted = &rows[Roll(dice, COSTLY_FUNCTIONS, LISTED_FUNCTIONS - 1)];
  Ask(quiz,
      (Question){"calls", 10, EXACTLY(counted->calls), .units = "calls|times",
                 .hint = "Look in the column 'calls', with --filter and the name."},
      "How often was %s called?", counted->name);

  const Row *costly = &rows[Roll(dice, 0, COSTLY_FUNCTIONS - 1)];
  double microseconds = 1e6 * costly->self_seconds / (double)costly->calls;
  Ask(quiz,
      (Question){"call_cost", 15, ABOUT(microseconds), .units = "us|μs|microseconds",
                 .hint = "Divide its self time by its calls. A second has a million microseconds."},
      "How many microseconds of self time did one call of %s take, on average?", costly->name);
}

static void AskAboutGains(Quiz *quiz, Dice *dice, const Profile *profile, const Row *rows,
                          double hot_share) {
  const Row *one = &rows[Roll(dice, 0, 1)];
  uint32_t factor = Roll(dice, 2, 12);
  double gain = GainOf(ShareOf(profile, one->self_seconds), factor);
  Ask(quiz,
      (Question){"gain_one", 15, ABOUT(gain), .units = TIMES,
                 .hint = "The gain is 1 / (1 - p + p / s), where p is that function's share."},
      "If %s alone were %u times as fast, how many times as fast would the link be?", one->name,
      factor);

  factor = Roll(dice, 3, 60);
  gain = GainOf(hot_share, factor);
  Ask(quiz,
      (Question){"gain_hot", 15, ABOUT(gain), .units = TIMES,
                 .hint = "Here p is the share of all the hot functions together."},
      "And if each hot function were %u times as fast?", factor);

  Ask(quiz,
      (Question){"ceiling", 15, ABOUT(1 / (1 - hot_share)), .units = TIMES,
                 .hint = "Divide the whole time by what the other functions take."},
      "And if the hot functions took no time at all?");
}

bool AskAboutProfile(Quiz *quiz, GError **error) {
  g_autofree char *path = CoursePath("profiles/recorded/2008.txt");
  g_autoptr(Profile) profile = LoadProfile(path, NULL, error);
  if (profile == NULL)
    return false;
  g_autoptr(Totals) totals = SumProfile(profile);
  if (totals->functions->len < LISTED_FUNCTIONS)
    return SetError(error, "%s: this is not the profile of 2008", path);
  g_autoptr(View) by_time = SelectRows(totals, (Selection){0});
  const Row *rows = &g_array_index(by_time->functions, Row, 0);

  uint32_t hot_count = 0;
  double hot_share = 0;
  for (; rows[hot_count].is_hot; hot_count++)
    hot_share += ShareOf(profile, rows[hot_count].self_seconds);

  Tell(quiz, "Give figures to three digits. An error of 1%% is allowed.");
  Ask(quiz,
      (Question){"hot_count", 10, EXACTLY(hot_count), .units = "functions",
                 .hint = "Add up self times from the top until they pass 80%."},
      "What is the smallest number of functions that make up 80%% of the time? Call them hot.");
  Ask(quiz,
      (Question){"hot_share", 10, ABOUT(100 * hot_share), .units = PERCENT,
                 .hint = "Add their shares of self time, in percent."},
      "What percentage of the time do they take together?");
  Dice dice = DiceOf(quiz->seed);
  AskAboutRows(quiz, &dice, rows);
  AskAboutGains(quiz, &dice, profile, rows, hot_share);
  Ask(quiz,
      (Question){"next", 10, .word = g_intern_string(rows[hot_count].name),
                 .hint = "It has the most self time among the functions that are left."},
      "Which function would then be at the top of the profile?");
  return true;
}
