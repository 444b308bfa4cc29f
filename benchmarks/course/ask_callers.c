// The callers lab. Every answer is read from the two profiles that the student hands in.
#include "benchmarks/course/quiz.h"
#include "benchmarks/course/seed.h"
#include "profiles/support/arrays.h"

enum { PHASE_COUNT = 5, PLAIN_PHASES = 3 };

static const char *const phase_names[PHASE_COUNT] = {"Load", "Resolve", "Merge", "Relax", "Emit"};

// What one profile says, by phase.
typedef struct {
  double lookups[PHASE_COUNT];
  double lookup_seconds[PHASE_COUNT];
  double blocked_seconds[PHASE_COUNT];
} Figures;

static bool IsCalled(const Profile *profile, FunctionId function, const char *name) {
  return g_str_equal(FunctionAt(profile, function)->name, name);
}

static void AddPhase(const Profile *profile, uint32_t phase, Figures *figures) {
  const char *name = phase_names[phase];
  FOR_EACH (Arc, arc, profile->arcs)
    if (IsCalled(profile, arc->caller, name) && IsCalled(profile, arc->callee, "Lookup"))
      figures->lookups[phase] += (double)arc->calls;
  FOR_EACH (CallPath, path, profile->paths) {
    if (IsCalled(profile, path->function, name) && path->blocked_seconds > 0)
      figures->blocked_seconds[phase] += path->blocked_seconds;
    if (path->parent != NO_PATH && IsCalled(profile, path->function, "Lookup") &&
        IsCalled(profile, PathAt(profile, path->parent)->function, name)) {
      figures->lookups[phase] += (double)path->calls;
      figures->lookup_seconds[phase] += path->self_seconds;
    }
  }
}

// False unless there is such a profile, and of this seed. That shows in the phases that no question
// is about, which keep the counts that the program draws first.
static bool ReadFigures(const Quiz *quiz, const char *mode, Figures *figures) {
  g_autoptr(Profile) profile = FindProfile(quiz, mode);
  Dice dice = DiceOf(quiz->seed);
  uint32_t matches = 0;
  for (uint32_t phase = 0; profile != NULL && phase < PHASE_COUNT; phase++) {
    AddPhase(profile, phase, figures);
    matches += figures->lookups[phase] == Roll(&dice, 10000, 90000);
  }
  return matches == PLAIN_PHASES;
}

static uint32_t Largest(const double *by_phase) {
  uint32_t largest = 0;
  for (uint32_t phase = 1; phase < PHASE_COUNT; phase++)
    largest = by_phase[phase] > by_phase[largest] ? phase : largest;
  return largest;
}

static void AskAboutGprof(Quiz *quiz) {
  Figures figures = {0};
  quiz->lack = ReadFigures(quiz, "gprof", &figures)
                   ? NULL
                   : "This needs the gprof profile of a run with your seed: add it to the file.";
  uint32_t blamed = Largest(figures.lookups);
  double lookups = 0;
  for (uint32_t phase = 0; phase < PHASE_COUNT; phase++)
    lookups += figures.lookups[phase];

  Ask(quiz,
      (Question){"blamed", 15, .word = phase_names[blamed],
                 .hint = "Look at Lookup's callers in the gprof profile."},
      "Which caller does gprof charge with most of Lookup's time?");
  Ask(quiz,
      (Question){"blamed_calls", 10, EXACTLY(figures.lookups[blamed]), .units = "calls|times",
                 .hint = "Look in the column 'calls'."},
      "How often does that one call Lookup?");
  Ask(quiz,
      (Question){"blamed_share", 15, WITHIN(2, 100 * figures.lookups[blamed] / MAX(lookups, 1)),
                 .units = PERCENT, .hint = "Take it as a part of Lookup's time, not of the run's."},
      "What percentage of Lookup's time does gprof charge it with?");
}

static void AskAboutStacks(Quiz *quiz) {
  Figures figures = {0};
  quiz->lack = ReadFigures(quiz, "light", &figures)
                   ? NULL
                   : "This needs the light profile of a run with your seed: add it to the file.";
  uint32_t guilty = Largest(figures.lookup_seconds);
  uint32_t waiter = Largest(figures.blocked_seconds);
  double blocked = 1000 * figures.blocked_seconds[waiter];

  Ask(quiz,
      (Question){"guilty", 20, .word = phase_names[guilty],
                 .hint = "Look at Lookup's callers in the light profile."},
      "Under which caller does Lookup really spend most of its time?");
  Ask(quiz,
      (Question){"guilty_calls", 10, EXACTLY(figures.lookups[guilty]), .units = "calls|times",
                 .hint = "Look in the column 'calls'."},
      "How often does that one call Lookup?");
  Ask(quiz,
      (Question){"waiter", 15, .word = phase_names[waiter],
                 .hint = "Look at the column 'blocked'."},
      "Which of the five phases waits longest, off the CPU?");
  Ask(quiz,
      (Question){
          "wait_time", 15, WITHIN(0.1 * blocked, blocked), .units = "ms|milliseconds",
          .hint = "Give its blocked time in milliseconds, from the profile that you added last."},
      "For how many milliseconds?");
}

bool AskAboutCallers(Quiz *quiz, G_GNUC_UNUSED GError **error) {
  Tell(quiz, "Run the program with your seed, and add both profiles to the end of this file.");
  AskAboutGprof(quiz);
  AskAboutStacks(quiz);
  return true;
}
