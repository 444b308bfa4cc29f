// The relaxation rule: when a jump may take a shorter form. Both schedules apply it.
//
// A compiler does not know how far a jump will have to go, so it writes the long form, which can
// reach any address. The linker does know. If the target is near, it writes a shorter form and cuts
// out the bytes that are left over. That is called relaxation, and such an instruction is a site.
// On m68k, where a jump has 6, 4 or 2 bytes:
//
//     position  0                 6           10
//     before    4E F9 00 00 00 0A .. .. .. .. T     jmp T: an opcode and an address
//                  \---------/ cut, and the rest is written afresh
//     after     60 04 .. .. .. .. T                 bra.b T: an opcode and "4 bytes further"
//     position  0     2           6
//
// The bytes between a site and its target are the site's span. A cut shortens every span that it
// lies in, so it may bring other targets within reach:
//
//     A: jump ----------------------------> T       too far for the short form, by 2 bytes
//                  B: jump ---> U                   B shrinks by 4, and then A fits as well
//
// So one look at each site is not enough. A schedule (sweep.c, pending.c) decides in which order
// to look, and how often. The result must not depend on that order, and it does not, because no
// span ever grows:
//
//   - The order of sections is fixed first. Sites only shrink, and no instruction is deleted.
//   - Whether an instruction is a site depends on the input alone (sites.h).
//   - Padding, which brings code to a round address, might need to grow when bytes in front of it
//     are cut. So all padding counts at its maximum, and is trimmed once, at the very end.
//
// A form that fits once therefore fits for good, and a cut can only let more forms fit. Any
// schedule that goes on until nothing more fits ends with the same forms.
#ifndef LINKER_RELAX_RULE_H
#define LINKER_RELAX_RULE_H

#include "linker/relax/sites.h"
#include <stdlib.h>

typedef struct {
  Position from;
  Position to;
} Cut;

// In this file, `distance` runs from the start of the site to its target, as both are now. It is
// negative if the site jumps backwards.
//
// Forms are numbered from the longest to the shortest, so `form--` is a longer instruction. A form
// stores a displacement in its `field`: the distance to the target, counted from byte
// `displacement_base` of the instruction. Its `reach` is the displacements that fit there.

// What the distance becomes if the site takes `form`. Only a forward span holds the site's own cut.
ATPOS_HELPER int64_t DistanceAfterShrinking(const Architecture *arch, const Site *site, Form form,
                                            int64_t distance) {
  return distance > 0 ? distance - BytesSaved(arch, site->form, form) : distance;
}

// How many bytes others must cut from the site's span before it can take `form`; 0 if it fits.
ATPOS_HELPER uint32_t Shortfall(const Architecture *arch, const Site *site, Form form,
                                int64_t distance) {
  int64_t displacement =
      DistanceAfterShrinking(arch, site, form, distance) - arch->displacement_base;
  Range reach = arch->forms[form].reach;
  if (displacement > reach.highest)
    return (uint32_t)(displacement - reach.highest);
  return displacement < reach.lowest ? (uint32_t)(reach.lowest - displacement) : 0;
}

ATPOS_HELPER Form SmallestFormThatFits(const Architecture *arch, const Site *site,
                                       int64_t distance) {
  Form form = site->smallest_form;
  while (form > site->form && Shortfall(arch, site, form, distance) > 0)
    form--;
  return form;
}

// Whether any number of cuts could bring a target within the reach of `form`. A riscv64 call
// shrinks from 8 bytes to 2 at most, so even a span of nothing but calls keeps a quarter of its
// length. A target more than four times the reach away can never fit. On m68k it is three times.
ATPOS_HELPER bool CouldEverFit(const Architecture *arch, Form form, int64_t distance) {
  const FormShape *forms = arch->forms;
  int64_t longest = forms[form].reach.highest + forms[FORM_LONG].size;
  return llabs(distance) * forms[FORM_SHORT].size <= longest * forms[FORM_LONG].size;
}

// The bytes to cut when the instruction at `start` changes its form. It is encoded afresh at the
// end, so any of its bytes would do. A cut that starts at the new form's field has the advantage
// of sliding the instruction's relocation onto that field.
ATPOS_HELPER Cut CutForShrinking(const Architecture *arch, Position start, Form from, Form to) {
  Position field = start + arch->forms[to].field;
  return (Cut){field, field + BytesSaved(arch, from, to)};
}

#endif
