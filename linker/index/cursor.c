// The naive back end, with each scan starting where the last one ended.
//
// A sweep asks about positions in order, so the answer is nearly always a step away. This removes
// the two lookups from the profile and nothing else, so Amdahl's law says what it can gain.
//
//   find, insert   O(distance from the last one)
#include "linker/index/parts/listed_names.h"
#include "linker/index/parts/lists.h"

const BackEnd back_end = {
    .description = "The same lists, but each scan starts where the last one ended.",
    .schedule = SCHEDULE_SWEEP,
    .builds_on = "naive",
    .fixed_functions = "FindRelocAtPos FindSymbolAtPos FindSegmentAtPos",
};

ATPOS_HELPER Item *Seek(List *list, Position position) {
  if (position > list->last->position)
    return NULL;
  Item *item = list->cursor ? list->cursor : list->first;
  while (item->position < position)
    item = item->next;
  while (item->previous && item->previous->position >= position)
    item = item->previous;
  list->cursor = item;
  return item;
}
