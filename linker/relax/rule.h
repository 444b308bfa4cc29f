// The relaxation rule, which both schedules apply.
//
// "Shrink whatever fits" gives a result that depends on the order of the visits, and can end in a
// branch that no longer fits. This rule has one fixed point, because nothing that it measures ever
// grows:
//
//   - The order of sections is fixed first. Sites only shrink, and no instruction is deleted.
//   - Eligibility depends on the input alone (sites.h).
//   - Distances are measured with all padding at its maximum. It is trimmed once, at the very end,
//     which only brings things closer.
//
// So a form that fits once fits for good, and a cut can only let more forms fit.
#ifndef LINKER_RELAX_RULE_H
#define LINKER_RELAX_RULE_H

#include "linker/relax/sites.h"

typedef struct {
  Position from;
  Position to;
} Cut;

// By how many bytes the site is too far from its target to take `form`; 0 if it fits. `distance`
// runs from the start of the site as it is now. The site's own cut is counted as made.
ATPOS_HELPER uint64_t Shortfall(const Target *target, const Site *site, Form form,
                                int64_t distance) {
  int64_t displacement = distance - target->displacement_base;
  if (distance > 0)
    displacement -= BytesSaved(target, site->form, form);
  Range reach = target->forms[form].reach;
  if (displacement > reach.highest)
    return (uint64_t)(displacement - reach.highest);
  return displacement < reach.lowest ? (uint64_t)(reach.lowest - displacement) : 0;
}

ATPOS_HELPER Form SmallestFormThatFits(const Target *target, const Site *site, int64_t distance) {
  Form form = site->smallest_form;
  while (form > site->form && Shortfall(target, site, form, distance) > 0)
    form--;
  return form;
}

// The bytes to cut when the instruction at `start` changes its form. It is encoded afresh at the
// end, so any of its bytes would do. These carry its relocation to where the new form has its
// field.
ATPOS_HELPER Cut CutForShrinking(const Target *target, Position start, Form from, Form to) {
  Position field = start + target->forms[to].field;
  return (Cut){field, field + BytesSaved(target, from, to)};
}

#endif
