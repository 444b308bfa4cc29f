#include "linker/input/unwind_records.h"

#include "linker/input/referent.h"

enum { FUNCTION_START = 8 }; // where in an FDE

ATPOS_HELPER uint32_t WordAt(const InputSection *section, uint64_t offset) {
  if (!IsInside(offset, sizeof(uint32_t), section->size))
    Fail("%s: damaged object: an unwind record is cut short", DescribePlace(section, offset));
  return ReadWord32(section->object->arch, section->bytes + offset);
}

UNTRACED uint32_t RecordAt(const UnwindRecords *records, uint64_t offset) {
  uint32_t low = 0;
  for (uint32_t high = records->count; high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    if (records->items[middle].start <= offset)
      low = middle;
    else
      high = middle;
  }
  return low;
}

ATPOS_HELPER void AddRecord(UnwindRecords *records, const InputSection *section, uint32_t start) {
  uint32_t length = WordAt(section, start);
  if (!IsInside(start + CIE_POINTER, length, section->size) || (length > 0 && length < 4))
    Fail("%s: damaged object: an unwind record has an invalid length",
         DescribePlace(section, start));
  uint32_t distance = length > 0 ? WordAt(section, start + CIE_POINTER) : 0;
  UnwindRecord record = {
      .start = start, .end = start + CIE_POINTER + length, .function_reloc = NO_ID};
  record.kind = length == 0 ? RECORD_END : distance == 0 ? RECORD_CIE : RECORD_FDE;
  if (record.kind == RECORD_FDE) {
    uint32_t cie_start = start + CIE_POINTER - distance;
    record.cie = RecordAt(records, cie_start);
    if (records->count == 0 || records->items[record.cie].start != cie_start ||
        records->items[record.cie].kind != RECORD_CIE)
      Fail("%s: damaged object: an unwind record points at no CIE", DescribePlace(section, start));
  }
  PUSH(*records, record);
}

UNTRACED UnwindRecords SplitUnwindTable(const InputSection *section) {
  UnwindRecords records = {0};
  for (uint32_t start = 0; start < section->size; start = records.items[records.count - 1].end)
    AddRecord(&records, section, start);
  return records;
}

UNTRACED UnwindRecords ReadUnwindTable(const InputSection *section) {
  UnwindRecords records = SplitUnwindTable(section);
  const Object *object = section->object;
  for (uint32_t number = 0; records.count > 0 && number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    const RelocType *type = CheckedTypeOf(section, reloc);
    if (!type->write || type->term == TERM_SUBTRACTED)
      continue;
    UnwindRecord *record = &records.items[RecordAt(&records, reloc.offset)];
    if (record->kind == RECORD_FDE && reloc.offset == record->start + FUNCTION_START) {
      record->function_reloc = number;
      record->function = SectionOfSymbol(object, reloc.symbol, SymbolAt(object, reloc.symbol));
    }
  }
  return records;
}
