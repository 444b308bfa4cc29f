// .eh_frame is a list of records, each starting with its length. The next word is 0 in a record
// that others share (a CIE). In a function's record (an FDE) it is the distance back to its CIE,
// and the word after it is relocated to the function's start.
//
// An object has one such list for all its functions, so discarding a COMDAT group leaves records
// behind that describe nothing. They are cut just as relaxed bytes are.
#include "linker/arrange/eh_frame.h"

#include "linker/input/referent.h"
#include "linker/target/emit.h"
#include <stdlib.h>

enum { CIE_POINTER = 4, FUNCTION_START = 8 };

ATPOS_HELPER bool IsUnwindTable(const InputSection *section) {
  return IsLoaded(section) && section->bytes && strcmp(section->name, ".eh_frame") == 0;
}

ATPOS_HELPER uint32_t WordAt(const InputSection *section, uint64_t offset) {
  if (!IsInside(offset, sizeof(uint32_t), section->size))
    Fail("%s: damaged object: an unwind record is cut short", DescribePlace(section, offset));
  return ReadWord32(section->object->target, section->bytes + offset);
}

ATPOS_HELPER uint64_t EndOfRecord(const InputSection *section, uint64_t record) {
  uint64_t length = WordAt(section, record);
  if (!IsInside(record + CIE_POINTER, length, section->size) || (length > 0 && length < 4))
    Fail("%s: damaged object: an unwind record has an invalid length",
         DescribePlace(section, record));
  return record + CIE_POINTER + length;
}

// 0 for a CIE, and for the empty record that ends the list.
ATPOS_HELPER uint32_t DistanceToCie(const InputSection *section, uint64_t record) {
  return WordAt(section, record) ? WordAt(section, record + CIE_POINTER) : 0;
}

static void PruneTable(InputSection *section) {
  const Object *object = section->object;
  bool *is_dead = NEW_ARRAY(bool, section->size + FUNCTION_START);
  for (uint32_t number = 0; number < section->reloc_count; number++) {
    Reloc reloc = RelocAt(section, number);
    CheckedTypeOf(section, reloc);
    const InputSection *target =
        SectionOfSymbol(object, reloc.symbol, SymbolAt(object, reloc.symbol));
    is_dead[reloc.offset] |= target && target->fate == SECTION_DISCARDED;
  }

  StartCuts(section);
  for (uint64_t record = 0, end; record < section->size; record = end) {
    end = EndOfRecord(section, record);
    if (DistanceToCie(section, record) && is_dead[record + FUNCTION_START])
      MarkCut(section->cuts, record, end);
  }
  FinishCuts(section);
  free(is_dead);
}

void PruneUnwindTables(Link *link) {
  FOR_EACH (object, link->objects)
    if ((*object)->has_discarded_sections)
      FOR_EACH (section, (*object)->sections)
        if (IsUnwindTable(section))
          PruneTable(section);
}

UNTRACED void MendUnwindTable(const Link *link, const InputSection *section, uint8_t *copy) {
  if (!section->cuts || section->relaxation)
    return;
  for (uint64_t record = 0; record < section->size; record = EndOfRecord(section, record)) {
    uint32_t distance = DistanceToCie(section, record);
    if (distance == 0 || IsCut(section->cuts, record))
      continue;
    uint64_t pointer = FinalOffset(section, record + CIE_POINTER);
    Emitter out = EmitTo(link->target, copy + pointer);
    Emit32(&out, pointer - FinalOffset(section, record + CIE_POINTER - distance));
  }
}
