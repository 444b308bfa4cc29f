#include "linker/arrange/build_id.h"

#include "linker/target/emit.h"
#include <xxhash.h>

InputSection BlankBuildId(const Link *link) {
  size_t size = sizeof(Elf32_Nhdr) + sizeof ELF_NOTE_GNU + sizeof(Digest);
  uint8_t *bytes = ARENA_BUFFER(size);
  Emitter out = EmitTo(link->target, bytes);
  Emit32(&out, sizeof ELF_NOTE_GNU);
  Emit32(&out, sizeof(Digest));
  Emit32(&out, NT_GNU_BUILD_ID);
  memcpy(out.next, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU);
  return (InputSection){.name = ".note.gnu.build-id",
                        .bytes = bytes,
                        .size = size,
                        .type = SHT_NOTE,
                        .flags = SHF_ALLOC,
                        .alignment = sizeof(uint32_t)};
}

UNTRACED Digest HashBytes(const void *bytes, size_t size) {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes, size));
  Digest digest;
  memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
  return digest;
}
