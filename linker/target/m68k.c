// The Motorola 68000 family, which the 2008 link was for.
//
// An instruction is a big-endian opcode word, followed by its operands. A compiler cannot know how
// far away a name will be, so it writes the long form, and the linker may shorten it:
//
//     long, 6 bytes         medium, 4 bytes        short, 2 bytes
//     jsr   address         bsr.w                  bsr.b
//     jmp   address         bra.w                  bra.b
//     bcc.l                 bcc.w                  bcc.b
//     lea, pea, move        the same, from (pc)    -
//
// A displacement counts from the end of the opcode word. The short form keeps it in that word's low
// byte, where 0x00 means "a word follows" and 0xFF "a long follows".
//
// GNU as resolves a branch inside a section without leaving a relocation, and a cut between such a
// branch and its label would break it. So only objects that define __ld_all_relocs are cut. They
// promise that every PC-relative reference has a relocation, and that an opcode word in front of a
// relocation belongs to it.
#include "linker/target/m68k.h"

#include "linker/support/bytes.h"
#include "linker/support/memory.h"
#include "linker/target/target.h"
#include <elf.h>

// The thread pointer lies this far into the data, so that 16-bit offsets reach more of it.
enum { THREAD_POINTER_BIAS = 0x7000, MODULE_POINTER_BIAS = 0x8000 };

UNTRACED static void Write32(uint8_t *field, uint64_t value) {
  WriteBig32(field, value);
}

UNTRACED static void Write16(uint8_t *field, uint64_t value) {
  WriteBig16(field, value);
}

UNTRACED static void Write8(uint8_t *field, uint64_t value) {
  *field = (uint8_t)value;
}

// Most relocations come in three widths. Addresses wrap around, so 32 bits hold any value.
#define THREE_WIDTHS(prefix, suffix, formula, kind, Bits)                                          \
  [prefix##32##suffix] = {#prefix "32" #suffix, formula,   4,                                      \
                          .write = Write32,     ANY_VALUE, .slot = kind},                          \
  [prefix##16##                                                                                    \
      suffix] = {#prefix "16" #suffix, formula, 2, .write = Write16, Bits(16), .slot = kind},      \
  [prefix##8##suffix] = {#prefix "8" #suffix, formula, 1, .write = Write8, Bits(8), .slot = kind}

// A static program has no procedure linkage table (PLT), so those calls go straight to the target.
static const RelocType reloc_types[] = {
    [R_68K_NONE] = {.name = "R_68K_NONE", .formula = FORMULA_MARKER},
    THREE_WIDTHS(R_68K_, , FORMULA_ABSOLUTE, SLOT_NONE, SIGNED_OR_UNSIGNED_BITS),
    THREE_WIDTHS(R_68K_PC, , FORMULA_RELATIVE, SLOT_NONE, SIGNED_BITS),
    THREE_WIDTHS(R_68K_PLT, , FORMULA_RELATIVE, SLOT_NONE, SIGNED_BITS),
    THREE_WIDTHS(R_68K_GOT, , FORMULA_GOT_SLOT, SLOT_ADDRESS, SIGNED_BITS),
    THREE_WIDTHS(R_68K_GOT, O, FORMULA_GOT_OFFSET, SLOT_ADDRESS, SIGNED_BITS),
    THREE_WIDTHS(R_68K_TLS_GD, , FORMULA_GOT_OFFSET, SLOT_MODULE_AND_OFFSET, SIGNED_BITS),
    THREE_WIDTHS(R_68K_TLS_LDM, , FORMULA_GOT_OFFSET, SLOT_MODULE, SIGNED_BITS),
    THREE_WIDTHS(R_68K_TLS_IE, , FORMULA_GOT_OFFSET, SLOT_THREAD_OFFSET, SIGNED_BITS),
    THREE_WIDTHS(R_68K_TLS_LDO, , FORMULA_MODULE, SLOT_NONE, SIGNED_BITS),
    THREE_WIDTHS(R_68K_TLS_LE, , FORMULA_THREAD, SLOT_NONE, SIGNED_BITS),
    THREE_WIDTHS(R_68K_PLT, O, FORMULA_UNSUPPORTED, SLOT_NONE, SIGNED_BITS),
};

ATPOS_HELPER bool IsBranch(uint16_t opcode) {
  return (opcode & M68K_BRANCH_MASK) == M68K_BRA;
}

// A move from an absolute address. Other destinations have operands of their own behind it.
ATPOS_HELPER bool IsLoad(uint16_t opcode) {
  unsigned size = opcode >> M68K_MOVE_SIZE_SHIFT;
  unsigned destination_mode = opcode >> M68K_DESTINATION_MODE_SHIFT & 7;
  return size >= 1 && size <= 3 && destination_mode <= M68K_MODE_PREDECREMENT &&
         (opcode & M68K_SOURCE_MASK) == M68K_ABSOLUTE;
}

UNTRACED static Instruction Recognise(const RelocContext *context) {
  const Instruction nothing = {FORM_LONG, FORM_LONG};
  if (context->offset < M68K_OPCODE_SIZE)
    return nothing;
  uint16_t opcode = ReadBig16(context->bytes + context->offset - M68K_OPCODE_SIZE);
  switch (context->type) {
  case R_68K_32:
    if (opcode == (M68K_JSR | M68K_ABSOLUTE) || opcode == (M68K_JMP | M68K_ABSOLUTE))
      return (Instruction){FORM_LONG, FORM_SHORT};
    if (opcode == (M68K_PEA | M68K_ABSOLUTE) || IsLoad(opcode) ||
        (opcode & ~M68K_DESTINATION_REGISTER_MASK) == (M68K_LEA | M68K_ABSOLUTE))
      return (Instruction){FORM_LONG, FORM_MEDIUM};
    return nothing;
  case R_68K_PC32:
  case R_68K_PLT32:
    if (IsBranch(opcode) && (uint8_t)opcode == M68K_LONG_FOLLOWS)
      return (Instruction){FORM_LONG, FORM_SHORT};
    return nothing;
  case R_68K_PC16:
  case R_68K_PLT16:
    if (IsBranch(opcode) && (uint8_t)opcode == M68K_WORD_FOLLOWS)
      return (Instruction){FORM_MEDIUM, FORM_SHORT};
    return nothing;
  default:
    return nothing;
  }
}

// The field ends the instruction. It lies behind the opcode word or, as a byte, inside it.
ATPOS_NAMED static void M68kFixReloc(const RelocVisit *visit) {
  const FormShape *shape = visit->shape;
  uint32_t field_size = shape ? (uint32_t)(shape->size - shape->field) : visit->field_size;
  uint32_t opcode_size = field_size == 1 ? 1 : M68K_OPCODE_SIZE;
  if (visit->position >= opcode_size)
    visit->fix_instruction(visit, visit->position - opcode_size, visit->position + field_size);
}

// The opcode of the medium form.
ATPOS_HELPER unsigned RelativeOpcode(uint16_t opcode) {
  if (IsBranch(opcode))
    return opcode & ~M68K_LONG_FOLLOWS;
  if (opcode == (M68K_JSR | M68K_ABSOLUTE))
    return M68K_BSR;
  if (opcode == (M68K_JMP | M68K_ABSOLUTE))
    return M68K_BRA;
  return (opcode & ~M68K_SOURCE_MASK) | M68K_PC_RELATIVE;
}

UNTRACED static void Encode(uint8_t *to, const uint8_t *from, Form form, int64_t displacement) {
  unsigned opcode = RelativeOpcode(ReadBig16(from));
  if (form == FORM_SHORT) {
    WriteBig16(to, opcode | (uint8_t)displacement);
  } else {
    WriteBig16(to, opcode);
    WriteBig16(to + M68K_OPCODE_SIZE, (uint64_t)displacement);
  }
}

UNTRACED static void FillWithNops(uint8_t *bytes, size_t size) {
  memset(bytes, 0, size % 2);
  for (size_t at = size % 2; at < size; at += 2)
    WriteBig16(bytes + at, M68K_NOP);
}

const Architecture m68k_arch = {
    .name = "m68k",
    .emulation = "m68kelf",
    .machine = EM_68K,
    .image_base = 0x80000000,
    .page_size = 0x2000,
    .thread_pointer_bias = THREAD_POINTER_BIAS,
    .module_pointer_bias = MODULE_POINTER_BIAS,
    .got_symbol_needs_no_slot = true,
    .abi = &m68k_abi,
    .reloc_types = reloc_types,
    .reloc_type_count = LENGTH(reloc_types),
    .forms = {[FORM_LONG] = {6, 2, ANY_VALUE},
              [FORM_MEDIUM] = {4, 2, EVEN_BITS(16)},
              [FORM_SHORT] = {2, 1, EVEN_BITS(8)}},
    .displacement_base = M68K_OPCODE_SIZE,
    .short_form_needs_gap = true,
    .addends_follow_cuts = true,
    .cuttable_mark = M68K_CUTTABLE_MARK,
    .recognise = Recognise,
    .fix_reloc = M68kFixReloc,
    .encode = Encode,
    .fill_with_nops = FillWithNops,
};
