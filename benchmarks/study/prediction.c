// A step's ceiling by Amdahl's law, and why its gain missed that, if it did.
//
// The ceiling is blind: it comes from the functions that the step declares and from the profile
// before the step. Only the explanation looks at the profile after it.
//
//   before   |-------- fixed functions --------|-- rest --|
//   ceiling                                    |-- rest --|
//   after                             |- fixed -|-- rest -|
//
// So a gain can pass its ceiling only if the rest shrank. It falls short if the fixed functions
// still take time, or if the rest grew.
#include <math.h>

#include "benchmarks/study/study.h"
#include "benchmarks/study/words.h"
#include "profiles/support/arrays.h"

// A gain is far short if it gets less than this part of the way from 1 to its ceiling.
#define FAR_SHORT 0.5

// A step's time, divided as its samples are.
typedef struct {
  double fixed;    // in the fixed functions and their callees
  double rest;     // elsewhere
  GArray *by_name; // Part: the rest, by function
} Split;

typedef struct {
  const char *function;
  double seconds;
} Part;

static Split SplitTime(const Step *step, const GStrv fixed_functions) {
  const Profile *profile = step->totals->profile;
  Split split = {.by_name = NEW_GARRAY(Part)};
  g_autofree bool *is_fixed = NEW_ZEROED(bool, profile->paths->len);
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    Part part = {FunctionAt(profile, path->function)->name, path->self_seconds};
    is_fixed[id] = (path->parent != NO_PATH && is_fixed[path->parent]) ||
                   g_strv_contains((const char *const *)fixed_functions, part.function);
    if (is_fixed[id]) {
      split.fixed += part.seconds;
    } else {
      split.rest += part.seconds;
      g_array_append_val(split.by_name, part);
    }
  }
  return split;
}

static double SecondsInRest(const Split *split, const char *function) {
  double seconds = 0;
  FOR_EACH (Part, part, split->by_name)
    seconds += g_str_equal(part->function, function) ? part->seconds : 0;
  return seconds;
}

// The function of the rest that has the most time in `larger` beyond what it has in `smaller`.
static const char *FindLargestChange(const Split *larger, const Split *smaller) {
  const char *function = NULL;
  double largest = -INFINITY;
  FOR_EACH (Part, part, larger->by_name) {
    double change = SecondsInRest(larger, part->function) - SecondsInRest(smaller, part->function);
    if (change > largest) {
      largest = change;
      function = part->function;
    }
  }
  return function;
}

static const char *StateChange(double before, double after) {
  return SAY("from %s to %s", SECONDS(before), SECONDS(after));
}

// A gain within the ceiling's own interval needs no explaining, and an untested one bears none.
static const char *ExplainGain(const Step *step, Estimate ceiling, const Split *before) {
  bool passes = step->gain.low > ceiling.high;
  bool is_far_short = step->gain.high - 1 < FAR_SHORT * (ceiling.low - 1);
  if (step->totals == NULL || !(passes || is_far_short))
    return "";
  Split after = SplitTime(step, step->fixed_functions);
  G_GNUC_UNUSED g_autoptr(GArray) parts = after.by_name;
  const char *opening =
      passes ? "The gain passes the ceiling" : "The gain falls far short of the ceiling";
  if (!passes && after.rest - before->rest <= after.fixed)
    return SAY("%s because the functions that it set out to fix did not become free: together they "
               "went %s.",
               opening, StateChange(before->fixed, after.fixed));
  return SAY("%s because the rest of the linker got %s, %s, most of all in %s.", opening,
             passes ? "faster too" : "slower", StateChange(before->rest, after.rest),
             passes ? FindLargestChange(before, &after) : FindLargestChange(&after, before));
}

static double CeilingOf(double share) {
  return share < 1 ? 1 / (1 - share) : INFINITY;
}

// A misspelt name has no time, and would make the ceiling too low. A function that exists but never
// ran in this link is no fault. NULL if the earlier step has them all.
static const char *NameStrangers(const Step *step) {
  const Step *before = step->previous;
  g_autoptr(GPtrArray) strangers = g_ptr_array_new();
  for (char **name = step->fixed_functions; before->functions != NULL && *name != NULL; name++)
    if (!g_hash_table_contains(before->functions, *name) &&
        FindFunction(before->totals, *name) == NULL)
      g_ptr_array_add(strangers, *name);
  return strangers->len > 0 ? JoinWords(strangers) : NULL;
}

StepPrediction PredictStep(const Step *step) {
  StepPrediction prediction = {.share = NAN, .ceiling = {NAN, NAN, NAN}, .explanation = ""};
  if (step->previous == NULL || step->previous->totals == NULL || *step->fixed_functions == NULL ||
      step->is_offshoot)
    return prediction;
  const char *strangers = NameStrangers(step);
  if (strangers != NULL) {
    prediction.explanation =
        SAY("There is no ceiling, because .fixed_functions names %s, and "
            "%s has no such function. Check the spelling; a helper counts for its caller.",
            strangers, step->previous->name);
    return prediction;
  }
  Split before = SplitTime(step->previous, step->fixed_functions);
  Estimate share = EstimateShare(before.fixed / (before.fixed + before.rest),
                                 (double)step->previous->totals->profile->samples);
  prediction.share = share.median;
  prediction.ceiling =
      (Estimate){CeilingOf(share.median), CeilingOf(share.low), CeilingOf(share.high)};
  prediction.explanation = ExplainGain(step, prediction.ceiling, &before);
  g_array_unref(before.by_name);
  return prediction;
}
