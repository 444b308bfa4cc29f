// Given a return address, an unwinder needs the record of the function around it. With .eh_frame
// alone it has to read and sort all records first. .eh_frame_hdr is that work done in advance:
//
//     | version | three encodings | where .eh_frame is | count | function, record | ... |
//
// The pairs are sorted by function, for a binary search, and count from the start of the index.
#include "linker/output/unwind.h"

#include "linker/arrange/sections.h"
#include "linker/input/referent.h"
#include "linker/input/unwind_records.h"
#include "linker/target/emit.h"
#include <stdlib.h>

enum { INDEX_VERSION = 1 };

// An encoding is a width, and what the number counts from.
enum { UNSIGNED_32 = 0x03, SIGNED_32 = 0x0B, FROM_ITSELF = 0x10, FROM_INDEX = 0x30 };

typedef struct {
  uint64_t function;
  uint64_t end_of_section; // the function's
  uint64_t record;
} Row;

// An empty function shares its address with the next, and a search finds the last of such rows.
ATPOS_HELPER int CompareRows(const void *left, const void *right) {
  const Row *first = left;
  const Row *second = right;
  return Compare(first->function, second->function)
             ?: Compare(first->end_of_section, second->end_of_section)
             ?: Compare(first->record, second->record);
}

ATPOS_HELPER Row RowOf(const Link *link, const UnwindEntry *entry) {
  Referent function =
      FindDefinition(&link->symbols, entry->table->object, RelocAt(entry->table, entry->reloc));
  uint64_t end = function.section ? function.section->address + function.section->final_size : 0;
  return (Row){AddressOf(function), end, FinalAddress(entry->table, entry->offset)};
}

void FillUnwindIndex(Link *link) {
  InputSection *index = link->unwind_index;
  if (!index)
    return;
  uint32_t count = link->unwind_entries.count;
  Row *rows = NEW_ARRAY(Row, count);
  for (uint32_t at = 0; at < count; at++)
    rows[at] = RowOf(link, &link->unwind_entries.items[at]);
  qsort(rows, count, sizeof *rows, CompareRows);

  Emitter out = EmitTo(link->arch, ARENA_BUFFER(index->size));
  index->bytes = out.next;
  Emit8(&out, INDEX_VERSION);
  Emit8(&out, FROM_ITSELF | SIGNED_32);
  Emit8(&out, UNSIGNED_32);
  Emit8(&out, FROM_INDEX | SIGNED_32);
  Emit32(&out, FindOutputSection(link, ".eh_frame")->address - (index->address + sizeof(uint32_t)));
  Emit32(&out, count);
  for (const Row *row = rows; row < rows + count; row++) {
    Emit32(&out, row->function - index->address);
    Emit32(&out, row->record - index->address);
  }
  free(rows);
}

// The distance from a record to its CIE has no relocation, and a cut between the two changes it.
UNTRACED void MendUnwindTable(const Link *link, const InputSection *section, uint8_t *copy) {
  if (!section->cuts || section->relaxation || section->final_size == section->size)
    return;
  UnwindRecords records = SplitUnwindTable(section);
  FOR_EACH (record, records) {
    if (record->kind != RECORD_FDE || IsCut(section->cuts, record->start))
      continue;
    uint64_t pointer = FinalOffset(section, record->start + CIE_POINTER);
    Emitter out = EmitTo(link->arch, copy + pointer);
    Emit32(&out, pointer - FinalOffset(section, records.items[record->cie].start));
  }
  free(records.items);
}
