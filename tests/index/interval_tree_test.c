// The interval tree against a plain array, with intervals that overlap, as the linker's never do.
#include "linker/index/parts/interval_tree.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { SEED = 2008, TRIALS = 300, MOST_INTERVALS = 40, SPAN = 300, CUTS = 12 };

typedef struct {
  Position start, end;
} Interval;

static Position RandomBelow(Position limit) {
  return (Position)random() % limit;
}

static void AssertAgreement(const TreeNode *tree, const TreeNode *nodes, const Interval *model,
                            size_t count) {
  for (size_t id = 0; id < count; id++) {
    assert_int_equal(StartOf(&nodes[id]), model[id].start);
    assert_int_equal(nodes[id].length, model[id].end - model[id].start);
  }
  for (Position from = 0; from < 2 * SPAN; from++) {
    Position first = END_POSITION;
    for (size_t id = 0; id < count; id++)
      if (model[id].end > from && model[id].start < first)
        first = model[id].start;
    Found found = FirstEndingAfter(tree, from);
    assert_int_equal(found.node ? (Position)found.start : END_POSITION, first);
    assert_true(!found.node || model[found.node - nodes].end > from);
  }
}

static void CutsShortenEveryIntervalThatTheyTouch(void **state) {
  (void)state;
  srandom(SEED);
  for (int trial = 0; trial < TRIALS; trial++) {
    TreeNode nodes[MOST_INTERVALS];
    Interval model[MOST_INTERVALS];
    TreeNode *tree = NULL;
    size_t count = 1 + RandomBelow(MOST_INTERVALS);
    for (size_t id = 0; id < count; id++) {
      Position start = RandomBelow(SPAN);
      model[id] = (Interval){start, start + 1 + RandomBelow(id % 3 == 0 ? SPAN : 4)};
      tree = InsertInterval(tree, &nodes[id], start, model[id].end - start);
    }
    for (int cut = 0; cut < CUTS; cut++) {
      Position from = RandomBelow(SPAN);
      Position to = from + 1 + RandomBelow(SPAN / CUTS);
      tree = CutTree(tree, from, to);
      for (size_t id = 0; id < count; id++) {
        Position start = PositionAfterCut(model[id].start, from, to);
        Position end = PositionAfterCut(model[id].end, from, to);
        model[id] = (Interval){start, end > start ? end : start + 1};
      }
      AssertAgreement(tree, nodes, model, count);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(CutsShortenEveryIntervalThatTheyTouch)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
