// The 68000 has two lines of descendants. The classic one only added instructions, but ColdFire and
// the CPU32 also dropped some, so code for one family need not run on another. The header's flags
// name the family and, for ColdFire, the revision of the instruction set and the multiply unit.
// Code for the 68020 and its successors has no flags at all, and so is let into any program.
#include "linker/support/untraced.h"
#include "linker/target/abi.h"
#include <elf.h>
#include <stddef.h>

enum { FAMILY_68000 = 0x01000000, FAMILY_CPU32 = EF_CPU32, FAMILY_FIDO = 0x02000000 };
enum { FAMILY_MASK = FAMILY_68000 | FAMILY_CPU32 | FAMILY_FIDO, FAMILY_COLDFIRE = 1 };

// ColdFire's revisions, of which A is the common part. A+ and C extend it in one way, B in another.
enum { REVISION_MASK = 0x0F, REVISION_A_PLUS = 3, REVISION_B_WITHOUT_USP = 4, REVISION_B = 5 };
enum { MULTIPLIER_MASK = 0x30, MULTIPLIER_ENHANCED = 0x20 };

enum { TAG_FLOAT_ABI = 4 }; // hard or soft

ATPOS_HELPER uint32_t FamilyOf(uint32_t flags) {
  if (flags & REVISION_MASK)
    return FAMILY_COLDFIRE;
  // Fido is a CPU32 with a few changes.
  return flags & FAMILY_FIDO ? FAMILY_CPU32 : flags & FAMILY_MASK;
}

ATPOS_HELPER bool IsRevisionB(uint32_t revision) {
  return revision == REVISION_B_WITHOUT_USP || revision == REVISION_B;
}

UNTRACED static const char *MergeAbi(Abi *program, const Abi *object) {
  uint32_t ours = program->flags;
  uint32_t theirs = object->flags;
  uint32_t our_revision = ours & REVISION_MASK;
  uint32_t their_revision = theirs & REVISION_MASK;
  if (!MergeEqualNumbers(program, object, TAG_FLOAT_ABI))
    return "floating-point ABI";
  if (FamilyOf(ours) && FamilyOf(theirs) && FamilyOf(ours) != FamilyOf(theirs))
    return "processor family";
  if (our_revision >= REVISION_A_PLUS && their_revision >= REVISION_A_PLUS &&
      IsRevisionB(our_revision) != IsRevisionB(their_revision))
    return "ColdFire instruction set";
  if ((ours & MULTIPLIER_MASK) && (theirs & MULTIPLIER_MASK) &&
      ((ours ^ theirs) & MULTIPLIER_ENHANCED))
    return "ColdFire multiply unit";

  program->flags = (ours | theirs) & ~(uint32_t)REVISION_MASK;
  program->flags |= our_revision > their_revision ? our_revision : their_revision;
  if (program->flags & FAMILY_FIDO)
    program->flags &= ~(uint32_t)FAMILY_CPU32;
  return NULL;
}

const AbiRules m68k_abi = {
    .section_name = ".gnu.attributes",
    .section_type = SHT_GNU_ATTRIBUTES,
    .vendor = "gnu",
    .known_tags = 1 << TAG_FLOAT_ABI,
    .merge = MergeAbi,
};
