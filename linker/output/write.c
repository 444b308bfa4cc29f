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
#include "linker/output/symbol_table.h"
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
  Digest *digests; // one a chunk, two a slice of symbols, and one for the file header
  uint32_t digest_count;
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

// `digest` is the number of the one that is to stand for the block in the build id.
ATPOS_HELPER void WriteHashed(const Writer *writer, uint32_t digest, uint64_t file_offset,
                              const uint8_t *bytes, size_t size) {
  if (writer->link->build_id)
    writer->digests[digest] = HashBytes(bytes, size);
  WriteAt(&writer->file, file_offset, bytes, size);
}

ATPOS_HELPER void WriteChunk(const Writer *writer, uint32_t number) {
  const Chunk *chunk = &writer->chunks.items[number];
  const InputSection *first = chunk->items[0];
  uint64_t size = chunk->end - first->address;
  // The linker's own tables are finished already.
  bool is_finished = !first->object && first->size == size;
  uint8_t *buffer = is_finished ? NULL : BuildChunk(writer->link, chunk);
  WriteHashed(writer, number,
              first->output->file_offset + (first->address - first->output->address),
              buffer ? buffer : first->bytes, size);
  free(buffer);
}

ATPOS_HELPER void WriteSymbolSlice(const Writer *writer, uint32_t number) {
  SymbolSlice slice = BuildSymbolSlice(writer->link, number);
  const Block blocks[] = {slice.entries, slice.names};
  for (uint32_t at = 0; at < LENGTH(blocks); at++) {
    WriteHashed(writer, writer->chunks.count + 2 * number + at, blocks[at].file_offset,
                blocks[at].bytes, blocks[at].size);
    free(blocks[at].bytes);
  }
}

UNTRACED static void WriteChunkOrSlice(void *context, uint32_t number) {
  const Writer *writer = context;
  if (number < writer->chunks.count)
    WriteChunk(writer, number);
  else
    WriteSymbolSlice(writer, number - writer->chunks.count);
}

ATPOS_HELPER void WriteBlock(const Writer *writer, Block block) {
  WriteAt(&writer->file, block.file_offset, block.bytes, block.size);
}

static void WriteBuildId(const Writer *writer, Block file_header) {
  writer->digests[writer->digest_count - 1] = HashBytes(file_header.bytes, file_header.size);
  Digest id = HashBytes(writer->digests, writer->digest_count * sizeof(Digest));
  const OutputSection *note = writer->link->build_id->output;
  WriteAt(&writer->file, note->file_offset + note->size - sizeof id, &id, sizeof id);
}

void WriteOutput(Link *link) {
  Headers headers = link->options.binary ? (Headers){0} : BuildHeaders(link);
  Writer writer = {.link = link};
  FOR_EACH (output, link->outputs)
    if ((*output)->type != SHT_NOBITS && (*output)->size > 0 && !(*output)->is_sliced)
      SplitIntoChunks(&writer, *output);
  writer.digest_count = writer.chunks.count + 2 * CountSymbolSlices(link) + 1;
  writer.digests = ARENA_ARRAY(Digest, writer.digest_count);

  writer.file = CreateOutputFile(link->options.output, link->file_size, EXECUTABLE_MODE);
  ParallelFor(writer.chunks.count + CountSymbolSlices(link), WriteChunkOrSlice, &writer);
  WriteBlock(&writer, headers.file_header);
  WriteBlock(&writer, headers.section_headers);
  if (link->build_id)
    WriteBuildId(&writer, headers.file_header);
  CommitOutputFile(&writer.file);
  free(writer.chunks.items);
}
