// Checks the back end that it is linked with against a model of <atpos/index.h>.
//
//   check [SEED [ROUNDS [PROGRAM.c]]]
//
// The first line of its output says what happened. After a failure come the calls that lead to it,
// and the exit status is 1. What the back end prints during those calls goes to stderr. The
// same calls are written to PROGRAM.c.
#include "benchmarks/course/checker/invent.h"
#include "benchmarks/course/checker/program.h"
#include "benchmarks/course/checker/shrink.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// naive needs a few milliseconds for the largest script.
#define CPU_SECONDS_A_SCRIPT 2.0

// Shrinking can get stuck, so it starts from several failures.
enum { MOST_FAILURES = 6, SHRINK_SECONDS = 6, MOST_PRINTED_CALLS = 40 };

static void PrintVerdict(Replay replay) {
  static const char *const verdicts[] = {
      [WRONG_ANSWER] = "gives a wrong answer", [CRASHED] = "crashes",         [HUNG] = "hangs",
      [OUT_OF_MEMORY] = "runs out of memory",  [EXITED] = "ends the program",
  };
  printf("%s", verdicts[replay.ending]);
  if (replay.ending == CRASHED)
    printf(" (%s)", strsignal(replay.signal));
}

static void PrintFailure(const Failure *failure) {
  const Script *script = &failure->script;
  uint32_t last = failure->replay.call;
  printf("The back end ");
  PrintVerdict(failure->replay);
  printf(". The shortest failing sequence found has %u call%s:\n", last + 1, last ? "s" : "");

  uint32_t first = last < MOST_PRINTED_CALLS ? 0 : last + 1 - MOST_PRINTED_CALLS;
  if (first > 0)
    printf("  // %u calls, and then:\n", first);
  for (uint32_t at = first; at <= last; at++) {
    const Call *call = &script->calls[at];
    printf("  ");
    PrintCall(script, call, false);
    if (at == last && failure->replay.ending == WRONG_ANSWER) {
      printf(" // gives ");
      PrintAnswer(failure->replay.answer);
      printf(", but must give ");
      PrintAnswer(call->answer);
    } else if (at == last) {
      printf(" // ");
      PrintVerdict(failure->replay);
    } else if (HasAnswer(call->kind)) {
      printf(" // gives ");
      PrintAnswer(call->answer);
    }
    printf("\n");
  }
}

int main(int argc, char **argv) {
  uint64_t seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 1;
  uint32_t rounds = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : ROUNDS_IN_CYCLE;
  Failure shortest = {.script = NewScript()};
  Failure tried = {.script = NewScript()};
  uint64_t calls = 0;
  uint32_t failures = 0;
  time_t deadline = 0;

  for (uint32_t round = 0; round < rounds; round++) {
    InventScript(seed, round, &tried.script);
    calls += tried.script.count;
    tried.replay = ReplayScript(&tried.script, CPU_SECONDS_A_SCRIPT, false);
    if (tried.replay.ending == AGREED)
      continue;
    if (failures++ == 0)
      deadline = time(NULL) + SHRINK_SECONDS;
    Shrink(&tried, deadline);
    if (failures == 1 || tried.replay.call < shortest.replay.call) {
      CopyScript(&tried.script, &shortest.script);
      shortest.replay = tried.replay;
    }
    if (failures == MOST_FAILURES || time(NULL) >= deadline)
      break;
  }

  if (failures == 0) {
    printf("Agrees with the model on %lu calls in %u sequences.\n", calls, rounds);
    return EXIT_SUCCESS;
  }
  if (shortest.replay.ending != HUNG)
    ReplayScript(&shortest.script, CPU_SECONDS_A_SCRIPT, true);
  PrintFailure(&shortest);
  if (argc > 3)
    WriteProgram(&shortest.script, shortest.replay.call, argv[3]);
  return EXIT_FAILURE;
}
