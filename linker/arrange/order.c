// Memory is protected page by page, so sections that need the same permissions should lie together:
// code and constants first, and then what the program may write. A section's rank (see link.h) says
// where in that sequence it belongs. Within a rank, and within an output section, things stay in
// the order of the command line, unless they ask for another.
#include "linker/arrange/order.h"

#include "linker/arrange/sections.h"
#include "linker/support/link_limits.h"
#include <stdlib.h>

// Tables of addresses, which an attacker would like to overwrite and the program has no need to.
ATPOS_HELPER bool IsFixedData(const OutputSection *output) {
  return output->type == SHT_PREINIT_ARRAY || output->type == SHT_INIT_ARRAY ||
         output->type == SHT_FINI_ARRAY || strcmp(output->name, ".got") == 0 ||
         strcmp(output->name, ".data.rel.ro") == 0;
}

ATPOS_HELPER Rank RankOf(const OutputSection *output) {
  bool is_empty = output->type == SHT_NOBITS;
  if (!(output->flags & SHF_ALLOC))
    return RANK_NOT_LOADED;
  if (output->flags & SHF_TLS)
    return is_empty ? RANK_THREAD_ZEROS : RANK_THREAD_DATA;
  if (is_empty)
    return strcmp(output->name, ".sbss") == 0 ? RANK_SMALL_ZEROS : RANK_ZEROS;
  if ((output->flags & SHF_WRITE) && IsFixedData(output))
    return RANK_FIXED_DATA;
  if (output->flags & SHF_WRITE)
    return strcmp(output->name, ".sdata") == 0 ? RANK_SMALL_DATA : RANK_DATA;
  if (output->flags & SHF_EXECINSTR)
    return strcmp(output->name, ".text") == 0 ? RANK_TEXT : RANK_OTHER_CODE;
  return output->type == SHT_NOTE ? RANK_NOTE : RANK_READ_ONLY;
}

// A member and what it is sorted by, the most important first.
typedef struct {
  uint32_t priority;
  uint64_t described_place; // see PlaceDescribedBy
  uint32_t appearance;
  InputSection *section;
} SortKey;

ATPOS_HELPER int CompareKeys(const void *left, const void *right) {
  const SortKey *first = left;
  const SortKey *second = right;
  return Compare(first->priority, second->priority)
             ?: Compare(first->described_place, second->described_place)
             ?: Compare(first->appearance, second->appearance);
}

// Sections that describe others stand in the order of those, so that a table of functions ends up
// sorted by address. Sections that describe nothing stand in front of them.
ATPOS_HELPER uint64_t PlaceDescribedBy(const InputSection *section) {
  const InputSection *described = DescribedBy(section);
  if (!described || !described->output)
    return 0;
  return (uint64_t)described->output->number << 32 | described->bytes_in_front;
}

ATPOS_HELPER int CompareOutputs(const void *left, const void *right) {
  const OutputSection *first = *(OutputSection *const *)left;
  const OutputSection *second = *(OutputSection *const *)right;
  return Compare(first->rank, second->rank) ?: Compare(first->number, second->number);
}

static void SortMembers(OutputSection *output) {
  uint32_t count = output->members.count;
  SortKey *keys = NEW_ARRAY(SortKey, count);
  for (uint32_t at = 0; at < count; at++) {
    InputSection *member = output->members.items[at];
    keys[at] = (SortKey){member->priority, PlaceDescribedBy(member), at, member};
  }
  qsort(keys, count, sizeof *keys, CompareKeys);
  for (uint32_t at = 0; at < count; at++)
    output->members.items[at] = keys[at].section;
  free(keys);
}

ATPOS_HELPER void OrderMembers(OutputSection *output) {
  bool needs_sorting = false;
  FOR_EACH (member, output->members) {
    needs_sorting |= (*member)->priority != ORDINARY_PRIORITY || DescribedBy(*member);
    if (DescribedBy(*member))
      output->linked_to = DescribedBy(*member)->output;
  }
  if (needs_sorting)
    SortMembers(output);

  uint64_t bytes = 0;
  FOR_EACH (member, output->members) {
    (*member)->bytes_in_front = (uint32_t)bytes;
    bytes += (*member)->size;
    if (bytes > MOST_CONTENT_BYTES && output->type != SHT_NOBITS)
      FailTooLarge(*member);
  }
}

void OrderSections(Link *link) {
  FOR_EACH (output, link->outputs)
    (*output)->rank = RankOf(*output);
  qsort(link->outputs.items, link->outputs.count, sizeof(OutputSection *), CompareOutputs);
  for (uint32_t at = 0; at < link->outputs.count; at++)
    link->outputs.items[at]->number = at + 1;

  FOR_EACH (output, link->outputs)
    OrderMembers(*output);
  // What a section describes may come later than it, and has its place only now.
  FOR_EACH (output, link->outputs)
    if ((*output)->linked_to) {
      (*output)->flags |= SHF_LINK_ORDER;
      OrderMembers(*output);
    }
}
