// The file is made in chunks of neighbouring input sections. Each is copied into a buffer,
// relocated, hashed and written while it is still in the cache, and the next chunk reuses the
// buffer. Mapping the whole file instead would cost a page fault for every 4 KiB of it.
//
// Where the chunks end depends on the layout alone, so the build id does not depend on the threads.
#include "linker/output/write.h"

#include "linker/arrange/notes.h"
#include "linker/arrange/sections.h"
#include "linker/output/file.h"
#include "linker/output/headers.h"
#include "linker/output/relocate.h"
#include "linker/output/unwind.h"
#include "linker/relax/cuts.h"
#include "linker/support/parallel.h"
#include <stdlib.h>

// One shared library fewer to load at the start of each link.
#define XXH_INLINE_ALL
#include <xxhash.h>

enum { CHUNK_BYTES = 128 << 10, EXECUTABLE_MODE = 0777 };

typedef XXH128_canonical_t Digest;
_Static_assert(sizeof(Digest) == BUILD_ID_BYTES, "a digest fills the build id");

// Members of one output section, with the padding behind each.
typedef struct {
  InputSection **items;
  uint32_t count;
  uint64_t end; // an address
} Chunk;

typedef struct {
  const Link *link;
  OutputFile file;
  VECTOR(Chunk) chunks;
  Digest *digests; // one a chunk, and one for the file header
} Writer;

ATPOS_HELPER Digest HashBytes(const void *bytes, size_t size) {
  Digest digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes, size));
  return digest;
}

ATPOS_HELPER void SplitIntoChunks(Writer *writer, const OutputSection *output) {
  InputSection **members = output->members.items;
  for (uint32_t first = 0, next = 1; next <= output->members.count; next++) {
    bool is_last = next == output->members.count;
    uint64_t end = is_last ? output->address + output->size : members[next]->address;
    if (is_last || end - members[first]->address >= CHUNK_BYTES ||
        members[next]->size >= CHUNK_BYTES) {
      PUSH(writer->chunks, (Chunk){members + first, next - first, end});
      first = next;
    }
  }
}

ATPOS_HELPER void ReverseWords(uint8_t *bytes, uint64_t size, unsigned word_size) {
  uint64_t count = size / word_size;
  for (uint64_t at = 0; at < count / 2 * word_size; at++) {
    uint8_t *mirror = &bytes[(count - 1 - at / word_size) * word_size + at % word_size];
    uint8_t byte = *mirror;
    *mirror = bytes[at];
    bytes[at] = byte;
  }
}

ATPOS_HELPER void BuildSection(const Link *link, const InputSection *section, uint8_t *copy) {
  if (!section->bytes) {
    memset(copy, 0, section->size);
    return;
  }
  CopyRemainingBytes(link, section, copy);
  MendUnwindTable(link, section, copy);
  ApplyRelocs(link, section, copy);
  if (IsBackwardArray(section))
    ReverseWords(copy, section->final_size, WordSize(link));
}

// Code runs through the padding between the pieces of .init, so that has to be nops.
ATPOS_HELPER uint8_t *BuildChunk(const Link *link, const Chunk *chunk) {
  uint64_t start = chunk->items[0]->address;
  uint8_t *buffer = AllocateBuffer(chunk->end - start);
  for (uint32_t at = 0; at < chunk->count; at++) {
    const InputSection *section = chunk->items[at];
    BuildSection(link, section, buffer + (section->address - start));
    uint64_t gap = section->address + section->final_size;
    uint64_t gap_end = at + 1 < chunk->count ? chunk->items[at + 1]->address : chunk->end;
    if (section->output->flags & SHF_EXECINSTR)
      link->arch->fill_with_nops(buffer + (gap - start), gap_end - gap);
    else
      memset(buffer + (gap - start), 0, gap_end - gap);
  }
  return buffer;
}

UNTRACED static void WriteChunk(void *context, uint32_t number) {
  const Writer *writer = context;
  const Chunk *chunk = &writer->chunks.items[number];
  const InputSection *first = chunk->items[0];
  uint64_t size = chunk->end - first->address;
  // The linker's own tables are finished already.
  bool is_finished = !first->object && first->size == size;
  uint8_t *buffer = is_finished ? NULL : BuildChunk(writer->link, chunk);
  const uint8_t *bytes = buffer ? buffer : first->bytes;
  if (writer->link->build_id)
    writer->digests[number] = HashBytes(bytes, size);
  WriteAt(&writer->file, first->output->file_offset + (first->address - first->output->address),
          bytes, size);
  free(buffer);
}

ATPOS_HELPER void WriteBlock(const Writer *writer, Block block) {
  WriteAt(&writer->file, block.file_offset, block.bytes, block.size);
}

static void WriteBuildId(const Writer *writer, Block file_header) {
  writer->digests[writer->chunks.count] = HashBytes(file_header.bytes, file_header.size);
  Digest id = HashBytes(writer->digests, (writer->chunks.count + 1) * sizeof(Digest));
  const OutputSection *note = writer->link->build_id->output;
  WriteAt(&writer->file, note->file_offset + note->size - sizeof id, &id, sizeof id);
}

void WriteOutput(Link *link) {
  Headers headers = link->options.binary ? (Headers){0} : BuildHeaders(link);
  Writer writer = {.link = link};
  FOR_EACH (output, link->outputs)
    if ((*output)->type != SHT_NOBITS && (*output)->size > 0)
      SplitIntoChunks(&writer, *output);
  writer.digests = ARENA_ARRAY(Digest, writer.chunks.count + 1);

  writer.file = CreateOutputFile(link->options.output, link->file_size, EXECUTABLE_MODE);
  ParallelFor(writer.chunks.count, WriteChunk, &writer);
  WriteBlock(&writer, headers.file_header);
  WriteBlock(&writer, headers.section_headers);
  if (link->build_id)
    WriteBuildId(&writer, headers.file_header);
  CommitOutputFile(&writer.file);
  free(writer.chunks.items);
}
