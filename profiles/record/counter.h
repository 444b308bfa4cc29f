// Counts what a program does, by running it under valgrind.
//
// A count is the same on a busy machine as on an idle one, and needs neither root nor hardware
// counters. It covers every process that the program starts, but not the kernel. The caches and the
// branch predictor are simulated, and are the same whatever the machine has.
#ifndef PROFILES_RECORD_COUNTER_H
#define PROFILES_RECORD_COUNTER_H

#include "profiles/analysis/profile.h"
#include "profiles/support/process.h"

// The simulated caches, with lines of 64 bytes.
enum { FIRST_LEVEL_CACHE_BYTES = 32 * 1024, LAST_LEVEL_CACHE_BYTES = 256 * 1024 };

// Each of these makes the run about twice as slow again.
typedef struct {
  bool
      follows_calls; // for `calls`, `total` and `callees`; without it, a fork counts the past twice
  bool simulates;    // for all events, and not only instructions
  bool keeps_sites;  // for `sites`; it needs `follows_calls`, and costs little more
} Counting;

typedef struct {
  double instructions;
  double reads;              // of data
  double first_level_misses; // of data, read or written
  double last_level_misses;
  double wrong_branches;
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
  GArray *sites;         // CountedSite; an address may have several
  GHashTable *functions; // from symbol to CountedFunction
  GHashTable *files;     // from the path of a source file, or "???", to the Events of its lines
} Counts;

void FreeCounts(Counts *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counts, FreeCounts)

// Fails as CheckOutcome does, or says why valgrind could not count. `outcome` may be NULL; else
// pass it to ClearOutcome in any case.
Counts *CountJob(const Job *job, Counting counting, Outcome *outcome, GError **error);

// The two halves of that, for a caller who runs the command its own way. The command leaves its
// counts in `folder`, an absolute path; reading them removes them.
GStrv CountingCommand(const char *const *arguments, Counting counting, const char *folder);
Counts *ReadCounts(const char *folder, GError **error);

// The instructions of counts that followed calls, as a profile whose unit is "instructions".
Profile *ProfileOfCounts(const Counts *counts);

#endif
