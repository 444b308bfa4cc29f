// The linker drops second copies of COMDAT groups and, with --gc-sections, what nothing uses. Code
// that still points there is an error. But tables that merely describe code, such as debug
// information, are made for a whole object and cannot be taken apart, so they do point there.
//
// Most such references get the address 0, which tools take for "not in the program". To send them
// to the copy that was kept would have several objects claim one function. The exceptions are
// below.
#include "linker/output/dropped.h"

// The addresses of the nops that -fpatchable-function-entry puts in front of each function.
ATPOS_HELPER bool IsListOfEntries(const InputSection *section) {
  return strcmp(section->name, "__patchable_function_entries") == 0;
}

// With -g3, the macros of each header are a COMDAT group, which each object's own table includes.
// An offset of 0 would include some other table, and a patcher would write to the address 0.
UNTRACED InputSection *FindStandIn(const InputSection *section, const InputSection *dropped) {
  InputSection **copies = dropped->object->kept_copies;
  InputSection *copy = copies ? copies[NumberOfSection(dropped)] : NULL;
  if (!copy || !copy->output || copy->size != dropped->size ||
      strcmp(copy->name, dropped->name) != 0)
    return NULL;
  return (!IsLoaded(section) && !IsLoaded(copy)) || IsListOfEntries(section) ? copy : NULL;
}

UNTRACED uint64_t ValueForNothing(const InputSection *section, Reloc reloc,
                                  const InputSection *dropped) {
  if (IsLoaded(section) && !StartsWith(section->name, ".gcc_except_table") &&
      !IsListOfEntries(section))
    Fail("%s: refers to '%s' in %s, which is not part of the program",
         DescribePlace(section, reloc.offset), DescribeSymbol(section->object, reloc.symbol),
         dropped->name);
  // A pair of zeros would end these three lists too soon. The first two hold starts and ends, which
  // become 1 and 1. The third holds starts and lengths, which become 0 and 0 - (-1).
  if (strcmp(section->name, ".debug_ranges") == 0 || strcmp(section->name, ".debug_loc") == 0)
    return 1;
  bool is_subtracted = section->object->arch->reloc_types[reloc.type].term == TERM_SUBTRACTED;
  return is_subtracted && strcmp(section->name, ".debug_aranges") == 0 ? UINT64_MAX : 0;
}
