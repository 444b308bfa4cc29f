// The stopwatch lab. The grader cannot know what a student's clock read, so it takes the readings
// from the receipt that the loop prints. The other questions are about made-up readings.
#include <math.h>

#include "benchmarks/course/answers.h"
#include "benchmarks/course/quiz.h"
#include "benchmarks/course/seed.h"
#include "profiles/analysis/paired.h"

#define TICKS "ticks?|cycles?"

enum { ROUNDS = 11 };

// "WHOLE/EACH/SIGNATURE"
static bool ReadReceipt(const Quiz *quiz, double *whole, double *each) {
  const Answer *answer = FindAnswer(quiz->answers, "receipt", NULL);
  g_auto(GStrv) parts = g_strsplit(answer != NULL ? answer->value : "", "/", -1);
  if (g_strv_length(parts) != 3)
    return false;
  *whole = g_ascii_strtod(parts[0], NULL);
  *each = g_ascii_strtod(parts[1], NULL);
  g_autofree char *readings = g_strconcat(parts[0], "/", parts[1], NULL);
  return Sign(quiz->seed, readings) == g_ascii_strtoull(parts[2], NULL, 10);
}

static void AskAboutOwnReadings(Quiz *quiz) {
  Tell(quiz, "Part 1: your own run of the loop, with your seed. Copy its last line here.");
  g_string_append(quiz->sheet, "receipt:\n");
  double whole = NAN;
  double each = NAN;
  if (!ReadReceipt(quiz, &whole, &each))
    quiz->lack = "This needs one line 'receipt:', just as the loop prints it for your seed.";
  Ask(quiz,
      (Question){"whole", 5, WITHIN(0.02 * whole, whole), .units = TICKS,
                 .hint = "Copy the ticks a step from the run that gave your receipt."},
      "How many ticks does a step take when the loop is timed as a whole?");
  Ask(quiz,
      (Question){"each", 5, WITHIN(0.02 * each, each), .units = TICKS,
                 .hint = "Copy the ticks a step from the run that gave your receipt."},
      "And when each step is timed by itself?");
  Ask(quiz,
      (Question){"added", 10, WITHIN(0.02 * (each - whole), each - whole), .units = TICKS,
                 .hint = "It follows from your answers to 'whole' and 'each'."},
      "So how many ticks does measuring add to one reading?");
  quiz->lack = NULL;
}

static void AskAboutOverhead(Quiz *quiz, Dice *dice) {
  uint32_t megahertz = 100 * Roll(dice, 18, 42);
  uint32_t overhead = Roll(dice, 20, 90);
  uint32_t work = Roll(dice, 30, 200);
  uint32_t percent = Roll(dice, 1, 2);
  Tell(quiz,
       "Part 2: a made-up machine. Its counter runs at %u MHz. An interval around nothing\n"
       "reads %u ticks, and one around a call of Step reads %u.",
       megahertz, overhead, overhead + work);
  Ask(quiz,
      (Question){"step_time", 15, ABOUT(1000.0 * work / megahertz), .units = "ns|nanoseconds",
                 .hint = "Take the overhead off first. 1000 MHz is one tick a nanosecond."},
      "How many nanoseconds does Step itself take? Give three digits.");
  Ask(quiz,
      (Question){"batch", 15, EXACTLY(ceil(100.0 * overhead / (percent * work))),
                 .units = "calls|steps",
                 .hint = "An interval pays the overhead once. Compare it with the calls' own "
                         "ticks, and round up."},
      "At least how many calls must one interval hold, for the overhead to be at most %u%% of "
      "their ticks?",
      percent);
}

// A version that is faster than `old` in `wins` of the rounds, and a little slower in the others.
static void InventRuns(Dice *dice, const double *old, uint32_t wins, uint32_t margin,
                       double *runs) {
  for (uint32_t round = 0; round < ROUNDS; round++) {
    bool is_win = Roll(dice, 1, ROUNDS - round) <= wins;
    wins -= is_win;
    runs[round] = is_win ? old[round] - Roll(dice, 1, margin) : old[round] + Roll(dice, 1, 9);
  }
}

static void AppendRuns(GString *table, const char *name, const double *runs) {
  g_string_append_printf(table, "\n  %-4s", name);
  for (uint32_t round = 0; round < ROUNDS; round++)
    g_string_append_printf(table, " %4.0f", runs[round]);
}

static void AskAboutVersion(Quiz *quiz, const char *name, const char *const keys[2],
                            const double *old, const double *runs) {
  uint32_t wins = 0;
  for (uint32_t round = 0; round < ROUNDS; round++)
    wins += runs[round] < old[round];
  Ask(quiz,
      (Question){keys[0], 10, EXACTLY(wins), .units = "rounds|(of|/) ?11",
                 .hint = "Compare the two times in each column."},
      "In how many rounds is %s faster than old?", name);
  bool is_real = IsFaster(JudgePairs(old, runs, ROUNDS));
  Ask(quiz,
      (Question){keys[1], 10, .word = is_real ? "real" : "noise",
                 .hint = "Answer 'real' or 'noise'. Count wins; their size does not matter."},
      "By the sign test, is the gain of %s more than noise? Answer 'real' or 'noise'.", name);
}

// One new version wins by little but nearly always. The other wins by more, but only at times.
static void AskAboutNoise(Quiz *quiz, Dice *dice) {
  double old[ROUNDS], runs[2][ROUNDS];
  uint32_t typical = Roll(dice, 300, 800);
  for (uint32_t round = 0; round < ROUNDS; round++)
    old[round] = typical + Roll(dice, 0, 60);
  old[Roll(dice, 0, ROUNDS - 1)] += Roll(dice, 100, 130);
  uint32_t steady = Roll(dice, 0, 1);
  InventRuns(dice, old, Roll(dice, ROUNDS - 1, ROUNDS), 9, runs[steady]);
  InventRuns(dice, old, Roll(dice, 5, ROUNDS - 3), 60, runs[1 - steady]);

  g_autoptr(GString) table = g_string_new(NULL);
  AppendRuns(table, "old", old);
  AppendRuns(table, "A", runs[0]);
  AppendRuns(table, "B", runs[1]);
  Tell(quiz, "Part 3: made-up times of three versions of a program, in ms. A column is a round.%s",
       table->str);
  Ask(quiz,
      (Question){"median", 10, EXACTLY(EstimateMedian(old, ROUNDS).median), .units = "ms",
                 .hint = "Sort the row and take the middle one."},
      "What is the median of old?");
  AskAboutVersion(quiz, "A", (const char *const[]){"a_wins", "a_verdict"}, old, runs[0]);
  AskAboutVersion(quiz, "B", (const char *const[]){"b_wins", "b_verdict"}, old, runs[1]);
}

bool AskAboutStopwatch(Quiz *quiz, G_GNUC_UNUSED GError **error) {
  Dice dice = DiceOf(quiz->seed);
  AskAboutOwnReadings(quiz);
  AskAboutOverhead(quiz, &dice);
  AskAboutNoise(quiz, &dice);
  return true;
}
