// An ELF object and its sections.
//
// libelf reads the headers. The two big tables, symbols and relocations, stay in the mapped file
// and are decoded entry by entry: libelf would copy all of one that is unaligned or big-endian, and
// most entries are looked at once or never.
#ifndef LINKER_INPUT_OBJECT_H
#define LINKER_INPUT_OBJECT_H

#include "linker/support/bytes.h"
#include "linker/support/cut_map.h"
#include "linker/support/memory.h"
#include "linker/target/target.h"
#include <libelf.h>

typedef struct Object Object;
typedef struct OutputSection OutputSection;
typedef struct Relaxation Relaxation;

typedef enum {
  SECTION_IGNORED, // a table for the linker, or something that is not wanted in the output
  SECTION_KEPT,
  SECTION_DISCARDED // a second copy of a COMDAT group, or something that nothing uses
} SectionFate;

// The linker's own sections, such as the GOT, are of this type too, with no object.
typedef struct {
  Object *object;
  const char *name;
  const uint8_t *bytes; // NULL if it is all zeros
  const uint8_t *relocs;
  Relaxation *relaxation; // or NULL
  uint64_t final_size;
  uint32_t reloc_count;
  uint32_t type;
  uint32_t priority;       // within its output section, lowest first
  uint32_t bytes_in_front; // in its output section, without padding and before any cut

  // A reference into the section reads only these, so they fill one cache line.
  uint64_t size;
  uint32_t flags;
  uint32_t alignment;
  SectionFate fate;
  OutputSection *output;
  SectionId id;       // in the index
  Position origin;    // among all indexed sections, with the most padding and before any cut
  uint64_t *interior; // one bit a byte: it belongs to a site, and is not the first; or NULL
  CutBlock *cuts;     // or NULL
  uint64_t address;
} InputSection;

// Sections that are kept or discarded together. Of the groups with one signature, which are called
// COMDAT groups, one copy is enough: each object that calls an inline function brings its code.
typedef struct {
  Object *object;
  const char *signature;  // or NULL
  const uint8_t *members; // section numbers, 32 bits each; NULL if the group is `only_member`
  uint32_t member_count;
  uint32_t only_member;
} SectionGroup;

// A symbol of the object that needs a slot in the GOT.
typedef struct {
  uint32_t symbol;
  SlotKind kind;
  uint32_t
      offset_bytes; // of the field that gets the slot's offset in the GOT, if it is short; or 0
} SlotRequest;

struct Object {
  const char *name; // "main.o", or "libc.a(puts.o)"
  const Architecture *arch;
  uint32_t flags;
  const InputSection *attributes; // or NULL
  bool wants_executable_stack;
  bool has_discarded_sections;
  bool is_cuttable;

  // Nearly half of the file's sections may be relocation tables. Those get no record of their own,
  // and share the first one, which is empty. So a record's number is not always its section's.
  struct {
    InputSection *items;
    uint32_t count;
  } sections;
  uint32_t *record_numbers; // by section number
  uint32_t header_count;    // of the file's sections
  VECTOR(SectionGroup) groups;
  // By record number, and NULL until one is needed: few sections have either.
  InputSection **described; // see DescribedBy
  InputSection *
      *kept_copies; // of a discarded group's member: the one in its place in the kept group

  const uint8_t *symbols;
  const uint8_t *wide_section_numbers; // for an object with more than 65,279 sections
  const char *strings;                 // ends in a NUL
  uint64_t strings_size;
  uint32_t symbol_count;
  uint32_t first_global;
  NameId *globals;               // by symbol number - first_global
  VECTOR(uint32_t) named_locals; // the numbers of those that could go into the symbol table

  VECTOR(uint32_t) stub_requests; // the numbers of the indirect functions that it refers to
  VECTOR(SlotRequest) slot_requests;
  uint32_t *local_slots; // by symbol number, like Global's `slots`; or NULL
};

typedef struct {
  uint64_t offset;
  int64_t addend;
  uint32_t symbol;
  uint32_t type;
} Reloc;

typedef struct {
  uint64_t value;
  uint64_t size;
  uint32_t name;
  uint16_t section_number;
  uint8_t info;
  uint8_t other;
} ElfSymbol;

ATPOS_HELPER uint32_t ReadWord32(const Architecture *arch, const uint8_t *place) {
  return arch->is_64_bit ? ReadLittle32(place) : ReadBig32(place);
}

// number < header_count.
ATPOS_HELPER InputSection *SectionAt(const Object *object, size_t number) {
  return &object->sections.items[object->record_numbers[number]];
}

ATPOS_HELPER uint32_t NumberOfSection(const InputSection *section) {
  return (uint32_t)(section - section->object->sections.items);
}

// A section with the flag SHF_LINK_ORDER describes another, as an entry of a table describes a
// function. It shares that one's fate, and follows its order. NULL for any other section.
ATPOS_HELPER InputSection *DescribedBy(const InputSection *section) {
  return section->flags & SHF_LINK_ORDER ? section->object->described[NumberOfSection(section)]
                                         : NULL;
}

ATPOS_HELPER InputSection *MemberOfGroup(const SectionGroup *group, uint32_t at) {
  const Object *object = group->object;
  if (!group->members)
    return SectionAt(object, group->only_member);
  return SectionAt(object, ReadWord32(object->arch, group->members + at * sizeof(uint32_t)));
}

#define FIELD(entry, Type, field) ((entry) + offsetof(Type, field))

ATPOS_HELPER Reloc RelocAt(const InputSection *section, uint32_t number) {
  if (section->object->arch->is_64_bit) {
    const uint8_t *entry = section->relocs + number * sizeof(Elf64_Rela);
    uint64_t info = ReadLittle64(FIELD(entry, Elf64_Rela, r_info));
    return (Reloc){ReadLittle64(FIELD(entry, Elf64_Rela, r_offset)),
                   (int64_t)ReadLittle64(FIELD(entry, Elf64_Rela, r_addend)),
                   (uint32_t)ELF64_R_SYM(info), (uint32_t)ELF64_R_TYPE(info)};
  }
  const uint8_t *entry = section->relocs + number * sizeof(Elf32_Rela);
  uint32_t info = ReadBig32(FIELD(entry, Elf32_Rela, r_info));
  return (Reloc){ReadBig32(FIELD(entry, Elf32_Rela, r_offset)),
                 (int32_t)ReadBig32(FIELD(entry, Elf32_Rela, r_addend)), ELF32_R_SYM(info),
                 ELF32_R_TYPE(info)};
}

// number < symbol_count.
ATPOS_HELPER ElfSymbol SymbolAt(const Object *object, uint32_t number) {
  if (object->arch->is_64_bit) {
    const uint8_t *entry = object->symbols + number * sizeof(Elf64_Sym);
    return (ElfSymbol){ReadLittle64(FIELD(entry, Elf64_Sym, st_value)),
                       ReadLittle64(FIELD(entry, Elf64_Sym, st_size)),
                       ReadLittle32(FIELD(entry, Elf64_Sym, st_name)),
                       ReadLittle16(FIELD(entry, Elf64_Sym, st_shndx)),
                       *FIELD(entry, Elf64_Sym, st_info),
                       *FIELD(entry, Elf64_Sym, st_other)};
  }
  const uint8_t *entry = object->symbols + number * sizeof(Elf32_Sym);
  return (ElfSymbol){ReadBig32(FIELD(entry, Elf32_Sym, st_value)),
                     ReadBig32(FIELD(entry, Elf32_Sym, st_size)),
                     ReadBig32(FIELD(entry, Elf32_Sym, st_name)),
                     ReadBig16(FIELD(entry, Elf32_Sym, st_shndx)),
                     *FIELD(entry, Elf32_Sym, st_info),
                     *FIELD(entry, Elf32_Sym, st_other)};
}

ATPOS_HELPER uint32_t SectionNumberOf(const Object *object, uint32_t number, ElfSymbol symbol) {
  if (symbol.section_number == SHN_XINDEX && object->wide_section_numbers)
    return ReadWord32(object->arch, object->wide_section_numbers + number * sizeof(uint32_t));
  return symbol.section_number;
}

// NULL for a symbol that is undefined, absolute or common.
ATPOS_HELPER InputSection *SectionOfSymbol(const Object *object, uint32_t number,
                                           ElfSymbol symbol) {
  uint32_t section = symbol.section_number;
  if (section == SHN_UNDEF || section == SHN_ABS || section == SHN_COMMON)
    return NULL;
  section = SectionNumberOf(object, number, symbol);
  if (section >= object->header_count)
    Fail("%s: damaged object: symbol %u is in section %u, which does not exist", object->name,
         number, section);
  return SectionAt(object, section);
}

ATPOS_HELPER const char *NameOfSymbol(const Object *object, ElfSymbol symbol) {
  if (symbol.name >= object->strings_size)
    Fail("%s: damaged object: a symbol's name lies outside the string table", object->name);
  return object->strings + symbol.name;
}

ATPOS_HELPER bool IsCode(const InputSection *section) {
  return (section->flags & SHF_EXECINSTR) && (section->flags & SHF_ALLOC) && section->bytes;
}

// Gives the section an empty map of cuts to mark. FinishCuts makes it ready for use.
void StartCuts(InputSection *section);
void FinishCuts(InputSection *section);

// Where a byte of the input section is in the output, counted from the section's start there.
ATPOS_HELPER uint64_t FinalOffset(const InputSection *section, uint64_t offset) {
  if (!section->cuts)
    return offset;
  if (offset <= section->size)
    return OffsetAfterCuts(section->cuts, (uint32_t)offset);
  // A symbol may lie behind its section's end or, by wrapping around, in front of its start.
  return (int32_t)offset < 0 ? offset : offset - (section->size - section->final_size);
}

ATPOS_HELPER uint64_t FinalAddress(const InputSection *section, uint64_t offset) {
  return section ? section->address + FinalOffset(section, offset) : offset;
}

#endif
