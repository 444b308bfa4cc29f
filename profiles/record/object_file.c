// Reads functions from ELF files with libelf and libdw.
#include "profiles/record/object_file.h"

#include "profiles/import/source_path.h"
#include "profiles/support/arrays.h"

#include <dwarf.h>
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

static void FreeSymbol(void *symbol) {
  ClearSymbol(symbol);
  g_free(symbol);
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

// Among aliases such as raise, gsignal and __raise, the plainest and shortest comes first.
static int CompareSymbols(const void *left_element, const void *right_element) {
  const Symbol *left = left_element;
  const Symbol *right = right_element;
  if (left->start != right->start)
    return left->start < right->start ? -1 : 1;
  int underscores = (int)strspn(left->name, "_") - (int)strspn(right->name, "_");
  int length = (int)strlen(left->name) - (int)strlen(right->name);
  if (underscores != 0)
    return underscores;
  return length != 0 ? length : strcmp(left->name, right->name);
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

static void PlaceSymbol(Symbol *symbol, Dwarf_Die *function) {
  Dwarf_Attribute attribute;
  Dwarf_Die unit;
  if (!dwarf_attr_integrate(function, DW_AT_decl_file, &attribute) ||
      !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL))
    return;
  // libdw has no name for file 0, by which clang means the unit's own.
  const char *name = dwarf_decl_file(function);
  name = name ? name : dwarf_diename(&unit);
  const char *directory = dwarf_formstring(dwarf_attr(&unit, DW_AT_comp_dir, &attribute));
  int line = 0;
  dwarf_decl_line(function, &line);
  symbol->source = name ? ShortSourcePath(directory, name) : NULL;
  symbol->line = (uint32_t)line;
  symbol->entry = dwarf_dieoffset(function);
}

// A function has several ranges if the compiler moved its cold part away.
static int PlaceFunction(Dwarf_Die *function, void *file) {
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;) {
    Symbol *symbol = SymbolAtAddress(file, start);
    if (symbol && symbol->start == start && !symbol->source)
      PlaceSymbol(symbol, function);
  }
  return DWARF_CB_OK;
}

// Every unit is walked, since clang writes no index of addresses.
static void PlaceFunctions(ObjectFile *file) {
  Dwarf_Die die;
  Dwarf_CU *unit = NULL;
  while (dwarf_get_units(file->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0)
    dwarf_getfuncs(&die, PlaceFunction, file, 0);
}

ObjectFile *LoadObjectFile(const char *path) {
  ObjectFile *file = g_new(ObjectFile, 1);
  *file = (ObjectFile){.name = g_path_get_basename(path),
                       .symbols = NEW_ARRAY(Symbol),
                       .segments = NEW_ARRAY(GElf_Phdr),
                       .inlined = g_hash_table_new_full(NULL, NULL, NULL, FreeSymbol)};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return file;
  elf_version(EV_CURRENT);
  file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  if (file->elf) {
    ReadSegments(file, file->elf);
    ReadSymbols(file, file->elf);
    file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    PlaceFunctions(file);
    elf_cntl(file->elf, ELF_C_FDDONE);
  }
  close(descriptor);
  return file;
}

void FreeObjectFile(ObjectFile *file) {
  g_hash_table_unref(file->inlined);
  dwarf_end(file->dwarf);
  elf_end(file->elf);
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

// Moves `scope` to the block or inlined call inside it that holds the address, if there is one.
static bool EnterScope(Dwarf_Die *scope, uint64_t address) {
  for (int end = dwarf_child(scope, scope); end == 0; end = dwarf_siblingof(scope, scope))
    if (dwarf_haspc(scope, address) > 0)
      return true;
  return false;
}

static Symbol *SymbolOfInlinedCall(const ObjectFile *file, Dwarf_Die *call) {
  void *key = GSIZE_TO_POINTER(dwarf_dieoffset(call));
  Symbol *symbol = g_hash_table_lookup(file->inlined, key);
  if (!symbol) {
    symbol = g_new0(Symbol, 1);
    symbol->name = g_strdup(dwarf_diename(call));
    PlaceSymbol(symbol, call);
    g_hash_table_insert(file->inlined, key, symbol);
  }
  return symbol;
}

GPtrArray *InlinedAtAddress(const ObjectFile *file, const Symbol *symbol, uint64_t address) {
  GPtrArray *calls = g_ptr_array_new();
  Dwarf_Die scope;
  if (!symbol->entry || !dwarf_offdie(file->dwarf, symbol->entry, &scope))
    return calls;
  while (EnterScope(&scope, address))
    if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine && dwarf_diename(&scope) &&
        !dwarf_hasattr_integrate(&scope, DW_AT_artificial))
      g_ptr_array_add(calls, SymbolOfInlinedCall(file, &scope));
  return calls;
}

uint64_t AddressOfOffset(const ObjectFile *file, uint64_t offset) {
  FOR_EACH (GElf_Phdr, segment, file->segments)
    if (offset - segment->p_offset < segment->p_filesz)
      return offset - segment->p_offset + segment->p_vaddr;
  return 0;
}
