// Lab 10. The lists of 2008 once more, as a place to start. Your own best back end is a better one.
#include "linker/index/parts/hashed_names.h"
#include "linker/index/parts/lists.h"

const BackEnd back_end = {
    .description = "My fastest back end, for lab 10.",
    .schedule = SCHEDULE_SWEEP,
    .uses_threads = false,
};

ATPOS_HELPER Item *Seek(List *list, Position position) {
  Item *found = NULL;
  for (Item *item = list->last; item && item->position >= position; item = item->previous)
    found = item;
  return found;
}
