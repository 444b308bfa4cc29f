// Reads symbols from ELF files with libdwfl.
#include "profiles/record/object_file.h"

#include "profiles/support/arrays.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void ClearSymbol(void *symbol) {
  g_free(((Symbol *)symbol)->name);
}

// Without a clone's suffix or a symbol's version. Rust writes "::" as "..", which is no suffix.
static char *OriginalName(const char *name) {
  return g_strndup(name, 1 + strcspn(name + 1, strstr(name, "..") ? "@" : ".@"));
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

static void FindHomes(GArray *symbols) {
  g_autoptr(GHashTable) wholes = g_hash_table_new(g_str_hash, g_str_equal); // NULL for namesakes
  FOR_EACH (Symbol, symbol, symbols)
    if (!symbol->is_part && !symbol->is_cold)
      g_hash_table_insert(wholes, symbol->name,
                          g_hash_table_contains(wholes, symbol->name) ? NULL : symbol);
  FOR_EACH (Symbol, symbol, symbols) {
    const Symbol *whole = g_hash_table_lookup(wholes, symbol->name);
    if (whole)
      symbol->home = whole->start;
  }
}

static void ReadSymbols(ObjectFile *file) {
  int count = dwfl_module_getsymtab(file->module);
  for (int i = 0; i < count; i++) {
    GElf_Sym entry;
    const char *name = dwfl_module_getsym(file->module, i, &entry, NULL);
    // An undefined function has a value if its address is that of its entry in this file's PLT.
    if (!name || !*name || GELF_ST_TYPE(entry.st_info) != STT_FUNC || entry.st_value == 0)
      continue;
    Symbol symbol = {.start = entry.st_value,
                     .size = MAX(entry.st_size, 1),
                     .name = OriginalName(name),
                     .is_part = strstr(name, ".part."),
                     .is_cold = strstr(name, ".cold"),
                     .home = entry.st_value};
    g_array_append_val(file->symbols, symbol);
  }
  g_array_sort(file->symbols, CompareSymbols);

  Symbol *symbols = (Symbol *)(void *)file->symbols->data;
  guint kept = 0;
  for (guint i = 0; i < file->symbols->len; i++)
    if (kept > 0 && symbols[kept - 1].start == symbols[i].start)
      ClearSymbol(&symbols[i]);
    else
      symbols[kept++] = symbols[i];
  g_array_set_size(file->symbols, kept);
  FindHomes(file->symbols);
}

// Looks by build id and by .gnu_debuglink, as gdb does. The next program must not inherit the file.
static int OpenDebugFile(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                         const char *path, const char *link, GElf_Word checksum, char **found) {
  int descriptor =
      dwfl_standard_find_debuginfo(module, data, name, base, path, link, checksum, found);
  if (descriptor >= 0)
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return descriptor;
}

// On success the session owns the descriptor.
static bool OpenModule(ObjectFile *file, const char *path, int descriptor) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = OpenDebugFile,
                                           .section_address = dwfl_offline_section_address};
  file->session = dwfl_begin(&callbacks);
  file->module = dwfl_report_elf(file->session, file->name, path, descriptor, 0, true);
  dwfl_report_end(file->session, NULL, NULL);
  return file->module != NULL;
}

ObjectFile *LoadObjectFile(const char *path) {
  ObjectFile *file = g_new(ObjectFile, 1);
  *file = (ObjectFile){.name = g_path_get_basename(path), .symbols = NEW_GARRAY(Symbol)};
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return file;
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !OpenModule(file, path, descriptor)) {
    close(descriptor);
    return file;
  }
  Dwarf_Addr bias;
  GElf_Ehdr header;
  file->elf = dwfl_module_getelf(file->module, &bias);
  file->entry = gelf_getehdr(file->elf, &header) ? header.e_entry : 0;
  file->modified = status.st_mtime;
  ReadSymbols(file);
  return file;
}

void FreeObjectFile(ObjectFile *file) {
  if (file->debug)
    file->free_debug(file->debug);
  dwfl_end(file->session);
  g_array_set_clear_func(file->symbols, ClearSymbol);
  g_array_unref(file->symbols);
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

bool IsInStub(const ObjectFile *file, uint64_t address) {
  size_t names;
  if (elf_getshdrstrndx(file->elf, &names) != 0)
    return false;
  GElf_Shdr header;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
    if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR &&
        address - header.sh_addr < header.sh_size) {
      const char *name = elf_strptr(file->elf, names, header.sh_name);
      return name && g_str_has_prefix(name, ".plt");
    }
  return false;
}

bool MentionsSymbol(const ObjectFile *file, const char *name) {
  int count = file->module ? dwfl_module_getsymtab(file->module) : 0;
  size_t length = strlen(name);
  for (int i = 0; i < count; i++) {
    GElf_Sym entry;
    const char *known = dwfl_module_getsym(file->module, i, &entry, NULL);
    if (known && strncmp(known, name, length) == 0 && strcspn(known, "@") == length)
      return true;
  }
  return false;
}
