// The study's findings in words. No sentence here assumes how a run came out.
#include <math.h>

#include "benchmarks/measure/cells.h"
#include "benchmarks/study/present.h"
#include "profiles/report/units.h"
#include "profiles/support/arrays.h"

enum { MOST_NAMES = 3 };

// Hands a string to GLib's pool, so that the pieces of a sentence need no variables of their own.
static const char *Keep(char *text) {
  const char *kept = g_intern_string(text);
  g_free(text);
  return kept;
}

#define SAY(...) Keep(g_strdup_printf(__VA_ARGS__))
#define SECONDS(seconds) Keep(FormatSeconds(seconds))
#define SHARE(fraction) Keep(FormatShare(fraction))
#define GAIN(factor) Keep(FormatGain(factor))

static const Step *FastestStep(const Study *study) {
  const Step *fastest = NULL;
  FOR_EACH (Step, step, study->steps)
    if (step->timing->status == STATUS_MEASURED &&
        (fastest == NULL || step->timing->time.median < fastest->timing->time.median))
      fastest = step;
  return fastest;
}

const char *StateSpeed(const Study *study) {
  const Step *baseline = StepAt(study, 0);
  const Step *fastest = FastestStep(study);
  if (fastest == NULL)
    return SAY("No back end linked %s within %g s", study->trial->link.name,
               study->request->plan.timeout_seconds);
  const char *linking = SAY("%s links %s in %s", fastest->name, study->trial->link.name,
                            SECONDS(fastest->timing->time.median));
  if (baseline->timing->status != STATUS_MEASURED)
    return SAY("%s, while %s was stopped after %g s", linking, baseline->name,
               study->request->plan.timeout_seconds);
  if (fastest == baseline)
    return SAY("%s%s", linking, study->steps->len > 1 ? ", and no other back end is faster" : "");
  if (CompareTimings(baseline->timing, fastest->timing) == DIFFERENCE_UNDETECTED)
    return SAY("%s, with " NO_DIFFERENCE " from %s", linking, baseline->name);
  return SAY("%s, %s as fast as %s", linking, GAIN(fastest->speed_up), baseline->name);
}

const char *StateLookups(const Study *study) {
  const Step *baseline = StepAt(study, 0);
  const Step *fastest = FastestStep(study);
  if (fastest == NULL || isnan(baseline->lookup_share) || isnan(fastest->lookup_share))
    return "";
  const char *both = SAY("The two lookups, %s and %s,", lookups[0], lookups[1]);
  if (fastest == baseline)
    return SAY("%s take %s of its time.", both, SHARE(baseline->lookup_share));
  return SAY("%s go from %s of the time to %s.", both, SHARE(baseline->lookup_share),
             SHARE(fastest->lookup_share));
}

const char *StateResult(const Study *study) {
  return Keep(g_strchomp(g_strdup_printf("%s. %s", StateSpeed(study), StateLookups(study))));
}

const char *StateSameBytes(const Study *study) {
  if (study->witness == NULL)
    return "There is no output to compare.";
  unsigned count = 0;
  FOR_EACH (Step, step, study->steps)
    count += step->timing->status == STATUS_MEASURED;
  const char *bytes = Keep(FormatCount(study->program->len));
  const char *written = count == 1 ? SAY("%s wrote %s bytes", study->witness->linker->name, bytes)
                                   : SAY("%u back ends wrote the same %s bytes", count, bytes);
  const Link *link = &study->trial->link;
  if (link->expected_output == NULL)
    return SAY("%s.", written);
  if (!study->witness->was_executed)
    return SAY("%s, which were not run because %s is not installed.", written,
               link->toolchain->emulator);
  return SAY("%s, which print the right checksum, %s, under %s.", written,
             Keep(g_strchomp(g_strdup(link->expected_output))), link->toolchain->emulator);
}

const char *StateLikeness(const Study *study) {
  const Profile *original = study->original->profile;
  const Step *baseline = StepAt(study, 0);
  const char *then = SAY("In April 2008 ld-tigcc took %s to link a flash operating system, and "
                         "spent %s of that in the two lookups.",
                         SECONDS(original->total_seconds),
                         SHARE(ShareOf(original, LookupSeconds(study->original))));
  if (baseline->trace.totals == NULL)
    return SAY("%s Today %s timed out, so it has no profile.", then, baseline->name);
  double scale = study->request->scale;
  return SAY("%s Today %s takes %s on a workload of %sthat size, and spends %s there.", then,
             baseline->name, SECONDS(baseline->timing->time.median),
             scale == 1 ? "" : SAY("%g times ", scale), SHARE(baseline->lookup_share));
}

static const char *NameFirstFixed(const Step *step, guint named) {
  guint count = step->fixed->len;
  GString *text = g_string_new(count == 0 ? "-" : NULL);
  for (guint i = 0; i < named; i++) {
    const char *separator = i == 0 ? "" : i + 1 == count ? " and " : ", ";
    g_string_append_printf(text, "%s%s", separator, ((const Row *)step->fixed->pdata[i])->name);
  }
  if (named < count)
    g_string_append_printf(text, " and %u more", count - named);
  return Keep(g_string_free(text, false));
}

const char *NameFixedFunctions(const Step *step, size_t width) {
  guint named = step->fixed->len > MOST_NAMES ? MOST_NAMES - 1 : step->fixed->len;
  while (named > 1 && strlen(NameFirstFixed(step, named)) > width)
    named--;
  return NameFirstFixed(step, named);
}

// Amdahl's law holds, so a gain above the ceiling means that the change did more than was assumed,
// or that the profile was off.
static const char *ExplainExcess(const Step *step) {
  const Row *most_cut = NULL;
  double largest_cut = 0;
  for (guint i = 0; i < step->previous->ranking->len; i++) {
    const Row *before = step->previous->ranking->pdata[i];
    double cut = before->self_seconds - SelfSeconds(step->trace.totals, before->name);
    if (cut > largest_cut && !g_ptr_array_find(step->fixed, before, NULL)) {
      largest_cut = cut;
      most_cut = before;
    }
  }
  double traced_gain = step->previous->trace.totals->profile->total_seconds /
                       step->trace.totals->profile->total_seconds;
  if (most_cut == NULL || traced_gain <= step->ceiling)
    return SAY("The ceiling holds for the traced runs, which it comes from: there the gain is %s.",
               GAIN(traced_gain));
  return SAY("It passes the ceiling because the rest ran faster too, most of all %s.",
             most_cut->name);
}

static const char *StateGain(const Step *step) {
  if (step->difference == DIFFERENCE_UNDETECTED)
    return SAY("%s makes " NO_DIFFERENCE ".", step->name);
  if (step->gain < 1)
    return SAY("%s takes %s as long.", step->name, GAIN(1 / step->gain));
  const char *gain = SAY("%s gains %s.", step->name, GAIN(step->gain));
  if (step->trace.totals == NULL || step->gain <= step->ceiling)
    return gain;
  return SAY("%s %s", gain, ExplainExcess(step));
}

const char *StatePrediction(const Step *step) {
  const Step *previous = step->previous;
  if (previous == NULL)
    return "";
  if (isnan(step->gain))
    return SAY("%s timed out, so there is no gain to show.", step->name);
  if (step->trace.totals == NULL)
    return StateGain(step);
  if (step->fixed->len == 0)
    return SAY("None of %s's costs goes away, so there is little to gain. %s", previous->name,
               StateGain(step));
  return SAY("%s spends %s of its time in %s, so Amdahl's law caps a fix there at %s. %s",
             previous->name, SHARE(step->fixed_share), NameFixedFunctions(step, SIZE_MAX),
             GAIN(step->ceiling), StateGain(step));
}

const char *StateBottleneck(const Step *step) {
  if (step->hot_count == 0)
    return SAY("%s has no profile, because it timed out.", step->name);
  const Row *leader = step->ranking->pdata[0];
  return SAY("%s %sleads, with %s of the time (%s in %s call%s).", leader->name,
             step->previous != NULL ? "now " : "",
             SHARE(ShareOf(step->trace.totals->profile, leader->self_seconds)),
             SECONDS(leader->self_seconds), Keep(FormatCount(leader->calls)),
             leader->calls == 1 ? "" : "s");
}

const char *StateDisagreement(const Study *study) {
  const Step *baseline = StepAt(study, 0);
  if (baseline->trace.totals == NULL || study->gprof.totals == NULL)
    return SAY("%s timed out, so gprof cannot be compared with real stacks.", baseline->name);
  if (!(study->gprof.totals->profile->total_seconds > 0))
    return SAY("%s ended before gprof took a sample, so there is no estimate.", baseline->name);
  if (study->disagreements->len == 0)
    return SAY("On %s, gprof's estimates agree with the measured stacks.", baseline->name);

  // The widest miss on either side: time given to one function is missing from another.
  g_autoptr(GString) text = g_string_new(NULL);
  bool is_said[2] = {false, false};
  FOR_EACH (Disagreement, found, study->disagreements) {
    bool is_too_high = found->gprof_share > found->trace_share;
    if (!is_said[is_too_high])
      g_string_append_printf(text, "%s %s under %s, where real stacks show %s",
                             text->len > 0 ? ", and" : "", SHARE(found->gprof_share),
                             found->function, SHARE(found->trace_share));
    is_said[is_too_high] = true;
  }
  return SAY("Of %s's time gprof puts%s.", baseline->name, text->str);
}

const char *StateGrowth(const Study *study) {
  g_autoptr(GString) text = g_string_new(NULL);
  const char *last = NULL;
  FOR_EACH (Step, step, study->steps) {
    double exponent = GrowthExponent(study->sweep, step->name);
    if (isnan(exponent))
      continue;
    if (last != NULL)
      g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", last);
    last = SAY("%.2f for %s", exponent, step->name);
  }
  if (last == NULL)
    return "No back end finished at two scales, so there is no exponent.";
  return SAY("From scale %g to %g, time grows with an exponent of %s%s%s.",
             TrialAt(study->sweep, 0)->link.size,
             TrialAt(study->sweep, study->sweep->len - 1)->link.size, text->str,
             text->len > 0 ? " and " : "", last);
}

GPtrArray *ListWarnings(const Study *study) {
  GPtrArray *warnings = g_ptr_array_new();
  g_autoptr(GPtrArray) recordings = ListRecordings(study);
  for (guint i = 0; i < recordings->len; i++) {
    const Recording *recording = recordings->pdata[i];
    const GPtrArray *own = recording->totals->profile->warnings;
    for (guint j = 0; j < own->len; j++)
      g_ptr_array_add(warnings, (char *)SAY("%s: %s", recording->file_name, (char *)own->pdata[j]));
  }
  return warnings;
}
