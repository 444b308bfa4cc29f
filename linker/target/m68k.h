// The m68k opcodes that relaxation reads and writes. m68k.c explains them.
#ifndef LINKER_TARGET_M68K_H
#define LINKER_TARGET_M68K_H

#define M68K_CUTTABLE_MARK "__ld_all_relocs"

#define M68K_OPCODE_SIZE 2U
#define M68K_NOP 0x4E71U

// These take their operand's addressing mode in the low six bits.
#define M68K_JSR 0x4E80U
#define M68K_JMP 0x4EC0U
#define M68K_PEA 0x4840U
#define M68K_LEA 0x41C0U
#define M68K_SOURCE_MASK 0x003FU
#define M68K_ABSOLUTE 0x0039U
#define M68K_PC_RELATIVE 0x003AU

// A move is 00, its size, the destination's register and mode, and the source.
#define M68K_MOVE_SIZE_SHIFT 12
#define M68K_DESTINATION_REGISTER_MASK 0x0E00U
#define M68K_DESTINATION_MODE_SHIFT 6
#define M68K_MODE_PREDECREMENT 4U

// A branch is 0110, its condition, and a byte of displacement.
#define M68K_BRANCH_MASK 0xF000U
#define M68K_BRA 0x6000U
#define M68K_BSR 0x6100U
#define M68K_WORD_FOLLOWS 0x00U
#define M68K_LONG_FOLLOWS 0xFFU

#endif
