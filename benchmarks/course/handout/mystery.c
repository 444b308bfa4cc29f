// What the handout has in place of the writer of mysteries. It takes the bar from the seal at a
// mystery's end, which holds nothing about the faults, and it cannot mark a diagnosis.
#include "benchmarks/course/mystery.h"

#include "benchmarks/course/texts.h"
#include "profiles/support/error.h"

GString *WriteMystery(G_GNUC_UNUSED const Lab *lab, G_GNUC_UNUSED const char *seed,
                      GError **error) {
  SetError(error, "the handout cannot write a mystery or its key: your instructor gives you your "
                  "mystery");
  return NULL;
}

GString *WriteMysteryKey(const Lab *lab, const char *seed, GError **error) {
  return WriteMystery(lab, seed, error);
}

bool SetMysteryBar(Step *step, const char *source, Grade *grade, G_GNUC_UNUSED GError **error) {
  g_autofree char *figures = Capture("seal '[^']+' ([1-9]\\d* [1-9]\\d*)", source);
  if (figures == NULL) {
    Withhold(grade, "seal",
             "The seal, which holds your bar, is missing or damaged. Copy it back: it is the "
             "comment that ended the file as you got it.");
    return false;
  }
  char *bar;
  double start = g_ascii_strtod(figures, &bar);
  SetBarInMillions(step, start, g_ascii_strtod(bar, NULL));
  return true;
}

bool MarkDiagnosis(const Step *step, const char *source, Grade *grade,
                   G_GNUC_UNUSED GError **error) {
  g_autofree char *diagnosis = FindDiagnosis(source);
  g_autofree char *quote = QuoteLines(diagnosis);
  AddCheck(grade, step->name, (uint32_t)step->points, CHECK_DEFERRED, "%s%s",
           *quote != '\0' ? "Your instructor will mark these names:"
                          : "No costs are named yet. " NO_DIAGNOSIS,
           quote);
  return true;
}
