// The numbers here give the program the shape of the 2008 link: 385 objects with 40,590 symbols and
// 57,837 relocations, half of them byte branches, in about 700 KB of code. The profile's other
// counts follow from where the calls go:
//
//   - a reference to another object is a name to look up (ResolveLocation);
//   - a call that lands within 32 KiB is a cut (CutRange);
//   - a cut for a call into an earlier object comes after merging, when every relocation in the
//     program has to be adjusted for it (AdjustLocationForRangeCut).
#include "benchmarks/workload/blueprint.h"

#include <math.h>

enum {
  UNITS_IN_2008 = 385,
  FEWEST_BLOCKS = 3,
  NEIGHBOURHOOD = 12, // units to either side
  MOST_SKIP_BELOW = 64,
  MOST_ROTATION = 8,
};

// In thousandths.
enum {
  UNITS_WITH_MESSAGES = 730,
  FUNCTIONS_ENDING_IN_A_JUMP = 100,
  BLOCKS_WITH_A_WORD_BRANCH = 10,
  BLOCKS_WITH_AN_ADDITION = 600,
  BLOCKS_WITH_AN_ACTION = 865,
  ACTIONS_THAT_CALL = 435,
  CALLS_IN_THE_UNIT = 100,
  CALLS_TO_A_NEIGHBOUR = 215, // of the rest
  LOADS_OF_ANOTHER_UNIT = 230,
  LOADS_OF_A_LITERAL = 45, // of the rest
};

// SplitMix64. The C library's generators differ between systems.
typedef struct {
  uint64_t state;
} Random;

static uint32_t NextRandom(Random *random) {
  uint64_t value = random->state += UINT64_C(0x9E3779B97F4A7C15);
  value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
  value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
  return (uint32_t)((value ^ value >> 31) >> 32);
}

// From `first` up to, but not including, `end`.
static uint32_t Between(Random *random, uint32_t first, uint32_t end) {
  return first + (uint32_t)((uint64_t)NextRandom(random) * (end - first) >> 32);
}

static bool Happens(Random *random, uint32_t thousandths) {
  return Between(random, 0, 1000) < thousandths;
}

static Reference ChooseCallee(Random *random, const Blueprint *blueprint, uint32_t unit) {
  Reference callee = {unit, Between(random, 0, FUNCTIONS_PER_UNIT)};
  if (Happens(random, CALLS_IN_THE_UNIT))
    return callee;
  if (Happens(random, CALLS_TO_A_NEIGHBOUR))
    callee.unit = Between(random, unit - MIN(unit, NEIGHBOURHOOD),
                          MIN(unit + NEIGHBOURHOOD + 1, blueprint->unit_count));
  else
    callee.unit = Between(random, 0, blueprint->unit_count);
  return callee;
}

static void ChooseLoad(Random *random, const Blueprint *blueprint, uint32_t unit,
                       CodeBlock *block) {
  block->action = (Action)Between(random, ACTION_ADD, ACTION_THROUGH_POINTER + 1);
  block->operand.unit = unit;
  if (block->action == ACTION_THROUGH_POINTER) {
    block->operand.number = Between(random, 0, POINTERS_PER_UNIT);
  } else if (Happens(random, LOADS_OF_ANOTHER_UNIT)) {
    block->operand.unit = Between(random, 0, blueprint->unit_count);
    block->operand.number = Between(random, 0, GLOBAL_DATA);
  } else if (Happens(random, LOADS_OF_A_LITERAL)) {
    block->operand.number = Between(random, FIRST_LITERAL, FIRST_MESSAGE);
  } else if (blueprint->units[unit].has_messages && Happens(random, 1000 / 4)) {
    block->operand.number = Between(random, FIRST_MESSAGE, DATA_PER_UNIT);
  } else {
    block->operand.number = Between(random, 0, FIRST_LITERAL);
  }
}

// One draw a statement: C leaves the order within an initialiser open.
static void DraftBlock(Random *random, const Blueprint *blueprint, uint32_t unit,
                       CodeBlock *block) {
  block->skip_below = (uint8_t)Between(random, 1, MOST_SKIP_BELOW + 1);
  block->has_word_branch = Happens(random, BLOCKS_WITH_A_WORD_BRANCH);
  block->rotation = (uint8_t)Between(random, 1, MOST_ROTATION + 1);
  block->mask = NextRandom(random);
  block->addend = Happens(random, BLOCKS_WITH_AN_ADDITION) ? NextRandom(random) : 0;
  if (!Happens(random, BLOCKS_WITH_AN_ACTION))
    return;
  if (Happens(random, ACTIONS_THAT_CALL)) {
    block->action = ACTION_CALL;
    block->operand = ChooseCallee(random, blueprint, unit);
  } else {
    ChooseLoad(random, blueprint, unit, block);
  }
}

static void DraftUnit(Random *random, const Blueprint *blueprint, uint32_t number) {
  Unit *unit = &blueprint->units[number];
  unit->has_messages = Happens(random, UNITS_WITH_MESSAGES);
  for (size_t at = 0; at < DATA_PER_UNIT; at++)
    unit->data[at] = NextRandom(random);
  for (size_t at = 0; at < FUNCTIONS_PER_UNIT; at++) {
    FunctionBlueprint *function = &unit->functions[at];
    function->constant = NextRandom(random);
    function->block_count = Between(random, FEWEST_BLOCKS, MOST_BLOCKS + 1);
    for (uint32_t block = 0; block < function->block_count; block++)
      DraftBlock(random, blueprint, number, &function->blocks[block]);
    function->ends_in_jump = Happens(random, FUNCTIONS_ENDING_IN_A_JUMP);
    function->jump_target = ChooseCallee(random, blueprint, number);
  }
}

Blueprint MakeBlueprint(double scale, uint64_t seed) {
  uint32_t count = (uint32_t)lround(scale * UNITS_IN_2008);
  Blueprint blueprint = {g_new0(Unit, count), count};
  Random random = {seed};
  for (uint32_t number = 0; number < count; number++)
    DraftUnit(&random, &blueprint, number);
  return blueprint;
}

static uint32_t ConstantOf(const Blueprint *blueprint, Reference function) {
  return blueprint->units[function.unit].functions[function.number].constant;
}

static uint32_t RunBlock(const Blueprint *blueprint, const CodeBlock *block, uint32_t checksum) {
  if ((uint8_t)checksum < block->skip_below)
    return checksum;
  checksum = checksum << block->rotation | checksum >> (32 - block->rotation);
  checksum = (checksum ^ block->mask) + block->addend;
  if (block->action == ACTION_NONE)
    return checksum;
  if (block->action == ACTION_CALL)
    return checksum + ConstantOf(blueprint, block->operand);
  return checksum + blueprint->units[block->operand.unit].data[block->operand.number];
}

uint32_t PredictChecksum(const Blueprint *blueprint) {
  uint32_t checksum = 0;
  for (int round = 0; round < ROUNDS; round++)
    for (const Unit *unit = blueprint->units; unit < blueprint->units + blueprint->unit_count;
         unit++)
      for (size_t at = 0; at < FUNCTIONS_PER_UNIT; at++) {
        const FunctionBlueprint *function = &unit->functions[at];
        checksum += function->constant;
        for (uint32_t block = 0; block < function->block_count; block++)
          checksum = RunBlock(blueprint, &function->blocks[block], checksum);
        if (function->ends_in_jump)
          checksum += ConstantOf(blueprint, function->jump_target);
      }
  return checksum;
}
