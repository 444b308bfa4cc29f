// The objects look like GNU as's: local symbols first, and a reference to a local label written as
// its section plus an addend. libelf lays out the file and turns the tables big-endian.
#include "benchmarks/workload/object_writer.h"

#include "linker/target/m68k.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include <errno.h>
#include <libelf.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PART_ALIGNMENT = 2, TABLE_ALIGNMENT = 4 };

static const struct {
  const char *name;
  uint32_t flags;
} parts[PART_COUNT] = {
    [PART_TEXT] = {".text", SHF_ALLOC | SHF_EXECINSTR},
    [PART_DATA] = {".data", SHF_ALLOC | SHF_WRITE},
    [PART_CONSTANTS] = {".rodata", SHF_ALLOC},
    [PART_MESSAGES] = {".rodata.messages", SHF_ALLOC},
    [PART_STARTUP] = {".text.startup", SHF_ALLOC | SHF_EXECINSTR},
};

typedef struct {
  Elf *elf;
  const Assembly *assembly;
  GString *strings; // of symbols and of sections
  GArray *symbols;  // Elf32_Sym
  GArray *relocs[PART_COUNT];
  uint32_t section_of_part[PART_COUNT]; // also the number of that section's symbol
  uint32_t *symbol_of_label;
} Writer;

static uint32_t AddString(Writer *writer, const char *prefix, const char *text) {
  uint32_t offset = (uint32_t)writer->strings->len;
  g_string_append_printf(writer->strings, "%s%s%c", prefix, text, '\0');
  return offset;
}

// libelf keeps the pointer to the contents. Returns the section's number.
static uint32_t AddSection(Writer *writer, Elf32_Shdr header, Elf_Type type, const void *contents,
                           size_t size) {
  Elf_Scn *section = elf_newscn(writer->elf);
  Elf_Data *data = elf_newdata(section);
  if (data == NULL)
    g_error("libelf: %s", elf_errmsg(-1));
  *data = (Elf_Data){.d_buf = (void *)contents,
                     .d_type = type,
                     .d_version = EV_CURRENT,
                     .d_size = size,
                     .d_align = MAX(header.sh_addralign, 1)};
  *elf32_getshdr(section) = header;
  return (uint32_t)elf_ndxscn(section);
}

static void AddSymbol(Writer *writer, Elf32_Sym symbol) {
  g_array_append_val(writer->symbols, symbol);
}

static void AddParts(Writer *writer) {
  for (Part part = 0; part < PART_COUNT; part++) {
    const GByteArray *bytes = writer->assembly->bytes[part];
    if (bytes->len == 0)
      continue;
    Elf32_Shdr header = {.sh_name = AddString(writer, "", parts[part].name),
                         .sh_type = SHT_PROGBITS,
                         .sh_flags = parts[part].flags,
                         .sh_addralign = PART_ALIGNMENT};
    writer->section_of_part[part] = AddSection(writer, header, ELF_T_BYTE, bytes->data, bytes->len);
    AddSymbol(writer, (Elf32_Sym){.st_info = ELF32_ST_INFO(STB_LOCAL, STT_SECTION),
                                  .st_shndx = (Elf32_Section)writer->section_of_part[part]});
  }
}

static void AddLabels(Writer *writer, unsigned binding) {
  for (Label label = 0; label < writer->assembly->labels->len; label++) {
    const LabelInfo *info = LabelAt(writer->assembly, label);
    if (info->is_global != (binding == STB_GLOBAL))
      continue;
    writer->symbol_of_label[label] = writer->symbols->len;
    uint32_t section = info->is_defined ? writer->section_of_part[info->part] : SHN_UNDEF;
    AddSymbol(writer, (Elf32_Sym){.st_name = AddString(writer, "", info->name),
                                  .st_value = info->offset,
                                  .st_size = info->size,
                                  .st_info = (uint8_t)ELF32_ST_INFO(binding, info->type),
                                  .st_shndx = (Elf32_Section)section});
  }
}

static Elf32_Rela RelocOf(const Writer *writer, const Fixup *fixup) {
  const LabelInfo *target = LabelAt(writer->assembly, fixup->target);
  uint32_t symbol = target->is_global ? writer->symbol_of_label[fixup->target]
                                      : writer->section_of_part[target->part];
  // A byte branch counts from the end of its field, and a relocation from the start.
  int32_t bias = fixup->type == R_68K_PC8 ? -1 : 0;
  return (Elf32_Rela){fixup->offset, ELF32_R_INFO(symbol, fixup->type),
                      (target->is_global ? 0 : (int32_t)target->offset) + bias};
}

static void AddRelocs(Writer *writer, Part part, uint32_t symbol_table) {
  GArray *relocs = writer->relocs[part] = NEW_GARRAY(Elf32_Rela);
  FOR_EACH (Fixup, fixup, writer->assembly->fixups[part]) {
    Elf32_Rela reloc = RelocOf(writer, fixup);
    g_array_append_val(relocs, reloc);
  }
  if (relocs->len == 0)
    return;
  Elf32_Shdr header = {.sh_name = AddString(writer, ".rela", parts[part].name),
                       .sh_type = SHT_RELA,
                       .sh_flags = SHF_INFO_LINK,
                       .sh_link = symbol_table,
                       .sh_info = writer->section_of_part[part],
                       .sh_addralign = TABLE_ALIGNMENT,
                       .sh_entsize = sizeof(Elf32_Rela)};
  AddSection(writer, header, ELF_T_RELA, relocs->data, relocs->len * sizeof(Elf32_Rela));
}

static void AddNote(Writer *writer, const char *name, const char *text, size_t size) {
  Elf32_Shdr header = {.sh_name = AddString(writer, "", name), .sh_type = SHT_PROGBITS};
  AddSection(writer, header, ELF_T_BYTE, text, size);
}

// Returns the number of the string table.
static uint32_t AddAllSections(Writer *writer) {
  AddString(writer, "", "");
  AddSymbol(writer, (Elf32_Sym){0});
  AddParts(writer);
  AddNote(writer, ".comment", GENERATOR_MARK, sizeof GENERATOR_MARK);
  AddNote(writer, ".note.GNU-stack", "", 0);

  AddLabels(writer, STB_LOCAL);
  Elf32_Shdr symbols_header = {.sh_name = AddString(writer, "", ".symtab"),
                               .sh_type = SHT_SYMTAB,
                               .sh_info = writer->symbols->len,
                               .sh_addralign = TABLE_ALIGNMENT,
                               .sh_entsize = sizeof(Elf32_Sym)};
  AddLabels(writer, STB_GLOBAL);
  AddSymbol(writer, (Elf32_Sym){.st_name = AddString(writer, "", M68K_CUTTABLE_MARK),
                                .st_info = ELF32_ST_INFO(STB_WEAK, STT_NOTYPE),
                                .st_shndx = SHN_ABS});
  uint32_t symbols = AddSection(writer, symbols_header, ELF_T_SYM, writer->symbols->data,
                                writer->symbols->len * sizeof(Elf32_Sym));
  for (Part part = 0; part < PART_COUNT; part++)
    AddRelocs(writer, part, symbols);

  Elf32_Shdr strings_header = {.sh_name = AddString(writer, "", ".strtab"), .sh_type = SHT_STRTAB};
  uint32_t strings =
      AddSection(writer, strings_header, ELF_T_BYTE, writer->strings->str, writer->strings->len);
  elf32_getshdr(elf_getscn(writer->elf, symbols))->sh_link = strings;
  return strings;
}

// Returns the file's size, or -1.
static int64_t WriteToDescriptor(const Assembly *assembly, int descriptor) {
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
  Elf32_Ehdr *header = elf32_newehdr(elf);
  if (header == NULL)
    return -1;
  header->e_ident[EI_DATA] = ELFDATA2MSB;
  header->e_type = ET_REL;
  header->e_machine = EM_68K;
  header->e_version = EV_CURRENT;

  g_autoptr(GString) strings = g_string_new(NULL);
  g_autoptr(GArray) symbols = NEW_GARRAY(Elf32_Sym);
  g_autofree uint32_t *symbol_of_label = g_new0(uint32_t, assembly->labels->len);
  Writer writer = {elf, assembly, strings, symbols, .symbol_of_label = symbol_of_label};
  header->e_shstrndx = (Elf32_Half)AddAllSections(&writer);
  int64_t size = elf_update(elf, ELF_C_WRITE);
  elf_end(elf);
  for (Part part = 0; part < PART_COUNT; part++)
    g_array_unref(writer.relocs[part]);
  return size;
}

// libelf writes only to files, and most of these objects go into an archive.
GBytes *WriteObject(const Assembly *assembly, GError **error) {
  int descriptor = memfd_create("object", MFD_CLOEXEC);
  int64_t size = descriptor < 0 ? -1 : WriteToDescriptor(assembly, descriptor);
  g_autofree void *bytes = size < 0 ? NULL : g_malloc((size_t)size);
  bool is_written = size >= 0 && pread(descriptor, bytes, (size_t)size, 0) == size;
  if (!is_written)
    SetError(error, "cannot write an object: %s", g_strerror(errno));
  close(descriptor);
  return is_written ? g_bytes_new(bytes, (size_t)size) : NULL;
}
