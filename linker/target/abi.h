// Objects that each work may still not work together: one passes a double in a floating-point
// register, say, where the other expects it in an integer one. Such conventions make up an ABI
// (application binary interface). An object states its own in two places: in the flags of its ELF
// header, and as numbered attributes in a section. The linker refuses objects that disagree, and
// states in the program what all of them need together, so that tools know how to read its code.
#ifndef LINKER_TARGET_ABI_H
#define LINKER_TARGET_ABI_H

#include <atpos/probe.h>
#include <stdbool.h>
#include <stdint.h>

enum { ATTRIBUTES_FORMAT = 'A', SCOPE_FILE = 1, TAG_COUNT = 17 };

// Zeroed, it describes a program that has no objects yet.
typedef struct {
  uint32_t flags;
  bool has_code;
  uint64_t numbers[TAG_COUNT]; // the attributes by tag; 0 where there is none
  const char *text;            // the one attribute that is a string, or NULL
  const char *last_text;       // the one that was merged last, which the next nearly always repeats
} Abi;

typedef struct {
  const char *section_name;
  uint32_t section_type;
  uint32_t program_header_type; // that points at the section, or 0
  const char *vendor;           // whose attributes these are
  uint32_t known_tags;          // one bit each
  uint32_t text_tag;            // or 0
  // Adds the object's needs to the program's. Returns NULL, or words for what does not agree.
  const char *(*merge)(Abi *program, const Abi *object);
} AbiRules;

extern const AbiRules m68k_abi;
extern const AbiRules riscv64_abi;

// For an attribute that those who give it must agree on. Returns whether they do.
ATPOS_HELPER bool MergeEqualNumbers(Abi *program, const Abi *object, unsigned tag) {
  if (program->numbers[tag] == 0)
    program->numbers[tag] = object->numbers[tag];
  return object->numbers[tag] == 0 || object->numbers[tag] == program->numbers[tag];
}

#endif
