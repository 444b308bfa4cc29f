// A program is loaded as two ranges: the headers, code and constants, then the writable data. They
// follow each other in the file with no gap. In memory the second lies one page further, so that no
// page needs two sets of permissions and each address still equals its offset modulo the page size.
//
//     file     | headers | code | constants | thread data | data | debug | symbols |
//     memory   | headers | code | constants |   ...   | thread data | data | zeros |
//
// A flash image is the memory itself, from the first section to the last that has contents.
#include "linker/output/layout.h"

#include "linker/arrange/sections.h"
#include "linker/output/place_symbols.h"
#include "linker/output/program_headers.h"
#include "linker/support/link_limits.h"
#include "linker/target/emit.h"
#include <inttypes.h>

ATPOS_HELPER void FindAlignment(OutputSection *output) {
  FOR_EACH (member, output->members)
    if (output->alignment < (*member)->alignment)
      output->alignment = (*member)->alignment;
}

ATPOS_HELPER void PlaceMembers(OutputSection *output, uint64_t address) {
  output->address = address;
  FOR_EACH (member, output->members) {
    (*member)->address = AlignUp(address, (*member)->alignment);
    address = (*member)->address + (*member)->final_size;
    uint64_t most = output->type == SHT_NOBITS ? MOST_EMPTY_BYTES : MOST_CONTENT_BYTES;
    if (address - output->address > most)
      FailTooLarge(*member);
  }
  output->size = address - output->address;
}

UNTRACED void AppendToFile(Link *link, OutputSection *output) {
  PlaceMembers(output, 0);
  output->file_offset = AlignUp(link->file_size, output->alignment);
  if (output->type != SHT_NOBITS)
    link->file_size = output->file_offset + output->size;
}

static uint64_t SizeOfHeaders(const Link *link) {
  return SIZE_OF(link, Ehdr) + MostProgramHeaders(link) * SIZE_OF(link, Phdr);
}

// Sets the address of the file's first byte, and returns that of the first section.
static uint64_t PlaceImage(Link *link) {
  const Options *options = &link->options;
  uint64_t page = PageSize(link);
  uint64_t base =
      options->base_kind == BASE_DEFAULT ? AlignUp(link->arch->image_base, page) : options->base;
  bool is_first_section = options->binary || options->base_kind == BASE_OF_TEXT;
  uint64_t alignment = is_first_section ? link->outputs.items[0]->alignment : page;
  if (base % alignment != 0)
    Fail("the base address 0x%" PRIx64 " is not a multiple of %" PRIu64 ", as %s needs", base,
         alignment, is_first_section ? link->outputs.items[0]->name : "a page");
  if (options->binary || !is_first_section) {
    link->image_address = base;
    return options->binary ? base : base + SizeOfHeaders(link);
  }
  // With no room below the code this wraps around, and the headers are not loaded.
  link->image_address = (base - SizeOfHeaders(link)) & ~(page - 1);
  return base;
}

// The thread-local block is copied as a whole, so it starts as aligned as any part of it.
ATPOS_HELPER void AlignThreadData(Link *link) {
  OutputSection *data = FindOutputSection(link, ".tdata");
  const OutputSection *zeros = FindOutputSection(link, ".tbss");
  if (data && zeros && data->alignment < zeros->alignment)
    data->alignment = zeros->alignment;
}

static void PlaceLoadedSections(Link *link) {
  uint64_t address = PlaceImage(link);
  uint64_t first_address = address;
  uint64_t address_of_file = link->image_address;
  Rank previous_rank = RANK_TEXT;
  link->file_size = address - address_of_file;
  FOR_EACH (item, link->outputs) {
    OutputSection *output = *item;
    if (output->rank == RANK_NOT_LOADED)
      break;
    if (output->rank >= RANK_THREAD_DATA && previous_rank < RANK_THREAD_DATA &&
        address > first_address) {
      address += PageSize(link);
      address_of_file += link->options.binary ? 0 : PageSize(link);
    }
    // Only whole pages can be made read-only.
    if (HasRelro(link) && previous_rank == RANK_FIXED_DATA && output->rank > RANK_FIXED_DATA)
      address = AlignUp(address, PageSize(link));
    previous_rank = output->rank;

    PlaceMembers(output, AlignUp(address, output->alignment));
    uint64_t end = output->address + output->size;
    if (end < address || (!link->arch->is_64_bit && end > UINT32_MAX))
      Fail("%s does not fit into the address space of %s", output->name, link->arch->name);
    output->file_offset = output->address - address_of_file;
    if (output->type != SHT_NOBITS && (output->size > 0 || !link->options.binary))
      link->file_size = output->file_offset + output->size;
    if (link->file_size > MOST_CONTENT_BYTES)
      FailTooLarge(output->members.items[0]);
    // Each thread gets its own zeros, so they take no room here.
    if (output->rank != RANK_THREAD_ZEROS)
      address = end;
  }
}

void LayOut(Link *link) {
  FOR_EACH (output, link->outputs)
    FindAlignment(*output);
  AlignThreadData(link);
  PlaceLoadedSections(link);
  if (!link->options.binary)
    FOR_EACH (output, link->outputs)
      if ((*output)->rank == RANK_NOT_LOADED)
        AppendToFile(link, *output);
  AddProgramHeaders(link);
  PlaceSymbols(link);
}
