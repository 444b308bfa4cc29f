#include "linker/output/headers.h"

#include "linker/arrange/sections.h"
#include "linker/output/layout.h"
#include "linker/target/emit.h"
#include <inttypes.h>
#include <stdlib.h>

// As in GNU ld: a symbol, or else a number, or else the start of the code.
static uint64_t EntryAddress(Link *link) {
  const char *entry = link->options.entry;
  const Global *global = FindGlobal(&link->symbols, entry);
  if (global && IsDefined(global))
    return global->address;
  char *end;
  uint64_t address = strtoull(entry, &end, 0);
  if (end > entry && *end == '\0')
    return address;
  address = link->outputs.items[0]->address;
  Warn("warning: the entry symbol '%s' is not defined; the program starts at 0x%" PRIx64, entry,
       address);
  return address;
}

static void AddSectionNames(Link *link) {
  InputSection *table =
      AddOwnSection(link, (InputSection){.name = ".shstrtab", .type = SHT_STRTAB, .alignment = 1});
  table->size = 1;
  FOR_EACH (output, link->outputs)
    table->size += strlen((*output)->name) + 1;
  table->final_size = table->size;
  char *next = ARENA_BUFFER(table->size);
  table->bytes = (uint8_t *)next;
  FOR_EACH (output, link->outputs)
    next = stpcpy(next + 1, (*output)->name);
  AppendToFile(link, table->output);
}

ATPOS_HELPER uint64_t SizeOfEntries(const Link *link, const OutputSection *output) {
  if (output->type == SHT_SYMTAB)
    return SIZE_OF(link, Sym);
  return output->type == SHT_RELA ? SIZE_OF(link, Rela) : 0;
}

static Block BuildSectionHeaders(Link *link) {
  Block block = {.size = (link->outputs.count + 1) * SIZE_OF(link, Shdr),
                 .file_offset = AlignUp(link->file_size, WordSize(link))};
  block.bytes = ARENA_BUFFER(block.size);
  link->file_size = block.file_offset + block.size;

  Emitter out = EmitTo(link->arch, block.bytes + SIZE_OF(link, Shdr));
  uint64_t name = 1;
  FOR_EACH (item, link->outputs) {
    const OutputSection *output = *item;
    Emit32(&out, name);
    Emit32(&out, output->type);
    EmitWord(&out, output->flags);
    EmitWord(&out, output->address);
    EmitWord(&out, output->file_offset);
    EmitWord(&out, output->size);
    Emit32(&out, output->linked_to ? output->linked_to->number : 0);
    Emit32(&out, output->type == SHT_SYMTAB ? link->first_global_symbol : 0);
    EmitWord(&out, output->alignment);
    EmitWord(&out, SizeOfEntries(link, output));
    name += strlen(output->name) + 1;
  }
  return block;
}

ATPOS_HELPER void EmitProgramHeader(Emitter *out, const ProgramHeader *header) {
  Emit32(out, header->type);
  if (out->is_64_bit)
    Emit32(out, header->flags);
  EmitWord(out, header->file_offset);
  EmitWord(out, header->address);
  EmitWord(out, header->address); // the physical one
  EmitWord(out, header->file_size);
  EmitWord(out, header->memory_size);
  if (!out->is_64_bit)
    Emit32(out, header->flags);
  EmitWord(out, header->alignment);
}

static Block BuildFileHeader(Link *link, uint64_t section_headers) {
  Block block = {.size = SIZE_OF(link, Ehdr) + link->program_headers.count * SIZE_OF(link, Phdr)};
  block.bytes = ARENA_BUFFER(block.size);
  block.bytes[EI_MAG0] = ELFMAG0;
  block.bytes[EI_MAG1] = ELFMAG1;
  block.bytes[EI_MAG2] = ELFMAG2;
  block.bytes[EI_MAG3] = ELFMAG3;
  block.bytes[EI_CLASS] = link->arch->is_64_bit ? ELFCLASS64 : ELFCLASS32;
  block.bytes[EI_DATA] = link->arch->is_64_bit ? ELFDATA2LSB : ELFDATA2MSB;
  block.bytes[EI_VERSION] = EV_CURRENT;
  // Indirect functions are GNU's addition to ELF, and tools know them only in a file that says so.
  block.bytes[EI_OSABI] = link->stubs ? ELFOSABI_GNU : ELFOSABI_NONE;

  Emitter out = EmitTo(link->arch, block.bytes + EI_NIDENT);
  Emit16(&out, ET_EXEC);
  Emit16(&out, link->arch->machine);
  Emit32(&out, EV_CURRENT);
  EmitWord(&out, EntryAddress(link));
  EmitWord(&out, SIZE_OF(link, Ehdr)); // where the program headers are
  EmitWord(&out, section_headers);
  Emit32(&out, link->abi.flags);
  Emit16(&out, SIZE_OF(link, Ehdr));
  Emit16(&out, SIZE_OF(link, Phdr));
  Emit16(&out, link->program_headers.count);
  Emit16(&out, SIZE_OF(link, Shdr));
  Emit16(&out, link->outputs.count + 1);
  Emit16(&out, link->outputs.count); // the last section holds the sections' names
  FOR_EACH (header, link->program_headers)
    EmitProgramHeader(&out, header);
  return block;
}

Headers BuildHeaders(Link *link) {
  AddSectionNames(link);
  Block section_headers = BuildSectionHeaders(link);
  return (Headers){BuildFileHeader(link, section_headers.file_offset), section_headers};
}
