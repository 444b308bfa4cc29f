// A profile summed by function, by module and by type: the rows of every report.
//
// Summing takes time linear in the profile. Rows borrow their strings from the profile, which must
// outlive them.
#ifndef PROFILES_ANALYSIS_TOTALS_H
#define PROFILES_ANALYSIS_TOTALS_H

#include "profiles/analysis/profile.h"

// The functions with the most self time are "hot", until together they reach this share.
#define HOT_SHARE 0.8

// Two sums of the same times, added in another order, differ by less than this share.
#define ROUNDING_ALLOWANCE 1e-9

// The name of the row of modules that holds the functions of no known module.
#define UNKNOWN_MODULE "(unknown)"

// One function, module or type. Unknown figures are UNKNOWN_COUNT or NAN.
typedef struct {
  uint32_t id;        // its place in its table before any sorting: for a function, its FunctionId
  const char *name;   // of the function, module or type
  const char *symbol; // the same as it was recorded, which for C++ is mangled
  const char *module; // NULL if unknown, and for a type summed over all modules
  uint64_t calls;
  double self_seconds;
  double total_seconds;  // with callees; recursion counts once
  double system_seconds; // the part of self_seconds spent in the kernel
  double blocked_seconds;
  double waiting_seconds;
  double hook_seconds;
  uint64_t errors;
  uint64_t collisions;
  uint64_t allocations; // objects
  uint64_t bytes;
  uint32_t module_id; // the row of its module, where `module` applies
  bool is_hot;
  bool has_namesake; // another function has the same name
  uint32_t twins;    // how many before it have the same name and module
} Row;

typedef struct {
  const Profile *profile;
  GArray *functions;    // Row, by FunctionId
  GArray *modules;      // Row
  GArray *types;        // Row
  GArray *module_types; // Row: each type once for each module that allocates it
} Totals;

Totals *SumProfile(const Profile *profile);
void FreeTotals(Totals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Totals, FreeTotals)

// All of a profile's paths as one row.
Row SumRun(const Profile *profile);

// The function of this name with the most self time, or NULL. Takes linear time.
const Row *FindFunction(const Totals *totals, const char *name);

// A function's name, followed by its module, and then a number, where that tells namesakes apart.
// The caller frees it.
char *FunctionLabel(const Row *function);

// `seconds` as a fraction of the whole run; NAN if either is unknown or the run took no time.
double ShareOf(const Profile *profile, double seconds);

// NAN if either is unknown or 0: a function that drew no sample still took some time.
double TimeACall(double seconds, uint64_t calls);

// Whether the hooks cost more than the time that is left, which is then mostly their error.
bool IsMostlyHookCost(const Row *row);

// Adds a warning if the profile has too few samples for its shares to mean much.
void WarnOfFewSamples(Profile *profile);

#endif
