// How the flags and attributes of riscv64 objects add up, as the RISC-V ELF specification says.
//
// RISC-V is a small base with many optional extensions. An object lists those that it was compiled
// for, each with a version: "rv64i2p1_m2p0_zbb1p0" is the base I in version 2.1, M 2.0 and Zbb 1.0.
// The program needs the union, and a disassembler decodes only what that list names.
#include "linker/support/bytes.h"
#include "linker/support/memory.h"
#include "linker/target/abi.h"
#include <ctype.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

// Newer than the <elf.h> of glibc 2.35, which Ubuntu 22.04 has.
#ifndef SHT_RISCV_ATTRIBUTES
#define EF_RISCV_RVE 0x0008
#define EF_RISCV_TSO 0x0010
#define SHT_RISCV_ATTRIBUTES (SHT_LOPROC + 3)
#define PT_RISCV_ATTRIBUTES (PT_LOPROC + 3)
#endif

enum {
  TAG_STACK_ALIGNMENT = 4,
  TAG_EXTENSIONS = 5,
  TAG_UNALIGNED_ACCESS = 6,
  TAG_PRIVILEGED_MAJOR = 8, // these three are one version number
  TAG_PRIVILEGED_MINOR = 10,
  TAG_PRIVILEGED_REVISION = 12,
  TAG_ATOMICS = 14,
  TAG_USE_OF_X3 = 16,
};

// Of three ways to build atomic operations, 1 and 3 exclude each other, and this works with both.
enum { ATOMICS_EITHER_WAY = 2 };

// Code that does not say how it uses x3 relies on its staying fixed, and so excludes this use.
enum { X3_TEMPORARY = 3 };

// Several times as many as have been defined.
enum { MOST_EXTENSIONS = 1024 };

static const char prefix[] = "rv64";

typedef struct {
  const char *name; // with the version behind it, and not terminated
  size_t name_length;
  size_t length;
} Extension;

typedef struct {
  Extension items[MOST_EXTENSIONS];
  uint32_t count;
} Extensions;

// Pairs that give different meanings to one instruction or register.
static const char *const rivals[][2] = {
    {"i", "e"}, {"f", "zfinx"}, {"zcd", "zcmp"}, {"zcd", "zcmt"}, {"v", "xtheadvector"},
};

ATPOS_HELPER size_t SkipDigitsBackwards(const char *text, size_t end) {
  while (end > 1 && isdigit((unsigned char)text[end - 1]))
    end--;
  return end;
}

// A name may hold digits too, as zve32x does, so the version is found from the end.
ATPOS_HELPER Extension ExtensionAt(const char *text) {
  size_t length = strcspn(text, "_");
  size_t end = SkipDigitsBackwards(text, length);
  if (end < length && end > 2 && text[end - 1] == 'p' && isdigit((unsigned char)text[end - 2]))
    end = SkipDigitsBackwards(text, end - 1);
  return (Extension){text, end, length};
}

ATPOS_HELPER bool AddExtensions(Extensions *list, const char *text) {
  if (!StartsWith(text, prefix))
    return false;
  for (text += strlen(prefix); *text && list->count < MOST_EXTENSIONS; text += strspn(text, "_")) {
    list->items[list->count] = ExtensionAt(text);
    text += list->items[list->count++].length;
  }
  return *text == '\0';
}

// The standard order: single letters, then Z by its second letter, then S, then X.
ATPOS_HELPER size_t PlaceOf(const Extension *extension) {
  static const char letters[] = "eimafdqlcbkjtpvhnzsx";
  size_t first = (size_t)(strchrnul(letters, extension->name[0]) - letters);
  size_t second =
      extension->name[0] == 'z' ? (size_t)(strchrnul(letters, extension->name[1]) - letters) : 0;
  return first * sizeof letters + second;
}

ATPOS_HELPER int CompareNames(const Extension *first, const Extension *second) {
  if (PlaceOf(first) != PlaceOf(second))
    return PlaceOf(first) < PlaceOf(second) ? -1 : 1;
  size_t shorter =
      first->name_length < second->name_length ? first->name_length : second->name_length;
  return memcmp(first->name, second->name, shorter)
             ?: (first->name_length > shorter) - (second->name_length > shorter);
}

ATPOS_HELPER uint64_t VersionOf(const Extension *extension) {
  char *end;
  uint64_t major = strtoull(extension->name + extension->name_length, &end, 10);
  return major << 32 | (*end == 'p' ? strtoull(end + 1, NULL, 10) : 0);
}

// Of one extension, the newest version comes first.
UNTRACED static int CompareExtensions(const void *first, const void *second) {
  return CompareNames(first, second)
             ?: (VersionOf(first) < VersionOf(second)) - (VersionOf(first) > VersionOf(second));
}

ATPOS_HELPER bool Has(const Extensions *list, const char *name) {
  FOR_EACH (extension, *list)
    if (extension->name_length == strlen(name) && StartsWith(extension->name, name))
      return true;
  return false;
}

UNTRACED static const char *MergeExtensions(Abi *program, const char *text) {
  if (!text || (program->last_text && strcmp(text, program->last_text) == 0))
    return NULL;
  program->last_text = text;
  Extensions list;
  list.count = 0;
  const char *so_far = program->text ?: prefix;
  if (!AddExtensions(&list, so_far) || !AddExtensions(&list, text))
    return Format("instruction set (%s)", text);
  for (size_t at = 0; at < LENGTH(rivals); at++)
    if (Has(&list, rivals[at][0]) && Has(&list, rivals[at][1]))
      return Format("instruction set (%s excludes %s)", rivals[at][0], rivals[at][1]);

  qsort(list.items, list.count, sizeof(Extension), CompareExtensions);
  char *merged = ARENA_BUFFER(strlen(so_far) + strlen(text));
  char *next = stpcpy(merged, prefix);
  FOR_EACH (extension, list) {
    bool is_first = extension == list.items;
    if (is_first || CompareNames(extension - 1, extension) != 0)
      next = mempcpy(stpcpy(next, is_first ? "" : "_"), extension->name, extension->length);
  }
  program->text = merged;
  return NULL;
}

ATPOS_HELPER bool MergeAtomics(Abi *program, const Abi *object) {
  if (program->numbers[TAG_ATOMICS] == ATOMICS_EITHER_WAY && object->numbers[TAG_ATOMICS] != 0)
    program->numbers[TAG_ATOMICS] = object->numbers[TAG_ATOMICS];
  return MergeEqualNumbers(program, object, TAG_ATOMICS) ||
         object->numbers[TAG_ATOMICS] == ATOMICS_EITHER_WAY;
}

ATPOS_HELPER void KeepNewerPrivilegedVersion(Abi *program, const Abi *object) {
  unsigned tag = TAG_PRIVILEGED_MAJOR;
  while (tag < TAG_PRIVILEGED_REVISION && program->numbers[tag] == object->numbers[tag])
    tag += 2;
  if (program->numbers[tag] < object->numbers[tag])
    for (; tag <= TAG_PRIVILEGED_REVISION; tag += 2)
      program->numbers[tag] = object->numbers[tag];
}

// An object with nothing but data, such as objcopy makes of a picture, calls no function.
ATPOS_HELPER const char *MergeFlags(Abi *program, const Abi *object) {
  program->flags |= object->flags & (EF_RISCV_RVC | EF_RISCV_TSO);
  if (!object->has_code)
    return NULL;
  uint32_t differences = program->has_code ? program->flags ^ object->flags : 0;
  program->flags |= object->flags;
  program->has_code = true;
  if (differences & EF_RISCV_FLOAT_ABI)
    return "floating-point ABI";
  return differences & EF_RISCV_RVE ? "number of registers (RVE)" : NULL;
}

ATPOS_HELPER bool MergeUseOfX3(Abi *program, const Abi *object) {
  if (program->has_code && object->has_code &&
      (program->numbers[TAG_USE_OF_X3] == X3_TEMPORARY) !=
          (object->numbers[TAG_USE_OF_X3] == X3_TEMPORARY))
    return false;
  return MergeEqualNumbers(program, object, TAG_USE_OF_X3);
}

UNTRACED static const char *MergeAbi(Abi *program, const Abi *object) {
  if (!MergeUseOfX3(program, object))
    return "use of the register x3";
  const char *conflict = MergeFlags(program, object) ?: MergeExtensions(program, object->text);
  if (conflict)
    return conflict;
  if (!MergeEqualNumbers(program, object, TAG_STACK_ALIGNMENT))
    return "stack alignment";
  if (!MergeAtomics(program, object))
    return "ABI for atomic operations";
  program->numbers[TAG_UNALIGNED_ACCESS] |= object->numbers[TAG_UNALIGNED_ACCESS];
  KeepNewerPrivilegedVersion(program, object);
  return NULL;
}

const AbiRules riscv64_abi = {
    .section_name = ".riscv.attributes",
    .section_type = SHT_RISCV_ATTRIBUTES,
    .program_header_type = PT_RISCV_ATTRIBUTES,
    .vendor = "riscv",
    .known_tags = 1 << TAG_STACK_ALIGNMENT | 1 << TAG_EXTENSIONS | 1 << TAG_UNALIGNED_ACCESS |
                  1 << TAG_PRIVILEGED_MAJOR | 1 << TAG_PRIVILEGED_MINOR |
                  1 << TAG_PRIVILEGED_REVISION | 1 << TAG_ATOMICS | 1 << TAG_USE_OF_X3,
    .text_tag = TAG_EXTENSIONS,
    .merge = MergeAbi,
};
