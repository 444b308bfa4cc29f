// To throw an exception, a program has to undo the stack frames of the functions in between. The
// section .eh_frame says how, in one record for each function (an FDE). What many functions have in
// common stands in a record that they share (a CIE).
//
//     CIE   | length | 0                   | ...                                              |
//     FDE   | length | distance to its CIE | start of the function (relocated) | its size | ... |
//     end   | 0 |
//
// An object has one such table for all its functions, whichever sections they are in.
#ifndef LINKER_INPUT_UNWIND_RECORDS_H
#define LINKER_INPUT_UNWIND_RECORDS_H

#include "linker/input/object.h"

enum { CIE_POINTER = 4 }; // where in a record

typedef struct {
  enum { RECORD_CIE, RECORD_FDE, RECORD_END } kind;
  uint32_t start;
  uint32_t end;
  // The rest is for an FDE.
  uint32_t cie;            // its number among the records
  uint32_t function_reloc; // the number of the relocation that points at the function, or NO_ID
  const InputSection *function; // or NULL, if that is in no section of this object
} UnwindRecord;

typedef VECTOR(UnwindRecord) UnwindRecords;

ATPOS_HELPER bool IsUnwindTable(const InputSection *section) {
  return section->fate == SECTION_KEPT && (section->flags & SHF_ALLOC) && section->bytes &&
         strcmp(section->name, ".eh_frame") == 0;
}

// The caller frees the items. SplitUnwindTable saves time by leaving out the functions.
UnwindRecords ReadUnwindTable(const InputSection *section);
UnwindRecords SplitUnwindTable(const InputSection *section);

// The number of the record that holds this byte, in O(log n).
uint32_t RecordAt(const UnwindRecords *records, uint64_t offset);

#endif
