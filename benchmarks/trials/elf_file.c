// Looks into ELF files with libelf.
#include "benchmarks/trials/elf_file.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <unistd.h>

static bool DefinesStart(Elf *elf, Elf_Scn *table, const GElf_Shdr *header) {
  Elf_Data *symbols = elf_getdata(table, NULL);
  GElf_Sym symbol;
  for (int i = (int)header->sh_info; gelf_getsym(symbols, i, &symbol) != NULL; i++)
    if (symbol.st_shndx != SHN_UNDEF &&
        g_strcmp0(elf_strptr(elf, header->sh_link, symbol.st_name), "_start") == 0)
      return true;
  return false;
}

static uint16_t MachineOf(Elf *elf) {
  GElf_Ehdr header;
  return gelf_getehdr(elf, &header) != NULL ? header.e_machine : EM_NONE;
}

static ElfFacts ReadObject(Elf *elf) {
  ElfFacts facts = {.machine = MachineOf(elf)};
  GElf_Shdr header;
  for (Elf_Scn *section = elf_nextscn(elf, NULL); gelf_getshdr(section, &header) != NULL;
       section = elf_nextscn(elf, section)) {
    if (header.sh_flags & SHF_EXECINSTR)
      facts.code_bytes += header.sh_size;
    if (header.sh_type == SHT_SYMTAB)
      facts.defines_start = DefinesStart(elf, section, &header);
  }
  return facts;
}

static ElfFacts ReadArchive(int file, Elf *archive) {
  ElfFacts facts = {0};
  for (Elf_Cmd command = ELF_C_READ_MMAP; command != ELF_C_NULL && facts.machine == EM_NONE;) {
    Elf *member = elf_begin(file, command, archive);
    facts.machine = MachineOf(member);
    command = elf_next(member);
    elf_end(member);
  }
  return facts;
}

ElfFacts ReadElfFacts(const char *path) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return (ElfFacts){0};
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
  ElfFacts facts = elf_kind(elf) == ELF_K_AR ? ReadArchive(file, elf) : ReadObject(elf);
  elf_end(elf);
  close(file);
  return facts;
}

GHashTable *ListFunctions(const char *path) {
  GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return names;
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
  GElf_Shdr header;
  for (Elf_Scn *section = elf_nextscn(elf, NULL); gelf_getshdr(section, &header) != NULL;
       section = elf_nextscn(elf, section)) {
    Elf_Data *symbols = header.sh_type == SHT_SYMTAB ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(symbols, i, &symbol) != NULL; i++)
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC)
        g_hash_table_add(names, g_strdup(elf_strptr(elf, header.sh_link, symbol.st_name)));
  }
  elf_end(elf);
  close(file);
  return names;
}
