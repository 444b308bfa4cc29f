// A section of attributes nests three deep. Each length counts from the start of its own level.
//
//     'A' | length, vendor | scope, length | tag, value | tag, value | ... | length, vendor | ...
//
// Lengths have 32 bits. Scopes and tags are LEB128 numbers, and so is the value behind an even tag;
// behind an odd one stands a string. So a reader can step over an attribute that it does not know.
#include "linker/input/compatibility.h"

#include "linker/support/leb128.h"
#include <inttypes.h>

// Of each 128 tags, the first 64 matter: a tool that does not know one must not go on.
enum { TAG_CYCLE = 128, FIRST_OPTIONAL_TAG = 64 };

typedef struct {
  const Object *object;
  const uint8_t *next;
  const uint8_t *end;
} Cursor;

ATPOS_HELPER size_t BytesLeft(const Cursor *cursor) {
  return (size_t)(cursor->end - cursor->next);
}

ATPOS_HELPER const uint8_t *TakeBytes(Cursor *cursor, size_t count) {
  if (count == 0 || count > BytesLeft(cursor))
    Fail("%s: damaged object: %s is cut short", cursor->object->name,
         cursor->object->attributes->name);
  cursor->next += count;
  return cursor->next - count;
}

ATPOS_HELPER uint64_t TakeNumber(Cursor *cursor) {
  size_t length = MeasureLeb(cursor->next, BytesLeft(cursor));
  return ReadLeb(TakeBytes(cursor, length), length);
}

ATPOS_HELPER const char *TakeString(Cursor *cursor) {
  return (const char *)TakeBytes(cursor,
                                 strnlen((const char *)cursor->next, BytesLeft(cursor)) + 1);
}

// Takes a level whose length follows `skip` bytes, and returns what stands behind that length.
ATPOS_HELPER Cursor TakeLevel(Cursor *cursor, size_t skip) {
  Cursor ahead = *cursor;
  const uint8_t *header = TakeBytes(&ahead, skip + sizeof(uint32_t));
  TakeBytes(cursor, ReadWord32(cursor->object->arch, header + skip));
  Cursor level = {cursor->object, header, cursor->next};
  TakeBytes(&level, skip + sizeof(uint32_t));
  return level;
}

ATPOS_HELPER void TakeAttribute(Cursor *cursor, const AbiRules *rules, Abi *abi) {
  uint64_t tag = TakeNumber(cursor);
  bool is_known = tag < TAG_COUNT && (rules->known_tags >> tag & 1);
  if (!is_known && tag % TAG_CYCLE < FIRST_OPTIONAL_TAG)
    Fail("%s: the attribute %" PRIu64 " in %s is not supported", cursor->object->name, tag,
         rules->section_name);
  const char *text = tag % 2 ? TakeString(cursor) : NULL;
  uint64_t number = tag % 2 ? 0 : TakeNumber(cursor);
  if (is_known && text)
    abi->text = text;
  else if (is_known)
    abi->numbers[tag] = number;
}

ATPOS_HELPER void ReadAttributes(const Object *object, Abi *abi) {
  const AbiRules *rules = object->arch->abi;
  const InputSection *section = object->attributes;
  Cursor all = {object, section->bytes, section->bytes + section->size};
  if (*TakeBytes(&all, 1) != ATTRIBUTES_FORMAT)
    Fail("%s: %s has an unknown format", object->name, section->name);
  while (BytesLeft(&all) > 0) {
    Cursor vendor = TakeLevel(&all, 0);
    bool is_ours = strcmp(TakeString(&vendor), rules->vendor) == 0;
    while (is_ours && BytesLeft(&vendor) > 0) {
      bool is_about_file = *vendor.next == SCOPE_FILE;
      for (Cursor scope = TakeLevel(&vendor, 1); is_about_file && BytesLeft(&scope) > 0;)
        TakeAttribute(&scope, rules, abi);
    }
  }
}

// Returns NULL, or words for what does not agree.
ATPOS_HELPER const char *MergeObject(Abi *program, const Object *object) {
  Abi abi = {.flags = object->flags};
  for (uint32_t at = 0; at < object->sections.count && !abi.has_code; at++)
    abi.has_code = IsCode(&object->sections.items[at]) && object->sections.items[at].size > 0;
  if (object->attributes && object->attributes->size > 0)
    ReadAttributes(object, &abi);
  return object->arch->abi->merge(program, &abi);
}

// The merged ABI does not remember who asked for what, so each earlier object is tried by itself.
static const char *FindOpponent(const Link *link, const Object *object) {
  FOR_EACH (earlier, link->objects) {
    Abi pair = {0};
    if (MergeObject(&pair, *earlier) || MergeObject(&pair, object))
      return (*earlier)->name;
  }
  return link->arch->name;
}

UNTRACED void CheckCompatibility(Link *link, const Object *object) {
  if (!link->arch)
    link->arch = object->arch;
  if (object->arch != link->arch)
    Fail("%s: is for %s, but this link is for %s; the supported architectures are %s", object->name,
         object->arch->name, link->arch->name, supported_architectures);
  const char *conflict = MergeObject(&link->abi, object);
  if (conflict)
    Fail("%s: its %s differs from that of %s; compile all objects with the same -m options",
         object->name, conflict, FindOpponent(link, object));
}
