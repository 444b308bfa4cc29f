// Members of ordinary archives, through libelf.
#include "linker/input/archive.h"

#include "linker/input/archive_tables.h"
#include "linker/input/thin_archive.h"
#include "linker/support/bytes.h"

bool IsArchive(MappedFile file) {
  return IsThinArchive(file) || (file.size >= SARMAG && memcmp(file.bytes, ARMAG, SARMAG) == 0);
}

Archive OpenArchive(MappedFile file) {
  Archive archive = {.file = file};
  if (!IsThinArchive(file) && !(archive.elf = elf_memory((char *)file.bytes, file.size)))
    FailDamagedArchive(file, elf_errmsg(-1));
  return archive;
}

Member OpenMember(const Archive *archive, uint64_t offset) {
  ArchiveTable table = ArchiveTableAt(archive->file, offset);
  if (table.contents)
    return (Member){.next = table.next};
  if (!archive->elf)
    return OpenThinMember(archive->file, offset);

  if (elf_rand(archive->elf, offset) != offset)
    FailDamagedArchive(archive->file, elf_errmsg(-1));
  Elf *elf = elf_begin(-1, ELF_C_READ_MMAP, archive->elf);
  const Elf_Arhdr *header = elf ? elf_getarhdr(elf) : NULL;
  if (!header)
    FailDamagedArchive(archive->file, elf_errmsg(-1));
  uint64_t next = AlignUp(offset + sizeof(struct ar_hdr) + (uint64_t)header->ar_size, 2);
  return (Member){Format("%s(%s)", archive->file.path, header->ar_name), elf, .next = next};
}
