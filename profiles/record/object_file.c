// Reads functions from ELF files with libelf and libdw.
#include "profiles/record/object_file.h"

#include "profiles/import/source_path.h"
#include "profiles/support/arrays.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void ClearSymbol(void *element) {
  Symbol *symbol = element;
  g_free(symbol->name);
  g_free(symbol->source);
}

static void ReadSymbolTable(ObjectFile *file, Elf *elf, Elf_Scn *section, size_t names) {
  Elf_Data *table = elf_getdata(section, NULL);
  GElf_Sym entry;
  for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
    const char *name = elf_strptr(elf, names, entry.st_name);
    // An undefined function has a value if its address is that of its entry in this file's PLT.
    if (!name || !*name || GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_value == 0)
      continue;
    Symbol symbol = {.start = entry.st_value,
                     .size = MAX(entry.st_size, 1),
                     .name = g_strndup(name, 1 + strcspn(name + 1, ".@"))};
    g_array_append_val(file->symbols, symbol);
  }
}

// Among aliases such as malloc and __libc_malloc, the one that people know comes first.
static int CompareSymbols(const void *left_element, const void *right_element) {
  const Symbol *left = left_element;
  const Symbol *right = right_element;
  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  int underscores = (int)strspn(left->name, "_") - (int)strspn(right->name, "_");
  return underscores != 0 ? underscores : strcmp(left->name, right->name);
}

static void ReadSymbols(ObjectFile *file, Elf *elf) {
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
    if (gelf_getshdr(section, &header) &&
        (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
      ReadSymbolTable(file, elf, section, header.sh_link);
  g_array_sort(file->symbols, CompareSymbols);

  Symbol *symbols = (Symbol *)(void *)file->symbols->data;
  guint kept = 0;
  for (guint i = 0; i < file->symbols->len; i++)
    if (kept > 0 && symbols[kept - 1].start == symbols[i].start)
      ClearSymbol(&symbols[i]);
    else
      symbols[kept++] = symbols[i];
  g_array_set_size(file->symbols, kept);
}

static void ReadSegments(ObjectFile *file, Elf *elf) {
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr(elf, i, &header); i++)
    if (header.p_type == PT_LOAD)
      g_array_append_val(file->segments, header);
}

static char *SourceOf(Dwarf_Die *function) {
  Dwarf_Die unit;
  Dwarf_Attribute attribute;
  if (!dwarf_diecu(function, &unit, NULL, NULL))
    return NULL;
  // libdw has no name for file 0, by which clang means the unit's own.
  const char *name = dwarf_decl_file(function);
  name = name ? name : dwarf_diename(&unit);
  const char *directory = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  return name ? ShortSourcePath(directory, name) : NULL;
}

// A function has several ranges if the compiler moved its cold part away.
static int PlaceFunction(Dwarf_Die *function, void *file) {
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;) {
    Symbol *symbol = SymbolAtAddress(file, start);
    if (!symbol || symbol->start != start || symbol->source)
      continue;
    int line = 0;
    dwarf_decl_line(function, &line);
    symbol->line = (uint32_t)line;
    symbol->source = SourceOf(function);
  }
  return DWARF_CB_OK;
}

// Every unit is walked, since clang writes no index of addresses.
static void PlaceFunctions(ObjectFile *file, Elf *elf) {
  Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
  if (!dwarf)
    return;
  Dwarf_Die die;
  for (Dwarf_CU *unit = NULL; dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
    dwarf_getfuncs(&die, PlaceFunction, file, 0);
  dwarf_end(dwarf);
}

ObjectFile *LoadObjectFile(const char *path) {
  ObjectFile *file = g_new(ObjectFile, 1);
  *file = (ObjectFile){g_path_get_basename(path), NEW_ARRAY(Symbol), NEW_ARRAY(GElf_Phdr)};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return file;
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  if (elf) {
    ReadSegments(file, elf);
    ReadSymbols(file, elf);
    PlaceFunctions(file, elf);
    elf_end(elf);
  }
  close(descriptor);
  return file;
}

void FreeObjectFile(ObjectFile *file) {
  g_array_set_clear_func(file->symbols, ClearSymbol);
  g_array_unref(file->symbols);
  g_array_unref(file->segments);
  g_free(file->name);
  g_free(file);
}

static int CompareAddressToSymbol(const void *key, const void *element) {
  uint64_t address = *(const uint64_t *)key;
  const Symbol *symbol = element;
  return address < symbol->start ? -1 : address - symbol->start >= symbol->size;
}

Symbol *SymbolAtAddress(const ObjectFile *file, uint64_t address) {
  if (file->symbols->len == 0)
    return NULL;
  return bsearch(&address, file->symbols->data, file->symbols->len, sizeof(Symbol),
                 CompareAddressToSymbol);
}

uint64_t AddressOfOffset(const ObjectFile *file, uint64_t offset) {
  FOR_EACH (GElf_Phdr, segment, file->segments)
    if (offset - segment->p_offset < segment->p_filesz)
      return offset - segment->p_offset + segment->p_vaddr;
  return 0;
}
