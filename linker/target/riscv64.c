// 64-bit RISC-V: today's compiler output, with the same problem as in 2008.
//
// No instruction holds a whole address. One gives the high 20 bits and another adds the low 12,
// which are signed, so the high part is rounded. A compiler writes every call as such a pair, marks
// it with R_RISCV_RELAX, and leaves the rest to the linker:
//
//     long, 8 bytes     medium, 4 bytes     short, 2 bytes
//     auipc, jalr       jal: 1 MiB          c.j: 2 KiB, and no return address
//
// For that to work, the ABI keeps a relocation for every distance in the code, even a label
// difference in a debug table. Alignment is left to the linker too: the assembler writes the most
// padding that could be needed, marked with R_RISCV_ALIGN, and the linker trims it.
//
// The low half of a PC-relative pair does not name the target. It names the instruction that holds
// the high half, because that is where the PC was read.
#include "linker/support/bytes.h"
#include "linker/support/memory.h"
#include "linker/target/target.h"
#include <elf.h>

// Newer than the <elf.h> of glibc 2.36.
#define R_RISCV_GOT32_PCREL 41
#define R_RISCV_PLT32 59
#define R_RISCV_SET_ULEB128 60
#define R_RISCV_SUB_ULEB128 61
#define R_RISCV_TLSDESC_HI20 62
#define R_RISCV_TLSDESC_LOAD_LO12 63
#define R_RISCV_TLSDESC_ADD_LO12 64
#define R_RISCV_TLSDESC_CALL 65

enum { OPCODE_MASK = 0x7F, AUIPC = 0x17, LUI = 0x37, JALR = 0x67, JAL = 0x6F, NOP = 0x13 };
enum { C_J = 0xA001, C_NOP = 0x0001 };
enum { DESTINATION_MASK = 0xF80, LOW_PART_BIAS = 0x800, MODULE_POINTER_BIAS = 0x800 };
enum { SIX_BITS = 0x3F };

// Bits `high` down to `low` of `value`, moved so that the lowest is bit `to`.
ATPOS_HELPER uint32_t Bits(uint64_t value, unsigned high, unsigned low, unsigned to) {
  return (uint32_t)(value >> low & ((UINT64_C(2) << (high - low)) - 1)) << to;
}

// Each format scatters its immediate in its own way. Scattering all ones gives the mask.
#define DEFINE_FORMAT(Name, width, scattered)                                                      \
  ATPOS_HELPER uint32_t Scatter##Name(uint64_t value) {                                            \
    return scattered;                                                                              \
  }                                                                                                \
  UNTRACED static void Write##Name(uint8_t *field, uint64_t value) {                               \
    uint32_t rest = ReadLittle##width(field) & ~Scatter##Name(UINT64_MAX);                         \
    WriteLittle##width(field, rest | Scatter##Name(value));                                        \
  }

DEFINE_FORMAT(Upper, 32, Bits(value, 31, 12, 12))
DEFINE_FORMAT(Immediate, 32, Bits(value, 11, 0, 20))
DEFINE_FORMAT(Store, 32, Bits(value, 11, 5, 25) | Bits(value, 4, 0, 7))
DEFINE_FORMAT(Branch, 32,
              Bits(value, 12, 12, 31) | Bits(value, 10, 5, 25) | Bits(value, 4, 1, 8) |
                  Bits(value, 11, 11, 7))
DEFINE_FORMAT(Jump, 32,
              Bits(value, 20, 20, 31) | Bits(value, 10, 1, 21) | Bits(value, 11, 11, 20) |
                  Bits(value, 19, 12, 12))
DEFINE_FORMAT(ShortBranch, 16,
              Bits(value, 8, 8, 12) | Bits(value, 4, 3, 10) | Bits(value, 7, 6, 5) |
                  Bits(value, 2, 1, 3) | Bits(value, 5, 5, 2))
DEFINE_FORMAT(ShortJump, 16,
              Bits(value, 11, 11, 12) | Bits(value, 4, 4, 11) | Bits(value, 9, 8, 9) |
                  Bits(value, 10, 10, 8) | Bits(value, 6, 6, 7) | Bits(value, 7, 7, 6) |
                  Bits(value, 3, 1, 3) | Bits(value, 5, 5, 2))

UNTRACED static void WriteHigh(uint8_t *field, uint64_t value) {
  WriteUpper(field, value + LOW_PART_BIAS);
}

UNTRACED static void WriteCall(uint8_t *field, uint64_t value) {
  WriteHigh(field, value);
  WriteImmediate(field + 4, value);
}

UNTRACED static void TurnIntoLui(uint8_t *field) {
  *field = (uint8_t)((*field & ~OPCODE_MASK) | LUI);
}

// Code that uses a TLS descriptor calls a function of the dynamic loader for a variable's offset
// from the thread pointer. A static program has no loader, but there the offset is a constant:
//
//     auipc a0, descriptor        nop
//     ld    t0, descriptor(a0)    nop
//     addi  a0, a0, descriptor    lui  a0, offset
//     jalr  t0, t0                addi a0, a0, offset
enum { LUI_A0 = 0x00000537, ADDI_A0_TO_A0 = 0x00050513 };

UNTRACED static void BecomeNop(uint8_t *field, uint64_t value) {
  (void)value;
  WriteLittle32(field, NOP);
}

UNTRACED static void BecomeLui(uint8_t *field, uint64_t value) {
  WriteLittle32(field, LUI_A0 | ScatterUpper(value + LOW_PART_BIAS));
}

UNTRACED static void BecomeAddi(uint8_t *field, uint64_t value) {
  WriteLittle32(field, ADDI_A0_TO_A0 | ScatterImmediate(value));
}

ATPOS_HELPER uint8_t ReadLittle8(const uint8_t *field) {
  return *field;
}

ATPOS_HELPER void WriteLittle8(uint8_t *field, uint64_t value) {
  *field = (uint8_t)value;
}

// The low bits of a call-frame instruction.
ATPOS_HELPER uint8_t ReadLittle6(const uint8_t *field) {
  return *field & SIX_BITS;
}

ATPOS_HELPER void WriteLittle6(uint8_t *field, uint64_t value) {
  *field = (uint8_t)((*field & ~SIX_BITS) | (uint8_t)(value & SIX_BITS));
}

// A label difference is two relocations of one field: set or add one label, subtract the other.
#define DEFINE_DATA(Width)                                                                         \
  UNTRACED static void Set##Width(uint8_t *field, uint64_t value) {                                \
    WriteLittle##Width(field, value);                                                              \
  }                                                                                                \
  UNTRACED static void Add##Width(uint8_t *field, uint64_t value) {                                \
    WriteLittle##Width(field, ReadLittle##Width(field) + value);                                   \
  }                                                                                                \
  UNTRACED static void Subtract##Width(uint8_t *field, uint64_t value) {                           \
    Add##Width(field, -value);                                                                     \
  }

DEFINE_DATA(6)
DEFINE_DATA(8)
DEFINE_DATA(16)
DEFINE_DATA(32)
DEFINE_DATA(64)

#define PAIR_RANGE                                                                                 \
  { (int64_t) INT32_MIN - LOW_PART_BIAS, INT32_MAX - LOW_PART_BIAS, false }

#define TYPE(type, how, bytes, writer, ...)                                                        \
  [R_RISCV_##                                                                                      \
      type] = {"R_RISCV_" #type, FORMULA_##how, bytes, .write = (writer), .range = __VA_ARGS__}
#define FIRST(type, bytes, writer)                                                                 \
  TYPE(type, ABSOLUTE, bytes, writer, ANY_VALUE, .term = TERM_FIRST)
#define MINUS(type, bytes, writer)                                                                 \
  TYPE(type, ABSOLUTE, bytes, writer, ANY_VALUE, .term = TERM_SUBTRACTED)
#define GOT_HIGH(type, kind)                                                                       \
  TYPE(type, GOT_SLOT, 4, WriteHigh, PAIR_RANGE, .slot = (kind), .is_paired_high = true)
#define NO_FIELD(type, how) TYPE(type, how, 0, NULL, ANY_VALUE)

static const RelocType reloc_types[] = {
    NO_FIELD(NONE, MARKER),
    NO_FIELD(RELAX, MARKER),
    NO_FIELD(TPREL_ADD, MARKER),
    NO_FIELD(ALIGN, ALIGN),

    TYPE(BRANCH, RELATIVE, 4, WriteBranch, EVEN_BITS(13)),
    TYPE(JAL, RELATIVE, 4, WriteJump, EVEN_BITS(21)),
    TYPE(RVC_BRANCH, RELATIVE, 2, WriteShortBranch, EVEN_BITS(9)),
    TYPE(RVC_JUMP, RELATIVE, 2, WriteShortJump, EVEN_BITS(12)),
    TYPE(CALL, RELATIVE, 8, WriteCall, PAIR_RANGE, .make_absolute = TurnIntoLui),
    TYPE(CALL_PLT, RELATIVE, 8, WriteCall, PAIR_RANGE, .make_absolute = TurnIntoLui),

    TYPE(PCREL_HI20, RELATIVE, 4, WriteHigh, PAIR_RANGE, .is_paired_high = true,
         .make_absolute = TurnIntoLui),
    GOT_HIGH(GOT_HI20, SLOT_ADDRESS),
    GOT_HIGH(TLS_GOT_HI20, SLOT_THREAD_OFFSET),
    GOT_HIGH(TLS_GD_HI20, SLOT_MODULE_AND_OFFSET),
    TYPE(PCREL_LO12_I, PAIRED_LOW, 4, WriteImmediate, ANY_VALUE),
    TYPE(PCREL_LO12_S, PAIRED_LOW, 4, WriteStore, ANY_VALUE),
    TYPE(HI20, ABSOLUTE, 4, WriteHigh, PAIR_RANGE),
    TYPE(LO12_I, ABSOLUTE, 4, WriteImmediate, ANY_VALUE),
    TYPE(LO12_S, ABSOLUTE, 4, WriteStore, ANY_VALUE),
    TYPE(TPREL_HI20, THREAD, 4, WriteHigh, PAIR_RANGE),
    TYPE(TPREL_LO12_I, THREAD, 4, WriteImmediate, ANY_VALUE),
    TYPE(TPREL_LO12_S, THREAD, 4, WriteStore, ANY_VALUE),
    TYPE(TLSDESC_HI20, THREAD, 4, BecomeNop, PAIR_RANGE, .is_paired_high = true),
    TYPE(TLSDESC_LOAD_LO12, PAIRED_LOW, 4, BecomeNop, ANY_VALUE),
    TYPE(TLSDESC_ADD_LO12, PAIRED_LOW, 4, BecomeLui, ANY_VALUE),
    TYPE(TLSDESC_CALL, PAIRED_LOW, 4, BecomeAddi, ANY_VALUE),

    TYPE(32, ABSOLUTE, 4, Set32, SIGNED_OR_UNSIGNED_BITS(32)),
    TYPE(32_PCREL, RELATIVE, 4, Set32, SIGNED_BITS(32)),
    TYPE(PLT32, RELATIVE, 4, Set32, SIGNED_BITS(32)),
    TYPE(TLS_DTPREL32, MODULE, 4, Set32, SIGNED_BITS(32)),
    TYPE(TLS_DTPREL64, MODULE, 8, Set64, ANY_VALUE),
    TYPE(GOT32_PCREL, GOT_SLOT, 4, Set32, SIGNED_BITS(32), .slot = SLOT_ADDRESS),
    TYPE(64, ABSOLUTE, 8, Set64, ANY_VALUE),
    FIRST(SET6, 1, Set6),
    FIRST(SET8, 1, Set8),
    FIRST(SET16, 2, Set16),
    FIRST(SET32, 4, Set32),
    FIRST(SET_ULEB128, 0, NULL),
    FIRST(ADD8, 1, Add8),
    FIRST(ADD16, 2, Add16),
    FIRST(ADD32, 4, Add32),
    FIRST(ADD64, 8, Add64),
    MINUS(SUB6, 1, Subtract6),
    MINUS(SUB8, 1, Subtract8),
    MINUS(SUB16, 2, Subtract16),
    MINUS(SUB32, 4, Subtract32),
    MINUS(SUB64, 8, Subtract64),
    MINUS(SUB_ULEB128, 0, NULL),

    NO_FIELD(RELATIVE, UNSUPPORTED),
    NO_FIELD(COPY, UNSUPPORTED),
    NO_FIELD(JUMP_SLOT, UNSUPPORTED),
    NO_FIELD(IRELATIVE, UNSUPPORTED),
    NO_FIELD(RVC_LUI, UNSUPPORTED),
    NO_FIELD(GPREL_I, UNSUPPORTED),
    NO_FIELD(GPREL_S, UNSUPPORTED),
};

UNTRACED static Instruction Recognise(const RelocContext *context) {
  const Instruction nothing = {FORM_LONG, FORM_LONG};
  if ((context->type != R_RISCV_CALL && context->type != R_RISCV_CALL_PLT) ||
      context->next_type != R_RISCV_RELAX)
    return nothing;
  uint32_t first = ReadLittle32(context->bytes + context->offset);
  uint32_t second = ReadLittle32(context->bytes + context->offset + 4);
  if ((first & OPCODE_MASK) != AUIPC || (second & OPCODE_MASK) != JALR)
    return nothing;
  bool can_compress = (context->object_flags & EF_RISCV_RVC) && !(second & DESTINATION_MASK);
  return (Instruction){FORM_LONG, can_compress ? FORM_SHORT : FORM_MEDIUM};
}

// Only a call can shrink, and only a call's field is as long as the long form.
ATPOS_NAMED static void RiscvFixReloc(const RelocVisit *visit) {
  const FormShape *call = &riscv64_arch.forms[FORM_LONG];
  if (visit->field_size == call->size)
    visit->fix_instruction(visit, visit->position,
                           visit->position + (visit->shape ? visit->shape : call)->size);
}

UNTRACED static void Encode(uint8_t *to, const uint8_t *from, Form form, int64_t displacement) {
  if (form == FORM_SHORT) {
    WriteLittle16(to, C_J | ScatterShortJump((uint64_t)displacement));
  } else {
    uint32_t destination = ReadLittle32(from + 4) & DESTINATION_MASK;
    WriteLittle32(to, JAL | destination | ScatterJump((uint64_t)displacement));
  }
}

// The ABI leaves the register t3 to the linker, for just this.
enum { AUIPC_T3 = 0x00000E17, LD_T3_FROM_T3 = 0x000E3E03, JR_T3 = 0x000E0067, STUB_SIZE = 12 };

static void WriteStub(uint8_t *to, int64_t distance) {
  WriteLittle32(to, AUIPC_T3 | ScatterUpper((uint64_t)distance + LOW_PART_BIAS));
  WriteLittle32(to + 4, LD_T3_FROM_T3 | ScatterImmediate((uint64_t)distance));
  WriteLittle32(to + 8, JR_T3);
}

UNTRACED static void FillWithNops(uint8_t *bytes, size_t size) {
  memset(bytes, 0, size % 2);
  if (size & 2)
    WriteLittle16(bytes + size % 2, C_NOP);
  for (size_t at = size % 4; at < size; at += 4)
    WriteLittle32(bytes + at, NOP);
}

// The start-up code points the register gp into the small data, of which a load then reaches 2 KiB
// to either side.
static const LayoutSymbol layout_symbols[] = {
    {"__global_pointer$", START_OF_SMALL_DATA, .offset = LOW_PART_BIAS},
    {"__DATA_BEGIN__", START_OF_SECTION, .section = ".data"},
    {"__SDATA_BEGIN__", .anchor = START_OF_SMALL_DATA},
    {"__BSS_END__", .anchor = END_OF_ZEROS},
    {0},
};

const Architecture riscv64_arch = {
    .name = "riscv64",
    .emulation = "elf64lriscv",
    .machine = EM_RISCV,
    .is_64_bit = true,
    .image_base = 0x10000,
    .page_size = 0x1000,
    .module_pointer_bias = MODULE_POINTER_BIAS,
    .layout_symbols = layout_symbols,
    .abi = &riscv64_abi,
    .reloc_types = reloc_types,
    .reloc_type_count = LENGTH(reloc_types),
    .stub = {STUB_SIZE, R_RISCV_IRELATIVE, WriteStub},
    .forms = {[FORM_LONG] = {8, 0, PAIR_RANGE},
              [FORM_MEDIUM] = {4, 0, EVEN_BITS(21)},
              [FORM_SHORT] = {2, 0, EVEN_BITS(12)}},
    .recognise = Recognise,
    .fix_reloc = RiscvFixReloc,
    .encode = Encode,
    .fill_with_nops = FillWithNops,
};
