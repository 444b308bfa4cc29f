// Lab 4. The back end of 2008, most of which is in the two headers.
#include "linker/index/parts/listed_names.h"
#include "linker/index/parts/lists.h"

const BackEnd back_end = {
    .description = "My lists, for lab 4.",
    .schedule = SCHEDULE_SWEEP,
};

// The first item whose position is `position` or greater, or NULL. The list is not empty.
ATPOS_HELPER Item *Seek(List *list, Position position) {
  if (position > list->last->position)
    return NULL;
  bool is_in_first_half = position < list->last->position / 2;
  Item *item = is_in_first_half ? list->first : list->last;
  while (item->position < position)
    item = item->next;
  while (item->previous && item->previous->position >= position)
    item = item->previous;
  return item;
}
