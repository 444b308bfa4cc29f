// A discarded function leaves a record behind that describes nothing. It is cut just as relaxed
// bytes are, and so is a CIE that no record shares any more.
#include "linker/arrange/unwind.h"

#include "linker/arrange/sections.h"
#include "linker/input/unwind_records.h"
#include "linker/support/parallel.h"
#include <stdlib.h>

ATPOS_HELPER void PruneTable(InputSection *section) {
  UnwindRecords records = ReadUnwindTable(section);
  bool *is_needed = NEW_ARRAY(bool, records.count);
  for (uint32_t at = 0; at < records.count; at++) {
    const UnwindRecord *record = &records.items[at];
    if (record->kind == RECORD_END)
      is_needed[at] = true;
    if (record->kind == RECORD_FDE &&
        !(record->function && record->function->fate == SECTION_DISCARDED))
      is_needed[at] = is_needed[record->cie] = true;
  }
  StartCuts(section);
  for (uint32_t at = 0; at < records.count; at++)
    if (!is_needed[at])
      MarkCut(section->cuts, records.items[at].start, records.items[at].end);
  FinishCuts(section);
  free(is_needed);
  free(records.items);
}

UNTRACED static void PruneMember(void *context, uint32_t number) {
  const OutputSection *tables = context;
  InputSection *section = tables->members.items[number];
  if (IsUnwindTable(section) && section->object->has_discarded_sections)
    PruneTable(section);
}

ATPOS_HELPER void AddIndexEntries(Link *link, const InputSection *section) {
  UnwindRecords records = ReadUnwindTable(section);
  FOR_EACH (record, records)
    if (record->function_reloc != NO_ID && !(section->cuts && IsCut(section->cuts, record->start)))
      PUSH(link->unwind_entries, (UnwindEntry){section, record->start, record->function_reloc});
  free(records.items);
}

static void ReserveIndex(Link *link, const OutputSection *tables) {
  FOR_EACH (member, tables->members)
    if (IsUnwindTable(*member))
      AddIndexEntries(link, *member);
  uint64_t size = UNWIND_INDEX_HEADER + (uint64_t)link->unwind_entries.count * UNWIND_INDEX_ENTRY;
  link->unwind_index = AddOwnSection(link, (InputSection){.name = ".eh_frame_hdr",
                                                          .size = size,
                                                          .type = SHT_PROGBITS,
                                                          .flags = SHF_ALLOC,
                                                          .alignment = sizeof(uint32_t)});
}

void PruneUnwindTables(Link *link) {
  OutputSection *tables = FindOutputSection(link, ".eh_frame");
  if (!tables)
    return;
  ParallelFor(tables->members.count, PruneMember, tables);
  if (link->options.eh_frame_hdr)
    ReserveIndex(link, tables);
}
