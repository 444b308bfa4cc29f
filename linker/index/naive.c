// The linker of 2008. To find what lies at a position, it walks a sorted list from the nearer end.
//
// That is a quarter of the list on average. Nothing is wrong with it while the lists are short, but
// merging makes one list of the whole program, and each sweep asks about every relocation in it.
//
//   find, insert   O(n)
#include "linker/index/parts/listed_names.h"
#include "linker/index/parts/lists.h"

const BackEnd back_end = {
    .description = "Sorted linked lists, scanned from the nearer end, as in 2008.",
    .schedule = SCHEDULE_SWEEP,
};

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
