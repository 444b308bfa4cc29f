// A thin archive has the headers and tables of an ordinary one, but its members stay in their own
// files. Each member's long name is its path. A relative one starts from the archive's folder.
#include "linker/input/thin_archive.h"

#include "linker/input/archive_tables.h"
#include <string.h>

static const char thin_magic[] = "!<thin>\n";

bool IsThinArchive(MappedFile file) {
  return file.size >= SARMAG && memcmp(file.bytes, thin_magic, SARMAG) == 0;
}

Member OpenThinMember(MappedFile file, uint64_t offset) {
  const struct ar_hdr *header = MemberHeaderAt(file, offset);
  if (memchr(header->ar_name, ':', sizeof header->ar_name))
    Fail("%s: an archive inside a thin archive is not supported; link it directly", file.path);

  ArchiveTable paths = FindLongNames(file);
  uint64_t start = ParseHeaderField(header->ar_name + 1, sizeof header->ar_name - 1);
  const char *path = start < paths.size ? (const char *)paths.contents + start : NULL;
  const char *end = path ? memmem(path, paths.size - start, "/\n", 2) : NULL;
  if (header->ar_name[0] != '/' || !end)
    FailDamagedArchive(file, "a member's path lies outside the table of paths");

  const char *slash = strrchr(file.path, '/');
  int folder_length = slash && path[0] != '/' ? (int)(slash + 1 - file.path) : 0;
  MappedFile member =
      MapFile(Format("%.*s%.*s", folder_length, file.path, (int)(end - path), path));
  return (Member){Format("%s(%s)", file.path, member.path),
                  elf_memory((char *)member.bytes, member.size), offset + sizeof *header, member};
}
