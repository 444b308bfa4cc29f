// Counts what a program does, by running it under valgrind.
//
// A count is the same on a busy machine as on an idle one, and needs neither root nor hardware
// counters. It covers every process that the program starts exactly once, or else there is an error
// and no count. It leaves out the kernel. The caches and the
// branch predictor are simulated, and are the same whatever the machine has.
#ifndef PROFILES_RECORD_COUNTER_H
#define PROFILES_RECORD_COUNTER_H

#include "profiles/analysis/profile.h"
#include "profiles/support/process.h"

// The simulated caches, with lines of 64 bytes.
enum { FIRST_LEVEL_CACHE_BYTES = 32 * 1024, LAST_LEVEL_CACHE_BYTES = 256 * 1024 };

// The function that stands for all code without a symbol. Only its `self` has a meaning.
#define NO_SYMBOL "[no symbol]"

// Each of the first two makes the run two to four times as slow.
typedef struct {
  bool follows_calls; // for `calls`, `total` and `callees`
  bool simulates;     // for all events, and not only instructions
  bool keeps_sites;   // for `sites`; it needs `follows_calls`, and costs little more
  bool counts_system_calls;
} Counting;

// False where valgrind miscounts calls, and so `total` and `callees` too. `self` is right anywhere.
bool CanCountCalls(void);

typedef struct {
  double instructions;
  double reads;              // of data
  double first_level_misses; // of data, read or written
  double last_level_misses;
  double wrong_branches;
  double system_calls;
} Events;

// All functions of one name. What was inlined counts for the function that it was inlined into.
typedef struct {
  char *symbol; // for C++, mangled
  Events self;
  Events total; // with callees; recursion counts once
  uint64_t calls;
  GHashTable *callees; // from CountedFunction to CountedCall
} CountedFunction;

typedef struct {
  uint64_t calls;
  Events total;
} CountedCall;

// One machine instruction: how often it ran or, with a callee, all that its calls cost. Calls
// of a function that is already running are left out.
typedef struct {
  const char *object, *callee_object; // paths; the second is NULL but for a call
  uint64_t address, callee_address;   // as those files give them
  double instructions;
} CountedSite;

typedef struct {
  Events total;
  bool has_calls;        // whether CountJob followed calls, and could count them
  GArray *sites;         // CountedSite; an address may have several
  GHashTable *functions; // from symbol to CountedFunction
  GHashTable *files;     // from the path of a source file, or "???", to the Events of its lines
} Counts;

void FreeCounts(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, FreeCounts)

// Fails as CheckOutcome does, or says why valgrind could not count. `outcome` may be NULL; else
// pass it to ClearOutcome in any case.
Counts *CountJob(const Job *job, Counting counting, Outcome *outcome, GError **error);

// The instructions of each function, as a profile whose unit is "instructions".
Profile *ProfileOfCounts(const Counts *counts);

#endif
