// Sections are for linkers and debuggers. To run a program, the kernel and the C library read only
// a short list of program headers, each of which says one thing about a range of bytes:
//
//     PT_LOAD           map these into memory, with these permissions
//     PT_TLS            give each thread a copy of these
//     PT_GNU_RELRO      make these read-only, once start-up is done with them
//     PT_GNU_EH_FRAME   here is the index of the unwind tables
//     PT_NOTE           here are notes, such as the build id
//     PT_GNU_STACK      no range, but the permissions of the stack
#include "linker/output/program_headers.h"

// Two to load, thread-local data and the stack.
enum { USUAL_HEADERS = 4, STACK_ALIGNMENT = 16 };

// The type of the header that points at this section alone, or PT_NULL.
ATPOS_HELPER uint32_t OwnHeaderType(const Link *link, const OutputSection *output) {
  if (output->members.items[0] == link->unwind_index)
    return PT_GNU_EH_FRAME;
  if (output->members.items[0] == link->attributes)
    return link->arch->abi->program_header_type;
  return output->rank == RANK_NOTE ? PT_NOTE : PT_NULL;
}

UNTRACED uint32_t MostProgramHeaders(const Link *link) {
  uint32_t count = USUAL_HEADERS + HasRelro(link);
  FOR_EACH (output, link->outputs)
    count += OwnHeaderType(link, *output) != PT_NULL;
  return count;
}

ATPOS_HELPER ProgramHeader HeaderAt(uint32_t type, const OutputSection *first) {
  return (ProgramHeader){type, PF_R, first->file_offset, first->address, 0, 0, first->alignment};
}

ATPOS_HELPER void Cover(ProgramHeader *header, const OutputSection *output) {
  if (output->size == 0)
    return;
  uint64_t size = output->address + output->size - header->address;
  if (output->flags & SHF_ALLOC)
    header->memory_size = size;
  if (output->type != SHT_NOBITS)
    header->file_size = size;
  if (header->type == PT_LOAD)
    header->flags |=
        (output->flags & SHF_WRITE ? PF_W : 0) | (output->flags & SHF_EXECINSTR ? PF_X : 0);
}

// A header over the sections of these ranks; of type PT_NULL if there are none.
static ProgramHeader SpanRanks(const Link *link, uint32_t type, Rank first, Rank last) {
  ProgramHeader header = {.type = PT_NULL};
  bool is_reported = false;
  FOR_EACH (output, link->outputs) {
    Rank rank = (*output)->rank;
    if (rank < first || rank > last || (rank == RANK_THREAD_ZEROS && type != PT_TLS))
      continue;
    if (header.type == PT_NULL)
      header = HeaderAt(type, *output);
    Cover(&header, *output);
    if (type != PT_LOAD || is_reported || !(header.flags & PF_W) || !(header.flags & PF_X))
      continue;
    is_reported = true;
    if (link->options.error_rwx_segments)
      Fail("--error-rwx-segments: %s makes memory both writable and executable", (*output)->name);
    if (link->options.warn_rwx_segments)
      Warn("warning: %s makes memory both writable and executable", (*output)->name);
  }
  if (type == PT_LOAD)
    header.alignment = PageSize(link);
  return header;
}

ATPOS_HELPER void AddUnlessEmpty(Link *link, ProgramHeader header) {
  if (header.memory_size > 0 || header.file_size > 0)
    PUSH(link->program_headers, header);
}

static void DescribeMemory(Link *link) {
  ProgramHeader code = SpanRanks(link, PT_LOAD, RANK_TEXT, RANK_READ_ONLY);
  // glibc finds its own program headers through __ehdr_start, so they are loaded too.
  if (code.type == PT_LOAD && link->image_address <= code.address) {
    code.file_size = code.memory_size += code.file_offset;
    code.address = link->image_address;
    code.file_offset = 0;
  }
  ProgramHeader data = SpanRanks(link, PT_LOAD, RANK_THREAD_DATA, RANK_ZEROS);
  ProgramHeader fixed = {0};
  if (HasRelro(link))
    fixed = SpanRanks(link, PT_GNU_RELRO, RANK_THREAD_DATA, RANK_FIXED_DATA);
  if (fixed.memory_size > 0) {
    // The C library leaves a last page that is not covered to its end writable.
    fixed.memory_size = AlignUp(fixed.address + fixed.memory_size, PageSize(link)) - fixed.address;
    fixed.alignment = 1;
    if (data.memory_size < fixed.memory_size)
      data.memory_size = fixed.memory_size;
  }
  ProgramHeader thread_data = SpanRanks(link, PT_TLS, RANK_THREAD_DATA, RANK_THREAD_ZEROS);
  link->thread_data_address = thread_data.address;

  AddUnlessEmpty(link, code);
  AddUnlessEmpty(link, data);
  AddUnlessEmpty(link, thread_data);
  AddUnlessEmpty(link, fixed);
}

// An object asks for this if it builds code on the stack, as gcc does for nested functions.
static bool IsStackExecutable(const Link *link) {
  if (link->options.stack == STACK_EXECUTABLE && link->options.warn_execstack)
    Warn("warning: -z execstack makes the stack executable");
  if (link->options.stack != STACK_AS_OBJECTS_ASK)
    return link->options.stack == STACK_EXECUTABLE;
  FOR_EACH (object, link->objects) {
    if (!(*object)->wants_executable_stack)
      continue;
    if (link->options.error_execstack)
      Fail("--error-execstack: %s asks for an executable stack", (*object)->name);
    if (link->options.warn_execstack)
      Warn("warning: %s asks for an executable stack", (*object)->name);
    return true;
  }
  return false;
}

void AddProgramHeaders(Link *link) {
  DescribeMemory(link);
  FOR_EACH (output, link->outputs) {
    ProgramHeader header = HeaderAt(OwnHeaderType(link, *output), *output);
    Cover(&header, *output);
    if (header.type != PT_NULL)
      AddUnlessEmpty(link, header);
  }
  uint32_t stack_flags = PF_R | PF_W | (IsStackExecutable(link) ? PF_X : 0);
  PUSH(link->program_headers,
       (ProgramHeader){PT_GNU_STACK, stack_flags, .alignment = STACK_ALIGNMENT});
}
