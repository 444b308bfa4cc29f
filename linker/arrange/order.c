// Memory is protected page by page, so sections that need the same permissions should lie together:
// code and constants first, and then what the program may write. A section's rank (see link.h) says
// where in that sequence it belongs. Within a rank, and within an output section, things stay in
// the order of the command line, unless they ask for another.
#include "linker/arrange/order.h"

#include "linker/arrange/sections.h"
#include "linker/support/link_limits.h"
#include <stdlib.h>

ATPOS_HELPER Rank RankOf(const OutputSection *output) {
  bool is_empty = output->type == SHT_NOBITS;
  if (!(output->flags & SHF_ALLOC))
    return RANK_NOT_LOADED;
  if (output->flags & SHF_TLS)
    return is_empty ? RANK_THREAD_ZEROS : RANK_THREAD_DATA;
  if (is_empty)
    return strcmp(output->name, ".sbss") == 0 ? RANK_SMALL_ZEROS : RANK_ZEROS;
  if (output->flags & SHF_WRITE)
    return strcmp(output->name, ".sdata") == 0 ? RANK_SMALL_DATA : RANK_DATA;
  if (output->flags & SHF_EXECINSTR)
    return strcmp(output->name, ".text") == 0 ? RANK_TEXT : RANK_OTHER_CODE;
  return output->type == SHT_NOTE ? RANK_NOTE : RANK_READ_ONLY;
}

// qsort need not be stable, so `bytes_in_front` and `number` carry the order of appearance.
ATPOS_HELPER int CompareMembers(const void *left, const void *right) {
  const InputSection *first = *(InputSection *const *)left;
  const InputSection *second = *(InputSection *const *)right;
  if (first->priority != second->priority)
    return first->priority < second->priority ? -1 : 1;
  return first->bytes_in_front < second->bytes_in_front ? -1 : 1;
}

ATPOS_HELPER int CompareOutputs(const void *left, const void *right) {
  const OutputSection *first = *(OutputSection *const *)left;
  const OutputSection *second = *(OutputSection *const *)right;
  if (first->rank != second->rank)
    return first->rank < second->rank ? -1 : 1;
  return first->number < second->number ? -1 : 1;
}

ATPOS_HELPER void OrderMembers(OutputSection *output) {
  bool is_sorted = true;
  for (uint32_t at = 0; at < output->members.count; at++) {
    output->members.items[at]->bytes_in_front = at;
    is_sorted &= output->members.items[at]->priority == ORDINARY_PRIORITY;
  }
  if (!is_sorted)
    qsort(output->members.items, output->members.count, sizeof(InputSection *), CompareMembers);

  uint64_t bytes = 0;
  FOR_EACH (member, output->members) {
    (*member)->bytes_in_front = (uint32_t)bytes;
    bytes += (*member)->size;
    if (bytes > MOST_CONTENT_BYTES && output->type != SHT_NOBITS)
      FailTooLarge(*member);
  }
}

void OrderSections(Link *link) {
  FOR_EACH (output, link->outputs) {
    (*output)->rank = RankOf(*output);
    OrderMembers(*output);
  }
  qsort(link->outputs.items, link->outputs.count, sizeof(OutputSection *), CompareOutputs);
  for (uint32_t at = 0; at < link->outputs.count; at++)
    link->outputs.items[at]->number = at + 1;
}
