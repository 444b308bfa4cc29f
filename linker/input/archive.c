// Ordinary archives, through libelf.
#include "linker/input/archive.h"

#include "linker/input/thin_archive.h"
#include "linker/support/bytes.h"
#include <ar.h>

bool IsArchive(MappedFile file) {
  return IsThinArchive(file) || (file.size >= SARMAG && memcmp(file.bytes, ARMAG, SARMAG) == 0);
}

static noreturn void FailDamaged(const Archive *archive, const char *cause) {
  Fail("%s: damaged archive: %s", archive->file.path, cause);
}

Archive OpenArchive(MappedFile file) {
  Archive archive = {.file = file};
  if (!IsThinArchive(file) && !(archive.elf = elf_memory((char *)file.bytes, file.size)))
    FailDamaged(&archive, elf_errmsg(-1));
  return archive;
}

static bool ReadOrdinaryIndex(const Archive *archive, ArchiveIndex *index) {
  size_t count;
  const Elf_Arsym *symbols = elf_getarsym(archive->elf, &count);
  // The last entry only marks the end.
  for (size_t at = 0; symbols && at + 1 < count; at++)
    PUSH(*index, (ArchiveSymbol){symbols[at].as_name, symbols[at].as_off});
  return symbols;
}

ArchiveIndex ReadArchiveIndex(const Archive *archive) {
  ArchiveIndex index = {0};
  if (archive->file.size == FIRST_MEMBER)
    return index;
  if (!(archive->elf ? ReadOrdinaryIndex(archive, &index) : ReadThinIndex(archive->file, &index)))
    Fail("%s: the archive's symbol index is missing or damaged; ranlib writes a new one",
         archive->file.path);
  FOR_EACH (symbol, index)
    if (!IsInside(symbol->member, sizeof(struct ar_hdr), archive->file.size))
      FailDamaged(archive, "its index points behind the end of the file; was it cut short?");
  return index;
}

Member OpenMember(const Archive *archive, uint64_t offset) {
  if (!archive->elf)
    return OpenThinMember(archive->file, offset);
  if (!IsInside(offset, sizeof(struct ar_hdr), archive->file.size))
    FailDamaged(archive, "it ends in the middle of a header; was it cut short?");
  if (elf_rand(archive->elf, offset) != offset)
    FailDamaged(archive, elf_errmsg(-1));
  Elf *elf = elf_begin(-1, ELF_C_READ_MMAP, archive->elf);
  const Elf_Arhdr *header = elf ? elf_getarhdr(elf) : NULL;
  if (!header)
    FailDamaged(archive, elf_errmsg(-1));

  uint64_t next = AlignUp(offset + sizeof(struct ar_hdr) + (uint64_t)header->ar_size, 2);
  if (strcmp(header->ar_name, "/") == 0 || strcmp(header->ar_name, "//") == 0 ||
      strcmp(header->ar_name, "/SYM64/") == 0) {
    elf_end(elf);
    return (Member){.next = next};
  }
  return (Member){Format("%s(%s)", archive->file.path, header->ar_name), elf, next};
}
