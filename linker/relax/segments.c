#include "linker/relax/segments.h"

#include "linker/arrange/sections.h"
#include "linker/support/link_limits.h"

Segments NumberSegments(Link *link, uint32_t flags) {
  Segments segments = {0};
  uint64_t bytes = 0;
  flags |= SHF_ALLOC;
  FOR_EACH (output, link->outputs) {
    (*output)->is_indexed = ((*output)->flags & flags) == flags && (*output)->type != SHT_NOBITS;
    if (!(*output)->is_indexed)
      continue;
    FOR_EACH (member, (*output)->members) {
      (*member)->id = segments.count;
      PUSH(segments, *member);
      bytes += GapInFront(&segments, (*member)->id);
      (*member)->origin = (Position)bytes;
      bytes += (*member)->size;
      if (bytes > MOST_CONTENT_BYTES)
        FailTooLarge(*member);
    }
  }
  return segments;
}

UNTRACED Position GapInFront(const Segments *segments, SectionId id) {
  const InputSection *section = segments->items[id];
  if (section == section->output->members.items[0] || section->alignment == 1)
    return 0;
  // Cuts are even, so a section that ends on an even address will still do so.
  const InputSection *previous = segments->items[id - 1];
  bool ends_even = previous->alignment >= 2 && previous->size % 2 == 0;
  return section->alignment - (ends_even ? 2 : 1);
}

ATPOS_HELPER Position SizeOfSegment(const InputSection *section) {
  return LocationNow(section, (uint32_t)section->size).position;
}

Index *IndexSegments(const Segments *segments, uint32_t symbols, uint32_t relocs) {
  Position bytes = 0;
  for (SectionId id = 0; id < segments->count; id++)
    bytes += GapInFront(segments, id) + SizeOfSegment(segments->items[id]);
  Index *index = NewIndex((IndexSize){segments->count, symbols, relocs, bytes});
  for (SectionId id = 0; id < segments->count; id++)
    InsertSection(index, id, SizeOfSegment(segments->items[id]), GapInFront(segments, id));
  return index;
}
