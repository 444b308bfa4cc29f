// Pairs the functions of two profiles, and ranks the pairs.
#include "profiles/analysis/diff.h"

#include "profiles/analysis/order.h"
#include "profiles/analysis/view.h"
#include "profiles/support/arrays.h"
#include "profiles/support/names.h"
#include "profiles/support/queues.h"

// With fewer samples on both sides together, even a doubled time would go unseen.
enum { FEWEST_TO_TELL = 30 };

// Of many functions, one may well draw a few samples by luck, or in a single slow run.
enum { FEWEST_TO_MARK = 10 };

// Each round pairs what the one before left over, on less evidence.
typedef enum { SAME_PATH, SAME_FILE_NAME, SAME_NAME, SAME_BARE_NAME, ROUND_COUNT } Round;

static char *MatchingKey(const Row *function, Round round) {
  if (round == SAME_BARE_NAME)
    return BareName(function->name + strspn(function->name, "_")); // libc's __random is random
  const char *module = function->module != NULL && round != SAME_NAME ? function->module : "";
  if (round == SAME_FILE_NAME && strrchr(module, '/') != NULL)
    module = strrchr(module, '/') + 1;
  return g_strconcat(function->name, "\n", module, NULL);
}

// Namesakes that nothing tells apart are paired in the order of their times. Overloads are not: a
// bare name pairs a function whose parameters changed, or that perf named without them.
static void PairFunctions(GArray *changes, GArray *candidates, const Totals *after, bool *is_paired,
                          Round round) {
  g_autoptr(GHashTable) waiting = NewQueues();
  FOR_EACH (Row, candidate, candidates) {
    if (is_paired[candidate->id])
      continue;
    g_autofree char *key = MatchingKey(candidate, round);
    Enqueue(waiting, key, &g_array_index(after->functions, Row, candidate->id));
  }
  FOR_EACH (Change, change, changes) {
    if (change->after != NULL)
      continue;
    g_autofree char *key = MatchingKey(change->before, round);
    GQueue *fitting = g_hash_table_lookup(waiting, key);
    if (round == SAME_BARE_NAME && fitting != NULL && fitting->length > 1)
      continue;
    change->after = Dequeue(waiting, key);
    if (change->after != NULL)
      is_paired[change->after->id] = true;
  }
}

static double SelfTime(const Row *function) {
  return function != NULL ? function->self_seconds : 0;
}

static uint64_t CallsChanged(const Change *change) {
  uint64_t before = change->before != NULL ? change->before->calls : 0;
  uint64_t after = change->after != NULL ? change->after->calls : 0;
  if (before == UNKNOWN_COUNT || after == UNKNOWN_COUNT)
    return UNKNOWN_COUNT;
  return MAX(before, after) - MIN(before, after);
}

static int CompareChanges(const void *left_change, const void *right_change) {
  const Change *left = left_change;
  const Change *right = right_change;
  int order = LargerTimeFirst(fabs(left->seconds), fabs(right->seconds));
  if (order == 0)
    order = LargerCountFirst(CallsChanged(left), CallsChanged(right));
  if (order == 0 && isnan(left->seconds))
    order = LargerTimeFirst(fabs(left->share), fabs(right->share));
  return order != 0 ? order : strcmp(left->name, right->name);
}

GArray *DiffProfiles(const Totals *before, const Totals *after) {
  g_autoptr(View) before_view = SelectRows(before, (Selection){0});
  g_autoptr(View) after_view = SelectRows(after, (Selection){0});
  GArray *changes = NEW_GARRAY(Change);
  FOR_EACH (Row, row, before_view->functions)
    g_array_append_val(changes,
                       ((Change){.before = &g_array_index(before->functions, Row, row->id)}));

  g_autofree bool *is_paired = NEW_ZEROED(bool, after->functions->len);
  for (Round round = SAME_PATH; round < ROUND_COUNT; round++)
    PairFunctions(changes, after_view->functions, after, is_paired, round);
  FOR_EACH (Row, row, after->functions)
    if (!is_paired[row->id])
      g_array_append_val(changes, ((Change){.after = row}));

  bool is_comparable = AreTimesComparable(before->profile, after->profile);
  FOR_EACH (Change, change, changes) {
    const Row *latest = change->after != NULL ? change->after : change->before;
    g_assert(latest != NULL);
    change->name = latest->name;
    change->symbol = latest->symbol;
    change->module =
        latest->module == NULL && change->before != NULL ? change->before->module : latest->module;
    change->seconds = is_comparable ? SelfTime(change->after) - SelfTime(change->before) : NAN;
    change->share = ShareOf(after->profile, SelfTime(change->after)) -
                    ShareOf(before->profile, SelfTime(change->before));
  }
  g_array_sort(changes, CompareChanges);
  return changes;
}

// Counted instructions are exact.
static Estimate EstimateSelfShare(const Profile *profile, const Row *function) {
  double share = fmin(ShareOf(profile, SelfTime(function)), 1);
  if (profile->samples == 0)
    return (Estimate){0, 0, 1};
  return profile->samples == UNKNOWN_COUNT ? (Estimate){share, share, share}
                                           : EstimateShare(share, (double)profile->samples);
}

// Whether `high` times `factor` lies clear above `low`.
static bool Exceeds(Estimate high, double factor, Estimate low) {
  return high.low * factor > low.high;
}

// A machine that speeds up shortens every function's time, but leaves the shares alone. So a time
// has fallen if it fell further than the machine could explain, or if its share fell too.
static bool HasFallen(Estimate from, Estimate to, double gain, double margin) {
  return Exceeds(from, gain / margin, to) || (Exceeds(from, 1, to) && Exceeds(from, gain, to));
}

// Without samples, any function may have taken all of the run.
static double WholeOf(const Profile *profile) {
  return profile->samples == 0 ? profile->cpu_seconds : profile->total_seconds;
}

void TestChanges(GArray *changes, const Profile *before, const Profile *after,
                 const Verdict *verdict) {
  bool is_counted = g_str_equal(before->mode, "instructions");
  bool is_sampled = before->samples != UNKNOWN_COUNT && after->samples != UNKNOWN_COUNT;
  if (verdict->kind == VERDICT_INCOMPARABLE || !(is_counted || is_sampled))
    return;
  double gain = WholeOf(before) / WholeOf(after);
  double margin = sqrt(verdict->high / verdict->low);
  FOR_EACH (Change, change, changes) {
    Estimate old = EstimateSelfShare(before, change->before);
    Estimate new = EstimateSelfShare(after, change->after);
    double samples = old.median * (double)before->samples + new.median *(double)after->samples;
    // Two counts of one program differ a little, and that may all fall in one small function.
    bool is_slight = is_counted && fabs(change->seconds) < (margin - 1) * after->total_seconds;
    is_slight |= is_counted ? change->seconds == 0 : samples < FEWEST_TO_MARK;
    if (!is_slight && (HasFallen(old, new, gain, margin) || HasFallen(new, old, 1 / gain, margin)))
      change->difference = DIFFERENCE_DETECTED;
    else if (is_counted || samples >= FEWEST_TO_TELL)
      change->difference = DIFFERENCE_UNDETECTED;
  }
}

bool IsRoughChange(const Change *change) {
  return (change->before != NULL && IsMostlyHookCost(change->before)) ||
         (change->after != NULL && IsMostlyHookCost(change->after));
}

const char *ChangeStatus(const Change *change) {
  if (change->before == NULL)
    return "appeared";
  return change->after == NULL ? "vanished" : "kept";
}
