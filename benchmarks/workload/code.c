// d0 is the checksum, and d1 is 1 while the caller is the start-up code. Each unit has a table of
// its functions, then a zero, then the next unit's table. That chain is what the start-up code
// walks, and what draws every member out of the archive.
#include "benchmarks/workload/code.h"

#include <elf.h>

// Named as operation, source, destination. Those ending in Q take a small number in their low byte.
enum {
  ADD_ABSOLUTE_D0 = 0xD0B9,
  ADD_AT_A0_D0 = 0xD090,
  ADD_BYTE_D2 = 0x0602,
  ADD_LONG_D0 = 0x0680,
  AND_D0_D2 = 0xC480,
  BCS = 0x6500,
  BEQ = 0x6700,
  BLS = 0x6300,
  BNE = 0x6600,
  BRA = 0x6000,
  COMPARE_BYTE_D0 = 0x0C00,
  COMPARE_BYTE_D2 = 0x0C02,
  DECREMENT_D3 = 0x5383,
  JMP_ABSOLUTE = 0x4EF9,
  JSR_ABSOLUTE = 0x4EB9,
  JSR_AT_A0 = 0x4E90,
  LEA_ABSOLUTE_A0 = 0x41F9,
  LEA_ABSOLUTE_A2 = 0x45F9,
  LEA_OFFSET_SP_SP = 0x4FEF,
  MOVE_ABSOLUTE_A0 = 0x2079,
  MOVE_ABSOLUTE_D2 = 0x2439,
  MOVE_BYTE_AT_A0 = 0x10BC,
  MOVE_BYTE_D2_NEXT_A0 = 0x10C2,
  MOVE_D2_A0 = 0x2042,
  MOVE_D2_A2 = 0x2442,
  MOVE_NEXT_A2_D2 = 0x241A,
  MOVE_SP_A0 = 0x204F,
  MOVE_SP_D2 = 0x240F,
  MOVE_D0_Q = 0x7000,
  MOVE_D1_Q = 0x7200,
  MOVE_D2_Q = 0x7400,
  MOVE_D3_Q = 0x7600,
  ADD_D2_D0 = 0xD082,
  PEA_ABSOLUTE = 0x4879,
  POP_A0 = 0x205F,
  ROTATE_D0 = 0xE198, // by the count in bits 9 to 11, where 0 means 8
  RTS = 0x4E75,
  SYSTEM_CALL = 0x4E40,
  TEST_D1 = 0x4A81,
  XOR_LONG_D0 = 0x0A80,
};

enum { SYSTEM_EXIT = 1, SYSTEM_WRITE = 4, STANDARD_OUTPUT = 1, DIGITS = 8, LINE_ROOM = 12 };

// An action is an opcode with an address, and up to two more that bring the value into d0.
static const uint16_t action_opcodes[][3] = {
    [ACTION_CALL] = {JSR_ABSOLUTE},
    [ACTION_ADD] = {ADD_ABSOLUTE_D0},
    [ACTION_MOVE] = {MOVE_ABSOLUTE_D2, ADD_D2_D0},
    [ACTION_LOAD_ADDRESS] = {LEA_ABSOLUTE_A0, ADD_AT_A0_D0},
    [ACTION_PUSH_ADDRESS] = {PEA_ABSOLUTE, POP_A0, ADD_AT_A0_D0},
    [ACTION_THROUGH_POINTER] = {MOVE_ABSOLUTE_A0, ADD_AT_A0_D0},
};

#define PUT_WORDS(assembly, ...)                                                                   \
  PutWords(assembly, (const uint32_t[]){__VA_ARGS__},                                              \
           sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

static void PutWords(Assembly *assembly, const uint32_t *words, size_t count) {
  for (size_t at = 0; at < count; at++)
    PutWord(assembly, words[at]);
}

static uint32_t Rotate(uint32_t count) {
  return ROTATE_D0 | (count % 8) << 9;
}

static Label FunctionLabel(Assembly *assembly, Reference function) {
  return NameLabel(assembly, true, "unit%u_function%u", function.unit, function.number);
}

static Label DatumLabel(Assembly *assembly, Reference datum) {
  return NameLabel(assembly, datum.number < GLOBAL_DATA, "unit%u_datum%u", datum.unit,
                   datum.number);
}

static Label PointerLabel(Assembly *assembly, uint32_t number) {
  return NameLabel(assembly, false, "pointer%u", number);
}

static Label TableLabel(Assembly *assembly, uint32_t unit) {
  return NameLabel(assembly, true, "unit%u_table", unit);
}

static Label NewLocalLabel(Assembly *assembly) {
  return NameLabel(assembly, false, "label%u", assembly->labels->len);
}

static void PutAction(Assembly *assembly, const CodeBlock *block) {
  const uint16_t *opcodes = action_opcodes[block->action];
  PutWord(assembly, opcodes[0]);
  if (block->action == ACTION_CALL)
    PutAddress(assembly, FunctionLabel(assembly, block->operand));
  else if (block->action == ACTION_THROUGH_POINTER)
    PutAddress(assembly, PointerLabel(assembly, block->operand.number));
  else
    PutAddress(assembly, DatumLabel(assembly, block->operand));
  for (size_t at = 1; at < G_N_ELEMENTS(*action_opcodes) && opcodes[at]; at++)
    PutWord(assembly, opcodes[at]);
}

static void PutBlock(Assembly *assembly, const CodeBlock *block) {
  Label end = NewLocalLabel(assembly);
  PUT_WORDS(assembly, COMPARE_BYTE_D0, block->skip_below);
  (block->has_word_branch ? PutWordBranch : PutByteBranch)(assembly, BCS, end);
  PUT_WORDS(assembly, Rotate(block->rotation), XOR_LONG_D0);
  PutLong(assembly, block->mask);
  if (block->addend) {
    PutWord(assembly, ADD_LONG_D0);
    PutLong(assembly, block->addend);
  }
  if (block->action != ACTION_NONE)
    PutAction(assembly, block);
  PutLabel(assembly, end);
}

static void PutFunction(Assembly *assembly, const FunctionBlueprint *function, Label label) {
  Label body = NewLocalLabel(assembly);
  PutLabel(assembly, label);
  PutWord(assembly, ADD_LONG_D0);
  PutLong(assembly, function->constant);
  PutWord(assembly, TEST_D1);
  PutByteBranch(assembly, BNE, body);
  PutWord(assembly, RTS);
  PutLabel(assembly, body);
  PutWord(assembly, MOVE_D1_Q | 0);
  for (uint32_t at = 0; at < function->block_count; at++)
    PutBlock(assembly, &function->blocks[at]);
  PutWord(assembly, function->ends_in_jump ? JMP_ABSOLUTE : RTS);
  if (function->ends_in_jump)
    PutAddress(assembly, FunctionLabel(assembly, function->jump_target));
  EndLabel(assembly, label, STT_FUNC);
}

static Part PartOfDatum(uint32_t number) {
  if (number < FIRST_LITERAL)
    return number < FIRST_CONSTANT ? PART_DATA : PART_CONSTANTS;
  return number < FIRST_MESSAGE ? PART_TEXT : PART_MESSAGES;
}

static void PutData(Assembly *assembly, const Unit *unit, uint32_t unit_number) {
  for (uint32_t number = 0; number < (unit->has_messages ? DATA_PER_UNIT : FIRST_MESSAGE);
       number++) {
    Label label = DatumLabel(assembly, (Reference){unit_number, number});
    assembly->part = PartOfDatum(number);
    PutLabel(assembly, label);
    PutLong(assembly, unit->data[number]);
    EndLabel(assembly, label, STT_OBJECT);
  }
}

static void PutTables(Assembly *assembly, const Blueprint *blueprint, uint32_t unit) {
  assembly->part = PART_DATA;
  for (uint32_t number = 0; number < POINTERS_PER_UNIT; number++) {
    PutLabel(assembly, PointerLabel(assembly, number));
    PutAddress(assembly, DatumLabel(assembly, (Reference){unit, number}));
  }
  Label table = TableLabel(assembly, unit);
  PutLabel(assembly, table);
  for (uint32_t number = 0; number < FUNCTIONS_PER_UNIT; number++)
    PutAddress(assembly, FunctionLabel(assembly, (Reference){unit, number}));
  PutLong(assembly, 0);
  if (unit + 1 < blueprint->unit_count)
    PutAddress(assembly, TableLabel(assembly, unit + 1));
  else
    PutLong(assembly, 0);
  EndLabel(assembly, table, STT_OBJECT);
}

static void PutCallsOfEverything(Assembly *assembly) {
  Label round = NameLabel(assembly, false, "next_round");
  Label next = NameLabel(assembly, false, "next_function");
  Label table_end = NameLabel(assembly, false, "next_table");
  PUT_WORDS(assembly, MOVE_D0_Q | 0, MOVE_D3_Q | ROUNDS);
  PutLabel(assembly, round);
  PutWord(assembly, LEA_ABSOLUTE_A2);
  PutAddress(assembly, TableLabel(assembly, 0));
  PutLabel(assembly, next);
  PutWord(assembly, MOVE_NEXT_A2_D2);
  PutByteBranch(assembly, BEQ, table_end);
  PUT_WORDS(assembly, MOVE_D2_A0, MOVE_D1_Q | 1, JSR_AT_A0);
  PutByteBranch(assembly, BRA, next);
  PutLabel(assembly, table_end);
  PUT_WORDS(assembly, MOVE_NEXT_A2_D2, MOVE_D2_A2);
  PutByteBranch(assembly, BNE, next);
  PutWord(assembly, DECREMENT_D3);
  PutByteBranch(assembly, BNE, round);
}

static void PutPrintAndExit(Assembly *assembly) {
  Label digit = NameLabel(assembly, false, "next_digit");
  Label store = NameLabel(assembly, false, "store_digit");
  PUT_WORDS(assembly, LEA_OFFSET_SP_SP, (uint16_t)-LINE_ROOM, MOVE_SP_A0, MOVE_D3_Q | DIGITS);
  PutLabel(assembly, digit);
  PUT_WORDS(assembly, Rotate(4), MOVE_D2_Q | 0xF, AND_D0_D2, ADD_BYTE_D2, '0', COMPARE_BYTE_D2,
            '9');
  PutByteBranch(assembly, BLS, store);
  PUT_WORDS(assembly, ADD_BYTE_D2, 'a' - '9' - 1);
  PutLabel(assembly, store);
  PUT_WORDS(assembly, MOVE_BYTE_D2_NEXT_A0, DECREMENT_D3);
  PutByteBranch(assembly, BNE, digit);
  PUT_WORDS(assembly, MOVE_BYTE_AT_A0, '\n');
  PUT_WORDS(assembly, MOVE_D0_Q | SYSTEM_WRITE, MOVE_D1_Q | STANDARD_OUTPUT, MOVE_SP_D2,
            MOVE_D3_Q | (DIGITS + 1), SYSTEM_CALL);
  PUT_WORDS(assembly, MOVE_D0_Q | SYSTEM_EXIT, MOVE_D1_Q | 0, SYSTEM_CALL);
}

static void PutStartUp(Assembly *assembly) {
  Label start = NameLabel(assembly, true, "_start");
  assembly->part = PART_STARTUP;
  PutLabel(assembly, start);
  PutCallsOfEverything(assembly);
  PutPrintAndExit(assembly);
  EndLabel(assembly, start, STT_FUNC);
}

Assembly *AssembleUnit(const Blueprint *blueprint, uint32_t unit) {
  Assembly *assembly = NewAssembly();
  assembly->part = PART_TEXT;
  for (uint32_t number = 0; number < FUNCTIONS_PER_UNIT; number++)
    PutFunction(assembly, &blueprint->units[unit].functions[number],
                FunctionLabel(assembly, (Reference){unit, number}));
  PutData(assembly, &blueprint->units[unit], unit);
  PutTables(assembly, blueprint, unit);
  if (unit == 0)
    PutStartUp(assembly);
  return assembly;
}
