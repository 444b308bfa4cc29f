// Which output section each input section goes to.
#ifndef LINKER_ARRANGE_SECTIONS_H
#define LINKER_ARRANGE_SECTIONS_H

#include "linker/link.h"

// Members with a lower priority come first: start-up code, and numbered constructors.
enum { ORDINARY_PRIORITY = 1 << 16 };

// Also gives the common symbols their sections, and adds an empty GOT.
void GroupSections(Link *link);

// Or NULL.
OutputSection *FindOutputSection(const Link *link, const char *name);

// Adds a section that the linker writes, such as the symbol table, as the last output section.
InputSection *AddOwnSection(Link *link, InputSection contents);

// The same for one that joins the objects' sections, in the output section that its name implies.
InputSection *AddOwnMember(Link *link, InputSection contents);

// Makes a section of the linker's own longer, and returns where the new bytes start.
ATPOS_HELPER uint64_t Extend(InputSection *section, uint64_t bytes) {
  section->final_size = section->size += bytes;
  return section->size - bytes;
}

// Whether it is a .ctors or .dtors section, whose words run in the other direction than an array's.
bool IsBackwardArray(const InputSection *section);

// `section` takes the program past MOST_CONTENT_BYTES.
noreturn void FailTooLarge(const InputSection *section);

#endif
