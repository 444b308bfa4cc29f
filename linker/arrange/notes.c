// A note is a few bytes with a label, which says who defined their meaning and gives its number:
//
//     | size of the owner's name | size of the contents | type | owner's name | contents |
#include "linker/arrange/notes.h"

#include "linker/arrange/sections.h"
#include "linker/support/leb128.h"
#include "linker/target/emit.h"
#include <ctype.h>
#include <stdlib.h>

enum { NOTE_ALIGNMENT = 4 };

static InputSection *AddNote(Link *link, const char *name, const char *owner, uint32_t type,
                             const void *contents, size_t contents_size) {
  size_t owner_size = strlen(owner) + 1;
  size_t header_size = sizeof(Elf32_Nhdr) + AlignUp(owner_size, NOTE_ALIGNMENT);
  size_t size = header_size + AlignUp(contents_size, NOTE_ALIGNMENT);
  uint8_t *bytes = ARENA_BUFFER(size);
  Emitter out = EmitTo(link->arch, bytes);
  Emit32(&out, owner_size);
  Emit32(&out, contents_size);
  Emit32(&out, type);
  memcpy(out.next, owner, owner_size);
  memcpy(bytes + header_size, contents, contents_size);
  return AddOwnSection(link, (InputSection){.name = name,
                                            .bytes = bytes,
                                            .size = size,
                                            .type = SHT_NOTE,
                                            .flags = SHF_ALLOC,
                                            .alignment = NOTE_ALIGNMENT});
}

// A comma would not get through `gcc -Wl,`, nor a quote through a shell. So as in GNU ld, any byte
// may be written as in a URL, %2C, and some by name. Returns the length of the first one in `text`.
static size_t Unescape(const char *text, char *byte) {
  static const struct {
    const char *name;
    char byte;
  } escapes[] = {{"%[comma]", ','},
                 {"%[lbrace]", '{'},
                 {"%[rbrace]", '}'},
                 {"%[quot]", '"'},
                 {"%[space]", ' '}};
  for (size_t at = 0; at < LENGTH(escapes); at++)
    if (StartsWith(text, escapes[at].name)) {
      *byte = escapes[at].byte;
      return strlen(escapes[at].name);
    }
  bool is_hex =
      text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
  *byte = (char)(is_hex ? strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : text[0]);
  return is_hex ? 3 : 1;
}

static void AddPackageNote(Link *link, const char *text) {
  char *json = ARENA_BUFFER(strlen(text) + 1);
  for (char *next = json; *text; next++)
    text += Unescape(text, next);
  AddNote(link, ".note.package", ELF_NOTE_FDO, NT_FDO_PACKAGING_METADATA, json, strlen(json) + 1);
}

ATPOS_HELPER void EmitLeb(Emitter *out, uint64_t value) {
  WriteLeb(out->next, LebLengthFor(value), value);
  out->next += LebLengthFor(value);
}

// input/compatibility.c draws the format.
static void AddAttributes(Link *link) {
  const AbiRules *rules = link->arch->abi;
  const Abi *abi = &link->abi;
  size_t vendor_size = sizeof(uint32_t) + strlen(rules->vendor) + 1;
  size_t header_size = 1 + vendor_size + 1 + sizeof(uint32_t);
  uint8_t *bytes =
      ARENA_BUFFER(header_size + TAG_COUNT * (1 + MOST_LEB_BYTES) + strlen(abi->text ?: ""));
  Emitter out = EmitTo(link->arch, bytes + header_size);
  for (unsigned tag = 0; tag < TAG_COUNT; tag++) {
    if (abi->text && tag == rules->text_tag) {
      EmitLeb(&out, tag);
      out.next = mempcpy(out.next, abi->text, strlen(abi->text) + 1);
    } else if (abi->numbers[tag]) {
      EmitLeb(&out, tag);
      EmitLeb(&out, abi->numbers[tag]);
    }
  }
  size_t size = (size_t)(out.next - bytes);
  if (size == header_size)
    return;

  out.next = bytes;
  Emit8(&out, ATTRIBUTES_FORMAT);
  Emit32(&out, size - 1);
  out.next = mempcpy(out.next, rules->vendor, strlen(rules->vendor) + 1);
  Emit8(&out, SCOPE_FILE);
  Emit32(&out, size - 1 - vendor_size);
  link->attributes = AddOwnSection(link, (InputSection){.name = rules->section_name,
                                                        .bytes = bytes,
                                                        .size = size,
                                                        .type = rules->section_type,
                                                        .alignment = 1});
}

void AddNotes(Link *link) {
  static const uint8_t blank_id[BUILD_ID_BYTES];
  const Options *options = &link->options;
  if (options->binary)
    return;
  if (options->build_id)
    link->build_id = AddNote(link, ".note.gnu.build-id", ELF_NOTE_GNU, NT_GNU_BUILD_ID, blank_id,
                             sizeof blank_id);
  if (options->package_metadata)
    AddPackageNote(link, options->package_metadata);
  AddAttributes(link);
}
