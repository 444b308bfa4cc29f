// naive: the data structures of the linker of 2008, which took 454 seconds.
//
// The job, from <atpos/index.h>: a section of a program is a run of bytes with items on it, such as
// symbols. The linker asks which item comes first in a window of positions. It also cuts bytes out,
// and joins sections, and both of those move items.
//
// Here each item is a node that holds its position, in a sorted, doubly linked list. A cut brings
// the nodes up to date. These are seven symbols, with a star on each number that is written:
//
//   before              A 4 <-> B 10 <-> C  20 <-> D  26 <-> E  30 <-> F  38 <-> G  44
//   [12, 16) is cut     A 4 <-> B 10 <-> C *16 <-> D *22 <-> E *26 <-> F *34 <-> G *40
//
// parts/lists.h has the lists, with nodes as large as the original's, and parts/listed_names.h has
// the names. This file adds Seek, through which every search and every insertion finds its place.
#include "linker/index/parts/listed_names.h"
#include "linker/index/parts/lists.h"

const BackEnd back_end = {
    .description = "Sorted linked lists, scanned from the nearer end, as in 2008.",
    .schedule = SCHEDULE_SWEEP,
};

// The first item at or after `position`, or NULL. It starts at the end that seems nearer, and only
// one of the two loops has anything to do.
ATPOS_HELPER Item *Seek(List *list, Position position) {
  if (position > list->last->position)
    return NULL;
  Item *item = position < list->last->position / 2 ? list->first : list->last;
  while (item->position < position)
    item = item->next;
  while (item->previous && item->previous->position >= position)
    item = item->previous;
  return item;
}
