// The one model behind every recording mode and importer: a tree of call paths with counters.
//
// Invariant: a path's parent has a smaller id than the path, so one backward loop over `paths` sums
// a subtree and nothing needs recursion. A path holds only what happened in its own function;
// totals are derived.
//
// gprof keeps no stacks. Its profiles have one root path a function, for the flat table, and
// `arcs` for the call graph.
#ifndef PROFILES_ANALYSIS_PROFILE_H
#define PROFILES_ANALYSIS_PROFILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t FunctionId;
typedef uint32_t PathId;

#define NO_PATH UINT32_MAX
#define NO_FUNCTION UINT32_MAX

// An unknown count has this value; an unknown time is NAN.
#define UNKNOWN_COUNT UINT64_MAX

// A profile file holds no more than this; docs/formats.md gives the reasons.
enum {
  MAX_PROFILE_BYTES = 128 * 1024 * 1024,
  MAX_PROFILE_PATHS = 2000000,
  MAX_PROFILE_DEPTH = 100000,
};

// Where a figure comes from. Every report says so.
typedef enum { BASIS_UNKNOWN, BASIS_MEASURED, BASIS_SAMPLED, BASIS_ESTIMATED } Basis;

typedef struct {
  char *name;    // for people: a C++ name is demangled
  char *symbol;  // for programs: the name as it was recorded, which JSON calls "name"
  char *module;  // its source file, or NULL
  uint32_t line; // where it starts there, or 0
  double estimated_total_seconds; // what gprof propagated to it, or NAN
  char *object; // the executable or library that holds it, such as "libc.so.6", or NULL
} Function;

typedef struct {
  PathId parent; // NO_PATH for a root
  FunctionId function;
  uint64_t calls;
  double self_seconds;    // with the cost of the hooks taken off
  double system_seconds;  // the part of self_seconds spent in the kernel, or NAN
  double blocked_seconds; // the part of self_seconds spent off the CPU, or NAN
  double waiting_seconds; // the part of self_seconds spent waiting for another thread, or 0
  double hook_seconds;    // what was taken off, or 0
  uint64_t errors;
  uint64_t collisions;
  bool is_inlined; // whether it was sampled inside its caller's code; a file does not keep this
} CallPath;

// What one path allocated of one type.
typedef struct {
  PathId path;
  char *type;
  uint64_t objects;
  uint64_t bytes;
} Allocation;

// An edge of gprof's call graph: the callee's time, divided among its callers by call count.
typedef struct {
  FunctionId caller;
  FunctionId callee;
  uint64_t calls;
  double self_seconds;     // NAN inside a cycle
  double children_seconds; // NAN inside a cycle
} Arc;

typedef struct {
  uint32_t line;
  uint64_t count;
  FunctionId function; // or NO_FUNCTION
} LineCount;

typedef struct {
  char *path;
  char *text;    // the source as it was when recorded, or NULL
  GArray *lines; // LineCount, ascending; empty in a sampled profile
} SourceFile;

// The sampled time of one line of a path's function.
//
// An inlined function has a path of its own, with its own lines. A line that is on a stack twice,
// as in a recursion, counts only at the inner place. So the rows of one line can simply be added
// up.
typedef struct {
  PathId path;
  uint32_t source; // in `sources`
  uint32_t line;
  double self_seconds;  // in the line's own instructions
  double own_seconds;   // while it was the innermost of the project's own lines, not a library's
  double total_seconds; // with all that it calls or inlines
  double
      system_seconds; // the kernel's part of own_seconds, or for a library's line of self_seconds
} LineTime;

// One run of the recorded command. An unknown time is NAN.
typedef struct {
  double total_seconds;
  double cpu_seconds;
  double wall_seconds;
} RunTotals;

// A fact about the run, such as "command", "machine", "compiler", "seed", "commit" or "credit".
typedef struct {
  char *key;
  char *value;
} Fact;

// A profile of several runs holds their mean, in every time and count. Only `samples` is their sum.
typedef struct {
  char *mode;            // "trace", "light", "sample", "gprof" or "lines"
  char *unit;            // "seconds", unless a vendor's gprof counted something else
  bool has_stacks;       // whether `paths` are real call stacks
  Basis self_basis;      // of self times
  Basis total_basis;     // of times with callees
  double total_seconds;  // the whole that shares are taken of; NAN without times
  double cpu_seconds;    // as the kernel measured it, or NAN
  double system_seconds; // the part of that spent in the kernel, or NAN
  uint64_t page_faults;  // of the recorded command, or UNKNOWN_COUNT
  double wall_seconds;   // of the recorded command, or NAN
  double asleep_seconds; // the part of that in which none of its threads could run, or NAN
  uint64_t samples;      // UNKNOWN_COUNT where nothing was sampled
  bool is_distorted; // whether the hooks cost so much that the times mislead; a warning says so too

  GArray *functions;   // Function, by FunctionId
  GArray *paths;       // CallPath, by PathId
  GArray *allocations; // Allocation
  GArray *arcs;        // Arc
  GArray *sources;     // SourceFile
  GArray *line_times;  // LineTime, in no order
  GArray *runs;        // RunTotals; empty where they are not known
  GArray *facts;       // Fact
  GPtrArray *warnings; // char *: what is missing or not to be trusted

  GHashTable *function_ids; // private to FunctionOfKey
  GHashTable *path_ids;     // private to InternPath
  GHashTable *fact_ids;     // private to SetFact
} Profile;

// An empty profile in which everything is unknown. All functions below copy their strings, and
// make them valid UTF-8.
Profile *NewProfile(const char *mode);
void FreeProfile(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, FreeProfile)

// Always adds: two static functions may share a name, and only the caller can tell them apart.
FunctionId AddFunction(Profile *profile, const char *symbol, const char *module, uint32_t line);

// Both add a function with the same symbol, module, line and object; the second only for a new key.
FunctionId CopyFunction(Profile *profile, const Function *function);
FunctionId FunctionOfKey(Profile *profile, const char *key, const Function *function);

// The path that calls `function` from `parent`. A new one has zero counters, and its system and
// blocked times are unknown.
PathId InternPath(Profile *profile, PathId parent, FunctionId function);

void AddAllocation(Profile *profile, PathId path, const char *type, uint64_t objects,
                   uint64_t bytes);

// A file with no line counts yet. `text` may be NULL. The pointer lasts until the next is added.
SourceFile *AddSource(Profile *profile, const char *path, const char *text);

void AddWarning(Profile *profile, const char *format, ...) G_GNUC_PRINTF(2, 3);
void SetFact(Profile *profile, const char *key, const char *value);
const char *GetFact(const Profile *profile, const char *key); // or NULL

// "unknown", "measured", "sampled" or "estimated".
const char *BasisName(Basis basis);

// Sums in which an unknown term is left out, so that only unknown terms give an unknown sum.
uint64_t AddCounts(uint64_t left, uint64_t right);
double AddTimes(double left, double right);

// These pointers last until the next function or path is added.
static inline Function *FunctionAt(const Profile *profile, FunctionId id) {
  return &g_array_index(profile->functions, Function, id);
}

static inline CallPath *PathAt(const Profile *profile, PathId id) {
  return &g_array_index(profile->paths, CallPath, id);
}

#endif
