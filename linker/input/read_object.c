// Reads an object's headers with libelf, and checks every offset, size and number in them.
#include "linker/input/read_object.h"

#include "linker/input/compressed.h"
#include "linker/support/link_limits.h"
#include <gelf.h>
#include <inttypes.h>
#include <stdlib.h>

// LLVM's SHT_CREL. To ignore such a table would leave its section without relocations.
enum { COMPACT_RELOCS = 0x40000014 };

typedef struct {
  Elf *elf;
  Object *object;
  const uint8_t *file;
  size_t file_size;
  const char *section_names;
  uint64_t section_names_size;
  VECTOR(size_t) wide_tables; // the numbers of sections that are read last
  VECTOR(size_t) groups;
  bool wants_debug_sections;
  bool keeps_libelf_memory;
} Reader;

static noreturn void FailDamaged(const Reader *reader, const char *cause) {
  Fail("%s: damaged object: %s", reader->object->name, cause);
}

ATPOS_HELPER GElf_Shdr HeaderAt(const Reader *reader, size_t number) {
  GElf_Shdr header;
  if (!gelf_getshdr(elf_getscn(reader->elf, number), &header))
    FailDamaged(reader, Format("cannot read section %zu: %s", number, elf_errmsg(-1)));
  return header;
}

ATPOS_HELPER const uint8_t *ContentsOf(const Reader *reader, const GElf_Shdr *header) {
  if (!IsInside(header->sh_offset, header->sh_size, reader->file_size))
    FailDamaged(reader, "a section ends behind the end of the file; was the file cut short?");
  return reader->file + header->sh_offset;
}

ATPOS_HELPER const char *ReadStrings(const Reader *reader, size_t number, uint64_t *size) {
  GElf_Shdr header = HeaderAt(reader, number);
  const char *strings = (const char *)ContentsOf(reader, &header);
  if (header.sh_type != SHT_STRTAB || header.sh_size == 0 || strings[header.sh_size - 1] != '\0')
    FailDamaged(reader, Format("section %zu is not a whole string table", number));
  *size = header.sh_size;
  return strings;
}

ATPOS_HELPER uint32_t CountEntries(const Reader *reader, const GElf_Shdr *header, Elf_Type type) {
  size_t entry_size = gelf_fsize(reader->elf, type, 1, EV_CURRENT);
  if (header->sh_size % entry_size != 0)
    FailDamaged(reader, "a table ends in the middle of an entry");
  if (header->sh_size / entry_size > MOST_TABLE_ENTRIES)
    Fail("%s: a table has more than %" PRIu64 " entries, which is the limit", reader->object->name,
         MOST_TABLE_ENTRIES);
  return (uint32_t)(header->sh_size / entry_size);
}

ATPOS_HELPER void ReadFileHeader(Reader *reader) {
  Object *object = reader->object;
  GElf_Ehdr header;
  if (!gelf_getehdr(reader->elf, &header))
    FailDamaged(reader, elf_errmsg(-1));
  bool is_64_bit = header.e_ident[EI_CLASS] == ELFCLASS64;
  bool is_little_endian = header.e_ident[EI_DATA] == ELFDATA2LSB;
  object->arch = FindArchitectureByMachine(header.e_machine, is_64_bit, is_little_endian);
  if (!object->arch)
    Fail("%s: is for %s (%s-endian), but the supported architectures are %s; compile it with "
         "riscv64-linux-gnu-gcc",
         object->name, NameOfMachine(header.e_machine, is_64_bit),
         is_little_endian ? "little" : "big", supported_architectures);
  if (header.e_type == ET_DYN)
    Fail("%s: is a shared library, and dynamic linking is not supported", object->name);
  if (header.e_type != ET_REL)
    Fail("%s: is not a relocatable object; was it linked already?", object->name);
  object->flags = header.e_flags;

  size_t count;
  size_t names;
  if (elf_getshdrnum(reader->elf, &count) != 0 || count == 0 ||
      elf_getshdrstrndx(reader->elf, &names) != 0)
    FailDamaged(reader, "its section headers are missing; was the file cut short?");
  object->header_count = (uint32_t)count;
  reader->section_names = ReadStrings(reader, names, &reader->section_names_size);
}

ATPOS_HELPER void AllocateRecords(const Reader *reader) {
  Object *object = reader->object;
  object->record_numbers = ARENA_ARRAY(uint32_t, object->header_count);
  object->sections.count = 1;
  for (size_t number = 1; number < object->header_count; number++)
    if (HeaderAt(reader, number).sh_type != SHT_RELA)
      object->record_numbers[number] = object->sections.count++;
  object->sections.items = ARENA_ARRAY(InputSection, object->sections.count);
}

ATPOS_HELPER bool IsWanted(const Reader *reader, const InputSection *section) {
  if (section->flags & SHF_EXCLUDE)
    return false;
  if (section->flags & SHF_ALLOC)
    return strcmp(section->name, ".note.gnu.property") != 0;
  if (StartsWith(section->name, ".debug") || StartsWith(section->name, ".zdebug") ||
      StartsWith(section->name, ".stab"))
    return reader->wants_debug_sections;
  // The rest of what is not loaded speaks to the linker, or about the compiler.
  return (section->type == SHT_PROGBITS || section->type == SHT_NOTE) &&
         strcmp(section->name, ".comment") != 0 && !StartsWith(section->name, ".gnu.") &&
         !StartsWith(section->name, ".note.GNU-") && !StartsWith(section->name, ".gnu_debug");
}

ATPOS_HELPER void NoteDescribedSection(const Reader *reader, size_t number, uint32_t described) {
  Object *object = reader->object;
  if (described >= object->header_count)
    FailDamaged(reader, "a section describes one that does not exist");
  if (!object->described)
    object->described = ARENA_ARRAY(InputSection *, object->sections.count);
  object->described[object->record_numbers[number]] =
      described == SHN_UNDEF ? NULL : SectionAt(object, described);
}

ATPOS_HELPER void ReadContents(Reader *reader, size_t number, GElf_Shdr header) {
  InputSection *section = SectionAt(reader->object, number);
  if (header.sh_type != SHT_NOBITS)
    section->bytes = ContentsOf(reader, &header);
  if (IsCompressed(section)) {
    header.sh_addralign = Decompress(reader->elf, number, section);
    reader->keeps_libelf_memory = true;
  }
  if (header.sh_flags & SHF_LINK_ORDER)
    NoteDescribedSection(reader, number, header.sh_link);
  if (header.sh_addralign & (header.sh_addralign - 1))
    FailDamaged(reader, Format("the alignment of %s is not a power of two", section->name));
  if (header.sh_addralign > MOST_ALIGNMENT)
    Fail("%s: %s is aligned to %" PRIu64 " bytes, and the limit is %" PRIu64, reader->object->name,
         section->name, header.sh_addralign, MOST_ALIGNMENT);
  uint64_t most_bytes = section->bytes ? MOST_CONTENT_BYTES : MOST_EMPTY_BYTES;
  if (section->size > most_bytes)
    Fail("%s: %s has %" PRIu64 " bytes, and the limit is %" PRIu64, reader->object->name,
         section->name, section->size, most_bytes);
  section->alignment = header.sh_addralign ? (uint32_t)header.sh_addralign : 1;
  section->final_size = section->size;
  section->fate = SECTION_KEPT;

  // The forerunner of COMDAT groups: one section, whose name is the signature.
  if (StartsWith(section->name, ".gnu.linkonce."))
    PUSH(reader->object->groups,
         (SectionGroup){reader->object, section->name, NULL, 1, (uint32_t)number});
}

ATPOS_HELPER void ReadSymbolTable(Reader *reader, const GElf_Shdr *header) {
  Object *object = reader->object;
  if (object->symbols)
    FailDamaged(reader, "it has two symbol tables");
  object->symbols = ContentsOf(reader, header);
  object->symbol_count = CountEntries(reader, header, ELF_T_SYM);
  object->first_global = header->sh_info;
  object->strings = ReadStrings(reader, header->sh_link, &object->strings_size);
  if (object->first_global > object->symbol_count)
    FailDamaged(reader, "it has more local symbols than symbols");
}

ATPOS_HELPER void ReadRelocTable(Reader *reader, const GElf_Shdr *header) {
  if (header->sh_info >= reader->object->header_count)
    FailDamaged(reader, "it has relocations for a section that does not exist");
  InputSection *section = SectionAt(reader->object, header->sh_info);
  if (section->relocs)
    FailDamaged(reader, "a section has two relocation tables");
  section->relocs = ContentsOf(reader, header);
  section->reloc_count = CountEntries(reader, header, ELF_T_RELA);
}

ATPOS_HELPER void NoteAttributes(Reader *reader, const GElf_Shdr *header, InputSection *section) {
  section->bytes = ContentsOf(reader, header);
  reader->object->attributes = section;
}

ATPOS_HELPER void ReadSection(Reader *reader, size_t number) {
  GElf_Shdr header = HeaderAt(reader, number);
  if (header.sh_name >= reader->section_names_size)
    FailDamaged(reader, "a section's name lies outside the string table");
  if (header.sh_type == SHT_RELA && number > 0) {
    ReadRelocTable(reader, &header);
    return;
  }
  InputSection *section = SectionAt(reader->object, number);
  section->object = reader->object;
  section->name = reader->section_names + header.sh_name;
  section->type = header.sh_type;
  section->flags = (uint32_t)header.sh_flags;
  section->size = header.sh_size;

  if (header.sh_type == SHT_SYMTAB)
    ReadSymbolTable(reader, &header);
  else if (header.sh_type == SHT_REL || header.sh_type == COMPACT_RELOCS)
    Fail("%s: %s: only relocation tables of the type RELA are supported", reader->object->name,
         section->name);
  else if (header.sh_flags & SHF_OS_NONCONFORMING)
    Fail("%s: %s asks for special handling by the linker, which is not supported",
         reader->object->name, section->name);
  else if (header.sh_type == reader->object->arch->abi->section_type)
    NoteAttributes(reader, &header, section);
  else if (header.sh_type == SHT_SYMTAB_SHNDX)
    PUSH(reader->wide_tables, number);
  else if (header.sh_type == SHT_GROUP)
    PUSH(reader->groups, number);
  else if (number > 0 && IsWanted(reader, section))
    ReadContents(reader, number, header);
  else if ((header.sh_flags & SHF_EXECINSTR) && strcmp(section->name, ".note.GNU-stack") == 0)
    reader->object->wants_executable_stack = true;
}

ATPOS_HELPER void ReadWideSectionNumbers(Reader *reader, GElf_Shdr header) {
  if (CountEntries(reader, &header, ELF_T_WORD) != reader->object->symbol_count)
    FailDamaged(reader, "its table of section numbers does not match its symbols");
  reader->object->wide_section_numbers = ContentsOf(reader, &header);
}

ATPOS_HELPER void ReadGroup(Reader *reader, GElf_Shdr header) {
  Object *object = reader->object;
  const uint8_t *words = ContentsOf(reader, &header);
  uint32_t count = CountEntries(reader, &header, ELF_T_WORD);
  if (count == 0 || header.sh_info >= object->symbol_count)
    FailDamaged(reader, "a section group has no flags or no signature");
  for (uint32_t at = 1; at < count; at++)
    if (ReadWord32(object->arch, words + at * sizeof(uint32_t)) >= object->header_count)
      FailDamaged(reader, "a section group has a member that does not exist");

  ElfSymbol symbol = SymbolAt(object, header.sh_info);
  const InputSection *named = ELF64_ST_TYPE(symbol.info) == STT_SECTION
                                  ? SectionOfSymbol(object, header.sh_info, symbol)
                                  : NULL;
  const char *signature = named ? named->name : NameOfSymbol(object, symbol);
  bool is_comdat = ReadWord32(object->arch, words) & GRP_COMDAT;
  PUSH(object->groups, (SectionGroup){object, is_comdat ? signature : NULL,
                                      words + sizeof(uint32_t), count - 1, 0});
}

static noreturn void FailNotElf(const Reader *reader) {
  const char *name = reader->object->name;
  if (reader->file_size >= SELFMAG && memcmp(reader->file, "BC\xC0\xDE", SELFMAG) == 0)
    Fail("%s: is LLVM bitcode, and LTO objects are not supported; compile without -flto", name);
  if (reader->file_size >= SELFMAG && memcmp(reader->file, ELFMAG, SELFMAG) == 0)
    FailDamaged(reader, "its ELF header is incomplete or invalid");
  if (reader->file_size > 0 && !memchr(reader->file, '\0', reader->file_size))
    Fail("%s: is text, not an ELF object or an archive; linker scripts are not supported", name);
  Fail("%s: is not an ELF object or an archive", name);
}

Object *ReadObject(Elf *elf, const char *name, bool wants_debug_sections) {
  Object *object = ARENA_NEW(Object);
  object->name = name;
  Reader reader = {.elf = elf, .object = object, .wants_debug_sections = wants_debug_sections};
  if (!elf)
    FailDamaged(&reader, elf_errmsg(-1));
  reader.file = (const uint8_t *)elf_rawfile(elf, &reader.file_size);
  if (elf_kind(elf) != ELF_K_ELF)
    FailNotElf(&reader);

  ReadFileHeader(&reader);
  AllocateRecords(&reader);
  for (size_t number = 0; number < object->header_count; number++)
    ReadSection(&reader, number);
  // These two refer to the symbol table, which may come behind them.
  FOR_EACH (number, reader.wide_tables)
    ReadWideSectionNumbers(&reader, HeaderAt(&reader, *number));
  FOR_EACH (number, reader.groups)
    ReadGroup(&reader, HeaderAt(&reader, *number));
  free(reader.wide_tables.items);
  free(reader.groups.items);

  if (!reader.keeps_libelf_memory)
    elf_end(elf);
  return object;
}
