// The generated program before it is machine code: what each function does.
//
// The program keeps a checksum in a register. Its start-up code calls every function, a few times
// over. A function mixes a constant into the checksum and, if start-up code was its caller, runs
// its blocks. A block is skipped or not depending on the checksum; it mixes in more constants and
// then calls a function or loads a value. So a wrong call, branch or load changes what is printed.
#ifndef BENCHMARKS_WORKLOAD_BLUEPRINT_H
#define BENCHMARKS_WORKLOAD_BLUEPRINT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { ROUNDS = 3, FUNCTIONS_PER_UNIT = 9, MOST_BLOCKS = 12 };

// A unit's data, 32 bits each and numbered in this order. The first two are global.
enum {
  GLOBAL_DATA = 2,
  FIRST_CONSTANT = 7,   // before it: variables, in .data
  FIRST_LITERAL = 13,   // before it: constants, in .rodata
  FIRST_MESSAGE = 15,   // before it: literals, behind the code in .text
  DATA_PER_UNIT = 18,   // before it: messages, in a section that not every unit has
  POINTERS_PER_UNIT = 7 // in .data; each points at the variable of its number
};

typedef enum {
  ACTION_NONE,
  ACTION_CALL,
  ACTION_ADD,             // add.l datum,d0
  ACTION_MOVE,            // move.l datum,d2
  ACTION_LOAD_ADDRESS,    // lea datum,a0
  ACTION_PUSH_ADDRESS,    // pea datum
  ACTION_THROUGH_POINTER, // movea.l pointer,a0
} Action;

// A function or a datum.
typedef struct {
  uint32_t unit;
  uint32_t number;
} Reference;

typedef struct {
  uint8_t skip_below; // the block is skipped if the checksum's low byte is less
  bool has_word_branch;
  uint8_t rotation;
  uint32_t mask;   // flips these bits
  uint32_t addend; // 0 for no addition
  Action action;
  Reference operand;
} CodeBlock;

typedef struct {
  uint32_t constant;
  uint32_t block_count;
  CodeBlock blocks[MOST_BLOCKS];
  bool ends_in_jump;
  Reference jump_target;
} FunctionBlueprint;

// One object file.
typedef struct {
  FunctionBlueprint functions[FUNCTIONS_PER_UNIT];
  uint32_t data[DATA_PER_UNIT];
  bool has_messages;
} Unit;

typedef struct {
  Unit *units;
  uint32_t unit_count;
} Blueprint;

// The caller frees `units`.
Blueprint MakeBlueprint(double scale, uint64_t seed);

// What the program prints, worked out from the blueprint alone.
uint32_t PredictChecksum(const Blueprint *blueprint);

#endif
