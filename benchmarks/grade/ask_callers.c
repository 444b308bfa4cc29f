// Lab 3. The seed decides which phase of docs/labs/3-callers/callers.c does what.
#include "benchmarks/grade/callers_plan.h"
#include "benchmarks/grade/quiz.h"

static const char *const phase_names[PHASE_COUNT] = {"Load", "Resolve", "Merge", "Relax", "Emit"};

bool AskAboutCallers(Quiz *quiz, G_GNUC_UNUSED GError **error) {
  CallersPlan plan = PlanCallers(quiz->seed);
  double lookups = 0;
  for (uint32_t at = 0; at < PHASE_COUNT; at++)
    lookups += plan.phases[at].lookups;
  uint32_t busiest_lookups = plan.phases[plan.busiest].lookups;
  double blocked = plan.phases[plan.blocked].blocked_milliseconds;

  Tell(quiz, "Run the program with your seed as its argument.");
  Ask(quiz,
      (Question){"blamed", 15, .word = phase_names[plan.busiest],
                 .hint = "Look at Lookup's callers in the gprof profile."},
      "Which caller does gprof charge with most of Lookup's time?");
  Ask(quiz,
      (Question){"blamed_calls", 10, EXACTLY(busiest_lookups), .units = "calls|times",
                 .hint = "Counts are exact in every mode. Did you run with your own seed?"},
      "How often does that one call Lookup?");
  Ask(quiz,
      (Question){"blamed_share", 15, WITHIN(2, 100 * busiest_lookups / lookups), .units = PERCENT,
                 .hint = "gprof knows only calls. What part of them does this caller make?"},
      "What percentage of Lookup's time does gprof charge it with?");
  Ask(quiz,
      (Question){"guilty", 20, .word = phase_names[plan.costliest],
                 .hint = "Look at Lookup's callers in a profile that has real stacks."},
      "Under which caller does Lookup really spend most of its time?");
  Ask(quiz,
      (Question){"guilty_calls", 10, EXACTLY(plan.phases[plan.costliest].lookups),
                 .units = "calls|times",
                 .hint = "Counts are exact in every mode. Did you run with your own seed?"},
      "How often does that one call Lookup?");
  Ask(quiz,
      (Question){"waiter", 15, .word = phase_names[plan.blocked],
                 .hint = "Look at the column 'blocked'."},
      "Which of the five phases waits, off the CPU, where gprof cannot see it?");
  // A sleep never ends early, but a busy machine wakes it late.
  Ask(quiz,
      (Question){
          "wait_time", 15, .least = 0.9 * blocked, .most = 1.1 * blocked + 30,
          .units = "ms|milliseconds",
          .hint = "Give its blocked time, in milliseconds. Measure again if the machine was busy."},
      "For how many milliseconds?");
  return true;
}
