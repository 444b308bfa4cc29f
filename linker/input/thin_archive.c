// A thin archive has the headers of an ordinary one, but only its own two tables have contents. The
// first, "/", is the symbol index: a count, that many offsets, and that many names. The second,
// "//", holds the members' paths, each ended by "/\n"; a member named "/12" has the path at offset
// 12 there. A relative path starts from the archive's folder.
#include "linker/input/thin_archive.h"

#include "linker/support/bytes.h"
#include <ar.h>
#include <ctype.h>

static const char thin_magic[] = "!<thin>\n";

typedef struct {
  const struct ar_hdr *header;
  const uint8_t *contents; // NULL unless it is one of the two tables
  uint64_t size;
  uint64_t next;
} Entry;

bool IsThinArchive(MappedFile file) {
  return file.size >= SARMAG && memcmp(file.bytes, thin_magic, SARMAG) == 0;
}

static noreturn void FailDamaged(MappedFile file, const char *cause) {
  Fail("%s: damaged thin archive: %s", file.path, cause);
}

// The fields of a header are not terminated, and are too short to overflow.
ATPOS_HELPER uint64_t ParseField(const char *field, size_t length) {
  uint64_t number = 0;
  for (size_t at = 0; at < length && isdigit((unsigned char)field[at]); at++)
    number = number * 10 + (uint64_t)(field[at] - '0');
  return number;
}

ATPOS_HELPER Entry EntryAt(MappedFile file, uint64_t offset) {
  if (!IsInside(offset, sizeof(struct ar_hdr), file.size))
    FailDamaged(file, "it ends in the middle of a header; was it cut short?");
  const struct ar_hdr *header = (const struct ar_hdr *)(file.bytes + offset);
  if (memcmp(header->ar_fmag, ARFMAG, sizeof header->ar_fmag) != 0 || header->ar_name[0] != '/')
    FailDamaged(file, "a member's header is invalid");
  offset += sizeof *header;
  if (isdigit((unsigned char)header->ar_name[1]))
    return (Entry){header, NULL, 0, offset};
  uint64_t size = ParseField(header->ar_size, sizeof header->ar_size);
  if (!IsInside(offset, size, file.size))
    FailDamaged(file, "a table ends behind the end of the file; was it cut short?");
  return (Entry){header, file.bytes + offset, size, AlignUp(offset + size, 2)};
}

// With no contents if there is no such table.
ATPOS_HELPER Entry FindTable(MappedFile file, const char *name) {
  uint64_t offset = FIRST_MEMBER;
  for (int table = 0; table < 2 && offset < file.size; table++) {
    Entry entry = EntryAt(file, offset);
    if (StartsWith(entry.header->ar_name, name))
      return entry;
    offset = entry.next;
  }
  return (Entry){0};
}

bool ReadThinIndex(MappedFile file, ArchiveIndex *index) {
  Entry table = FindTable(file, "/ ");
  if (table.size < sizeof(uint32_t))
    return false;
  uint64_t count = ReadBig32(table.contents);
  uint64_t name = (count + 1) * sizeof(uint32_t);
  for (uint64_t at = 1; at <= count; at++) {
    if (name >= table.size || !memchr(table.contents + name, '\0', table.size - name))
      return false;
    const char *text = (const char *)table.contents + name;
    PUSH(*index, (ArchiveSymbol){text, ReadBig32(table.contents + at * sizeof(uint32_t))});
    name += strlen(text) + 1;
  }
  return true;
}

Member OpenThinMember(MappedFile file, uint64_t offset) {
  Entry entry = EntryAt(file, offset);
  if (entry.contents)
    return (Member){.next = entry.next};
  const char *field = entry.header->ar_name;
  if (memchr(field, ':', sizeof entry.header->ar_name))
    Fail("%s: an archive inside a thin archive is not supported; link it directly", file.path);

  Entry paths = FindTable(file, "// ");
  uint64_t start = ParseField(field + 1, sizeof entry.header->ar_name - 1);
  const char *path = start < paths.size ? (const char *)paths.contents + start : NULL;
  const char *end = path ? memmem(path, paths.size - start, "/\n", 2) : NULL;
  if (!end)
    FailDamaged(file, "a member's path lies outside the table of paths");

  const char *slash = strrchr(file.path, '/');
  int folder_length = slash && path[0] != '/' ? (int)(slash + 1 - file.path) : 0;
  MappedFile member =
      MapFile(Format("%.*s%.*s", folder_length, file.path, (int)(end - path), path));
  return (Member){Format("%s(%s)", file.path, member.path),
                  elf_memory((char *)member.bytes, member.size), entry.next};
}
