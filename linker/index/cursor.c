// cursor: naive's lists, with each search starting where the last one ended.
//
// The job, from <atpos/index.h>: a section of a program is a run of bytes with items on it, such as
// symbols. The linker asks which item comes first in a window of positions. It also cuts bytes out,
// and joins sections, and both of those move items.
//
// naive keeps the items in sorted lists, and walks in from the nearer end: a quarter of the list,
// on average. That is harmless while lists are short. But joins make one list of the whole program,
// and the linker then *sweeps* it: it goes through all n relocations, and asks about each.
// n walks of n/4 steps are quadratic.
//
// A sweep goes in order, though, so each answer lies next to the last. One pointer a list, the
// cursor, remembers where that was. It points at a node and not at a position, so it is still good
// after a cut (a star marks each number that is written):
//
//                                        cursor
//                                          v
//   before              A 4 <-> B 10 <-> C  20 <-> D  26 <-> E  30 <-> F  38 <-> G  44
//   [12, 16) is cut     A 4 <-> B 10 <-> C *16 <-> D *22 <-> E *26 <-> F *34 <-> G *40
//                                          ^
//
// The stars are what this idea leaves alone. A cut still writes every later node, and looks at
// every relocation of the program in case its target moves. So does a join. The link stays
// quadratic, and hash.c and tree.c are two ways out.
//
//   find, insert   O(items between this position and the last one)
//   position       O(1)
//   cut, join      O(n)
//   name           O(n)
#include "linker/index/parts/listed_names.h"
#include "linker/index/parts/lists.h"

const BackEnd back_end = {
    .description = "The same lists, but each scan starts where the last one ended.",
    .schedule = SCHEDULE_SWEEP,
    .builds_on = "naive",
    .fixed_functions = "FindRelocAtPos FindSymbolAtPos FindSegmentAtPos",
};

// The first item at or after `position`, or NULL. parts/lists.h is built around this function.
ATPOS_HELPER Item *Seek(List *list, Position position) {
  if (position > list->last->position)
    return NULL;
  Item *cursor = list->spare;
  Item *item = cursor ? cursor : list->first;
  while (item->position < position)
    item = item->next;
  while (item->previous && item->previous->position >= position)
    item = item->previous;
  list->spare = item;
  return item;
}
