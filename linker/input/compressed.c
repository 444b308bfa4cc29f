// Debug information is most of an object, and compresses well. Relocations count offsets in the
// plain bytes, so the linker has to unpack a section before it can use it. There are three forms:
//
//     marked by               starts with                          packed by
//     the flag SHF_COMPRESSED a header: method, size, alignment    zlib
//     the same                the same                             zstd
//     the name .zdebug_*      "ZLIB" and the size                  zlib
//
// libelf unpacks the two with zlib. It knows zstd only from version 0.189 on.
#include "linker/input/compressed.h"

#include "linker/support/link_limits.h"
#include <gelf.h>
#include <zstd.h>

enum { METHOD_ZSTD = 2 };

static noreturn void FailToUnpack(const InputSection *section, const char *cause) {
  Fail("%s: damaged object: cannot decompress %s: %s", section->object->name, section->name, cause);
}

static void CheckPlainSize(const InputSection *section, uint64_t size) {
  if (size > MOST_CONTENT_BYTES || size / MOST_COMPRESSION > section->size)
    FailToUnpack(section, "its header gives an impossible size");
}

static void TakeFromLibelf(Elf_Scn *handle, int status, InputSection *section) {
  const Elf_Data *data = status == 1 ? elf_getdata(handle, NULL) : NULL;
  if (!data)
    FailToUnpack(section, elf_errmsg(-1));
  section->bytes = data->d_buf;
  section->size = data->d_size;
}

static void UnpackZstd(InputSection *section, size_t header_size, size_t size) {
  uint8_t *bytes = ARENA_BUFFER(size);
  size_t result =
      ZSTD_decompress(bytes, size, section->bytes + header_size, section->size - header_size);
  if (result != size)
    FailToUnpack(section, ZSTD_isError(result) ? ZSTD_getErrorName(result) : "it ends too soon");
  section->bytes = bytes;
  section->size = size;
}

static void UnpackByName(Elf_Scn *handle, InputSection *section) {
  static const char magic[] = "ZLIB";
  if (!section->bytes || section->size < strlen(magic) + sizeof(uint64_t))
    FailToUnpack(section, "it has no header");
  CheckPlainSize(section, ReadBig64(section->bytes + strlen(magic)));
  TakeFromLibelf(handle, elf_compress_gnu(handle, 0, 0), section);
  section->name = Format(".%s", section->name + strlen(".z"));
}

uint64_t Decompress(Elf *elf, size_t number, InputSection *section) {
  Elf_Scn *handle = elf_getscn(elf, number);
  if (!(section->flags & SHF_COMPRESSED)) {
    UnpackByName(handle, section);
    return 1;
  }
  GElf_Chdr header;
  if (!gelf_getchdr(handle, &header))
    FailToUnpack(section, elf_errmsg(-1));
  CheckPlainSize(section, header.ch_size);
  if (header.ch_type == METHOD_ZSTD)
    UnpackZstd(section, gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT), header.ch_size);
  else
    TakeFromLibelf(handle, elf_compress(handle, 0, 0), section);
  section->flags &= ~(uint32_t)SHF_COMPRESSED;
  return header.ch_addralign;
}
