// btree's tree against a plain array, at the sizes where it gains a level and at large positions.
#include "linker/index/parts/wide_tree.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SEED = 2008, CUTS = 20 };

void *AllocateZeroed(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  if (!memory)
    abort();
  return memory;
}

static Position RandomUpTo(Position most) {
  return 1 + (Position)random() % most;
}

// Every item is where the array says, in the order of position, and is found from there.
static void AssertAgreement(WideTree *tree, const Position *positions, uint32_t count) {
  for (Rank rank = 1; rank <= count; rank++) {
    Position position = positions[tree->ids[rank]];
    assert_int_equal(tree->ranks[tree->ids[rank]], rank);
    assert_int_equal(PositionOfRank(tree, rank), position);
    Position previous = PositionOfRank(tree, rank - 1);
    assert_true(previous <= position);
    if (previous < position) {
      assert_int_equal(FirstRankFrom(tree, previous + 1), rank);
      assert_int_equal(FirstRankFrom(tree, position), rank);
    }
  }
  assert_int_equal(FirstRankFrom(tree, PositionOfRank(tree, count) + 1), count + 1);
}

static void TryCuts(uint32_t count, Position end) {
  Position *positions = NEW_ARRAY(Position, count);
  for (uint32_t id = 0; id < count; id++)
    positions[id] = RandomUpTo(end);
  WideTree tree = BuildWideTree(positions, count);
  AssertAgreement(&tree, positions, count);
  for (int cut = 0; cut < CUTS; cut++) {
    Position length = RandomUpTo(end / CUTS);
    Position from = RandomUpTo(end - length);
    CutWideTree(&tree, from, length);
    end -= length;
    for (uint32_t id = 0; id < count; id++)
      positions[id] = PositionAfterCut(positions[id], from, from + length);
    AssertAgreement(&tree, positions, count);
  }
  free(positions);
}

static void CutsMoveItemsWhetherTheLastNodeIsFullOrNot(void **state) {
  (void)state;
  for (uint32_t full = WIDTH; full <= 1U << 16; full *= WIDTH)
    for (uint32_t count = full - 3; count <= full; count++)
      TryCuts(count, 100 * full);
}

static void PositionsMayHaveAllTheirBits(void **state) {
  (void)state;
  TryCuts(1000, END_POSITION);
}

static void ATreeMayBeEmpty(void **state) {
  (void)state;
  TryCuts(0, 1000);
}

static void ItemsAtOnePositionAreRankedById(void **state) {
  (void)state;
  const Position positions[] = {1 << 30, 5, 1 << 30, 5, 1 << 15};
  const uint32_t ids[] = {1, 3, 4, 0, 2};
  assert_memory_equal(BuildWideTree(positions, 5).ids + 1, ids, sizeof ids);
}

int main(void) {
  srandom(SEED);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(CutsMoveItemsWhetherTheLastNodeIsFullOrNot),
      cmocka_unit_test(PositionsMayHaveAllTheirBits),
      cmocka_unit_test(ATreeMayBeEmpty),
      cmocka_unit_test(ItemsAtOnePositionAreRankedById),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
