// An archive is a row of members, each a header of text and then its bytes. A thin archive has the
// headers and tables of an ordinary one, but its members stay in their own files.
//
// libelf knows no thin archives, and chains the members of an ordinary one together so that only
// one thread could read them. So this file finds a member, and libelf gets it as an object of its
// own.
#include "linker/input/archive.h"

#include "linker/support/bytes.h"

typedef struct {
  const char *text; // not terminated
  int length;
} MemberName;

ATPOS_HELPER bool HasMagic(MappedFile file, const char *magic) {
  return file.size >= SARMAG && memcmp(file.bytes, magic, SARMAG) == 0;
}

UNTRACED bool IsThinArchive(MappedFile file) {
  return HasMagic(file, "!<thin>\n");
}

bool IsArchive(MappedFile file) {
  return IsThinArchive(file) || HasMagic(file, ARMAG);
}

ATPOS_HELPER MemberName NameOfMember(MappedFile archive, const struct ar_hdr *header) {
  if (header->ar_name[0] != '/') {
    MemberName name = {header->ar_name, sizeof header->ar_name};
    while (name.length > 0 && strchr(" /", name.text[name.length - 1]))
      name.length--;
    return name;
  }
  ArchiveTable names = FindLongNames(archive);
  uint64_t start = ParseHeaderField(header->ar_name + 1, sizeof header->ar_name - 1);
  const char *name = start < names.size ? (const char *)names.contents + start : NULL;
  const char *end = name ? memmem(name, names.size - start, "/\n", 2) : NULL;
  if (!end)
    FailDamagedArchive(archive, "a member's name lies outside the table of long names");
  return (MemberName){name, (int)(end - name)};
}

// Its name is its path. A relative one starts from the archive's folder.
ATPOS_HELPER Member OpenThinMember(MappedFile archive, const struct ar_hdr *header, uint64_t next) {
  if (memchr(header->ar_name, ':', sizeof header->ar_name))
    Fail("%s: an archive inside a thin archive is not supported; link it directly", archive.path);
  MemberName path = NameOfMember(archive, header);
  const char *slash = strrchr(archive.path, '/');
  int folder_length = slash && path.text[0] != '/' ? (int)(slash + 1 - archive.path) : 0;
  MappedFile file =
      MapFile(Format("%.*s%.*s", folder_length, archive.path, path.length, path.text));
  Member member = {file, file, next};
  member.contents.path = Format("%s(%s)", archive.path, file.path);
  return member;
}

Member OpenMember(MappedFile archive, uint64_t offset) {
  ArchiveTable table = ArchiveTableAt(archive, offset);
  if (table.contents)
    return (Member){.next = table.next};
  const struct ar_hdr *header = MemberHeaderAt(archive, offset);
  offset += sizeof *header;
  if (IsThinArchive(archive))
    return OpenThinMember(archive, header, offset);

  uint64_t size = ParseHeaderField(header->ar_size, sizeof header->ar_size);
  if (!IsInside(offset, size, archive.size))
    FailDamagedArchive(archive, "a member ends behind the end of the file; was it cut short?");
  MemberName name = NameOfMember(archive, header);
  MappedFile contents = {.path = Format("%s(%.*s)", archive.path, name.length, name.text),
                         .bytes = archive.bytes + offset,
                         .size = size};
  return (Member){.contents = contents, .next = AlignUp(offset + size, 2)};
}
