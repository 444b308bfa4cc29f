// The first table, "/", is the symbol index: a count, that many offsets, and that many names. Its
// numbers are big-endian, and twice as wide if it is called "/SYM64/". The second, "//", holds long
// names, each ended by "/\n"; a member called "/12" has the name at offset 12 there.
//
// libelf can read the index of an ordinary archive, but follows damaged names past the file's end.
#include "linker/input/archive_tables.h"

#include "linker/support/bytes.h"
#include <ctype.h>

void FailDamagedArchive(MappedFile file, const char *cause) {
  Fail("%s: damaged archive: %s", file.path, cause);
}

UNTRACED const struct ar_hdr *MemberHeaderAt(MappedFile file, uint64_t offset) {
  if (!IsInside(offset, sizeof(struct ar_hdr), file.size))
    FailDamagedArchive(file, "it ends in the middle of a header; was it cut short?");
  const struct ar_hdr *header = (const struct ar_hdr *)(file.bytes + offset);
  if (memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0)
    FailDamagedArchive(file, "a member's header is invalid");
  return header;
}

// The fields are not terminated, and are too short to overflow.
UNTRACED uint64_t ParseHeaderField(const char *field, size_t length) {
  uint64_t number = 0;
  for (size_t at = 0; at < length && isdigit((unsigned char)field[at]); at++)
    number = number * 10 + (uint64_t)(field[at] - '0');
  return number;
}

UNTRACED ArchiveTable ArchiveTableAt(MappedFile file, uint64_t offset) {
  const struct ar_hdr *header = MemberHeaderAt(file, offset);
  if (header->ar_name[0] != '/' || isdigit((unsigned char)header->ar_name[1]))
    return (ArchiveTable){0};
  offset += sizeof *header;
  uint64_t size = ParseHeaderField(header->ar_size, sizeof header->ar_size);
  if (!IsInside(offset, size, file.size))
    FailDamagedArchive(file, "a table ends behind the end of the file; was it cut short?");
  return (ArchiveTable){file.bytes + offset, size, AlignUp(offset + size, 2)};
}

ATPOS_HELPER bool IsCalled(MappedFile file, uint64_t offset, const char *name) {
  return StartsWith(MemberHeaderAt(file, offset)->ar_name, name);
}

UNTRACED ArchiveTable FindLongNames(MappedFile file) {
  ArchiveTable first = ArchiveTableAt(file, FIRST_MEMBER);
  if (!first.contents || IsCalled(file, FIRST_MEMBER, "// "))
    return first;
  return ArchiveTableAt(file, first.next);
}

static noreturn void FailWithoutIndex(MappedFile file) {
  Fail("%s: the archive's symbol index is missing or damaged; ranlib writes a new one", file.path);
}

ATPOS_HELPER uint64_t ReadNumber(const uint8_t *place, size_t width) {
  uint64_t low = ReadBig32(place + width - sizeof(uint32_t));
  return width == sizeof(uint32_t) ? low : (uint64_t)ReadBig32(place) << 32 | low;
}

ArchiveIndex ReadArchiveIndex(MappedFile file) {
  ArchiveIndex index = {0};
  if (file.size == FIRST_MEMBER)
    return index;
  ArchiveTable table = ArchiveTableAt(file, FIRST_MEMBER);
  size_t width = IsCalled(file, FIRST_MEMBER, "/SYM64/") ? sizeof(uint64_t) : sizeof(uint32_t);
  if (table.size < width || IsCalled(file, FIRST_MEMBER, "// "))
    FailWithoutIndex(file);
  uint64_t count = ReadNumber(table.contents, width);
  if (count >= table.size / width)
    FailWithoutIndex(file);

  const char *name = (const char *)table.contents + (count + 1) * width;
  const char *end = (const char *)table.contents + table.size;
  for (uint64_t at = 1; at <= count; at++) {
    const char *nul = memchr(name, '\0', (size_t)(end - name));
    if (!nul)
      FailWithoutIndex(file);
    uint64_t member = ReadNumber(table.contents + at * width, width);
    if (!IsInside(member, sizeof(struct ar_hdr), file.size))
      FailDamagedArchive(file, "its index points behind the end of the file; was it cut short?");
    PUSH(index, (ArchiveSymbol){name, member});
    name = nul + 1;
  }
  return index;
}
