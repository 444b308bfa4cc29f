// A program is two loaded segments: the headers, code and constants, then the writable data. They
// follow each other in the file with no gap. In memory the second lies one page further, so that no
// page needs two sets of permissions and each address still equals its offset modulo the page size.
//
//     file     | headers | code | constants | thread data | data | debug | symbols |
//     memory   | headers | code | constants |   ...   | thread data | data | zeros |
//
// A flash image is the memory itself, from the first section to the last that has contents.
#include "linker/output/layout.h"

#include "linker/arrange/linker_symbols.h"
#include "linker/arrange/sections.h"
#include "linker/support/link_limits.h"
#include "linker/support/parallel.h"
#include "linker/target/emit.h"
#include <inttypes.h>

// Two to load, thread-local data and the stack; notes come on top.
enum { USUAL_SEGMENTS = 4, STACK_ALIGNMENT = 16, GLOBALS_PER_JOB = 1 << 13 };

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
  uint64_t segments = USUAL_SEGMENTS;
  FOR_EACH (output, link->outputs)
    segments += (*output)->rank == RANK_NOTE;
  return SIZE_OF(link, Ehdr) + segments * SIZE_OF(link, Phdr);
}

// Sets the address of the file's first byte, and returns that of the first section.
static uint64_t PlaceImage(Link *link) {
  const Options *options = &link->options;
  uint64_t page = link->target->page_size;
  uint64_t base = options->base_kind == BASE_DEFAULT ? link->target->image_base : options->base;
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
  bool is_writable = false;
  link->file_size = address - address_of_file;
  FOR_EACH (item, link->outputs) {
    OutputSection *output = *item;
    if (output->rank == RANK_NOT_LOADED)
      break;
    if (output->rank >= RANK_THREAD_DATA && !is_writable && address > first_address) {
      address += link->target->page_size;
      address_of_file += link->options.binary ? 0 : link->target->page_size;
    }
    is_writable = output->rank >= RANK_THREAD_DATA;

    PlaceMembers(output, AlignUp(address, output->alignment));
    uint64_t end = output->address + output->size;
    if (end < address || (!link->target->is_64_bit && end > UINT32_MAX))
      Fail("%s does not fit into the address space of %s", output->name, link->target->name);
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

ATPOS_HELPER ProgramSegment SegmentAt(uint32_t type, const OutputSection *first) {
  return (ProgramSegment){type, PF_R, first->file_offset, first->address, 0, 0, first->alignment};
}

ATPOS_HELPER void Cover(ProgramSegment *segment, const OutputSection *output) {
  if (output->size == 0)
    return;
  segment->memory_size = output->address + output->size - segment->address;
  if (output->type != SHT_NOBITS)
    segment->file_size = segment->memory_size;
  if (segment->type == PT_LOAD)
    segment->flags |=
        (output->flags & SHF_WRITE ? PF_W : 0) | (output->flags & SHF_EXECINSTR ? PF_X : 0);
}

// A segment over the sections of these ranks; of type PT_NULL if there are none.
static ProgramSegment SpanRanks(const Link *link, uint32_t type, Rank first, Rank last) {
  ProgramSegment segment = {.type = PT_NULL};
  FOR_EACH (output, link->outputs) {
    Rank rank = (*output)->rank;
    if (rank < first || rank > last || (rank == RANK_THREAD_ZEROS && type == PT_LOAD))
      continue;
    if (segment.type == PT_NULL)
      segment = SegmentAt(type, *output);
    Cover(&segment, *output);
  }
  if (type == PT_LOAD)
    segment.alignment = link->target->page_size;
  return segment;
}

ATPOS_HELPER void AddSegment(Link *link, ProgramSegment segment) {
  if (segment.memory_size > 0)
    PUSH(link->segments, segment);
}

static void DescribeSegments(Link *link) {
  ProgramSegment code = SpanRanks(link, PT_LOAD, RANK_TEXT, RANK_READ_ONLY);
  // glibc finds its own program headers through __ehdr_start, so they are loaded too.
  if (code.type == PT_LOAD && link->image_address <= code.address) {
    code.file_size = code.memory_size += code.file_offset;
    code.address = link->image_address;
    code.file_offset = 0;
  }
  AddSegment(link, code);
  AddSegment(link, SpanRanks(link, PT_LOAD, RANK_THREAD_DATA, RANK_ZEROS));

  ProgramSegment thread_data = SpanRanks(link, PT_TLS, RANK_THREAD_DATA, RANK_THREAD_ZEROS);
  link->thread_data_address = thread_data.address;
  AddSegment(link, thread_data);

  FOR_EACH (output, link->outputs)
    if ((*output)->rank == RANK_NOTE) {
      ProgramSegment note = SegmentAt(PT_NOTE, *output);
      Cover(&note, *output);
      AddSegment(link, note);
    }

  ProgramSegment stack = {PT_GNU_STACK, PF_R | PF_W, .alignment = STACK_ALIGNMENT};
  FOR_EACH (object, link->objects)
    if ((*object)->wants_executable_stack || link->options.executable_stack)
      stack.flags |= PF_X;
  PUSH(link->segments, stack);
}

UNTRACED static void PlaceGlobals(void *context, uint32_t job) {
  const SymbolTable *symbols = context;
  for (NameId id = job * GLOBALS_PER_JOB;
       id < (job + 1) * GLOBALS_PER_JOB && id < symbols->globals.count; id++) {
    Global *global = &symbols->globals.items[id];
    global->address = FinalAddress(global->section, global->value);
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
  DescribeSegments(link);
  PlaceLinkerSymbols(link);
  ParallelFor(link->symbols.globals.count / GLOBALS_PER_JOB + 1, PlaceGlobals, &link->symbols);
}
