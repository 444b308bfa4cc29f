// The model answer to the lab 'lister'. The starter calls the kernel for each byte of a name, and
// for each field that it prints. This maps the file, which may still be larger than memory, and
// prints through stdio's buffer. Only OpenObject, ReadAt, Print and the end of main differ.
#include <ctype.h>
#include <elf.h>
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  const char *path;
  const char *bytes;
  uint64_t size;
  Elf64_Ehdr header;
} Object;

typedef struct {
  uint64_t defined;
  uint64_t undefined;
  uint64_t bytes;
} Totals;

// ---- Reading -----------------------------------------------------------------------------------

static void ReadAt(const Object *object, uint64_t offset, void *bytes, size_t size) {
  if (offset > object->size || size > object->size - offset)
    error(EXIT_FAILURE, 0, "%s: is cut short", object->path);
  memcpy(bytes, object->bytes + offset, size);
}

static Object OpenObject(const char *path) {
  int descriptor = open(path, O_RDONLY);
  struct stat status;
  if (descriptor < 0 || fstat(descriptor, &status) != 0)
    error(EXIT_FAILURE, errno, "%s", path);
  Object object = {.path = path, .size = (uint64_t)status.st_size};
  object.bytes = mmap(NULL, object.size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (object.bytes == MAP_FAILED)
    error(EXIT_FAILURE, errno, "%s", path);
  close(descriptor);
  ReadAt(&object, 0, &object.header, sizeof object.header);
  if (memcmp(object.header.e_ident, ELFMAG, SELFMAG) != 0 ||
      object.header.e_ident[EI_CLASS] != ELFCLASS64)
    error(EXIT_FAILURE, 0, "%s: is no 64-bit ELF file", path);
  return object;
}

static Elf64_Shdr SectionAt(const Object *object, uint32_t number) {
  Elf64_Shdr section;
  ReadAt(object, object->header.e_shoff + number * sizeof section, &section, sizeof section);
  return section;
}

static Elf64_Sym SymbolAt(const Object *object, const Elf64_Shdr *table, uint64_t number) {
  Elf64_Sym symbol;
  ReadAt(object, table->sh_offset + number * sizeof symbol, &symbol, sizeof symbol);
  return symbol;
}

// The name is good until the next call.
static const char *NameOf(const Object *object, const Elf64_Shdr *table, const Elf64_Sym *symbol) {
  static char *name;
  static size_t room;
  uint64_t start = SectionAt(object, table->sh_link).sh_offset + symbol->st_name;
  for (size_t length = 0;; length++) {
    if (length == room && (name = realloc(name, room = 2 * room + 64)) == NULL)
      error(EXIT_FAILURE, 0, "out of memory");
    ReadAt(object, start + length, &name[length], 1);
    if (name[length] == '\0')
      return name;
  }
}

// nm's letters. A capital means that other files can see the symbol.
static char KindOf(const Object *object, const Elf64_Sym *symbol) {
  bool is_weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
  if (symbol->st_shndx == SHN_UNDEF)
    return is_weak ? 'w' : 'U';
  if (is_weak)
    return 'W';
  char kind = 'a';
  if (symbol->st_shndx < SHN_LORESERVE) {
    Elf64_Shdr section = SectionAt(object, symbol->st_shndx);
    if (section.sh_flags & SHF_EXECINSTR)
      kind = 't';
    else if (section.sh_type == SHT_NOBITS)
      kind = 'b';
    else
      kind = section.sh_flags & SHF_WRITE ? 'd' : 'r';
  }
  if (ELF64_ST_BIND(symbol->st_info) != STB_LOCAL)
    kind = (char)toupper(kind);
  return kind;
}

// ---- Printing ----------------------------------------------------------------------------------

static void Print(const char *text) {
  fputs(text, stdout);
}

// With zeros in front, up to `width` digits. printf would have to parse its format each time.
static void PrintNumber(uint64_t number, unsigned base, int width) {
  char digits[32] = "";
  char *first = &digits[sizeof digits - 1];
  do {
    *--first = "0123456789abcdef"[number % base];
    number /= base;
  } while (--width > 0 || number > 0);
  Print(first);
}

static void PrintSymbol(const Elf64_Sym *symbol, char kind, const char *name) {
  PrintNumber(symbol->st_value, 16, 16);
  Print(" ");
  PrintNumber(symbol->st_size, 16, 8);
  Print((char[]){' ', kind, ' ', '\0'});
  Print(name);
  Print("\n");
}

static void PrintTotals(const Totals *totals) {
  PrintNumber(totals->defined, 10, 1);
  Print(" defined in ");
  PrintNumber(totals->bytes, 10, 1);
  Print(" bytes, and ");
  PrintNumber(totals->undefined, 10, 1);
  Print(" undefined\n");
}

// ---- Listing -----------------------------------------------------------------------------------

// The first symbol of a table is always empty.
static void ListTable(const Object *object, const Elf64_Shdr *table, Totals *totals) {
  for (uint64_t number = 1; number < table->sh_size / sizeof(Elf64_Sym); number++) {
    Elf64_Sym symbol = SymbolAt(object, table, number);
    PrintSymbol(&symbol, KindOf(object, &symbol), NameOf(object, table, &symbol));
    if (symbol.st_shndx == SHN_UNDEF) {
      totals->undefined++;
    } else {
      totals->defined++;
      totals->bytes += symbol.st_size;
    }
  }
}

int main(int argc, char **argv) {
  if (argc != 2)
    error(2, 0, "name an ELF file");
  Object object = OpenObject(argv[1]);
  Totals totals = {0};
  for (uint32_t number = 0; number < object.header.e_shnum; number++) {
    Elf64_Shdr section = SectionAt(&object, number);
    if (section.sh_type == SHT_SYMTAB)
      ListTable(&object, &section, &totals);
  }
  PrintTotals(&totals);
  if (fflush(stdout) != 0 || ferror(stdout))
    error(EXIT_FAILURE, errno, "cannot print");
}
