// What the linker needs to know about an architecture: some numbers, tables and functions. Code
// outside this folder names no architecture. Both use relocations with explicit addends.
#ifndef LINKER_TARGET_TARGET_H
#define LINKER_TARGET_TARGET_H

#include "linker/target/abi.h"
#include "linker/target/layout_symbol.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How a relocation's value is computed. S is the symbol's address, A the addend, P the address of
// the place, and G that of the symbol's slot in the global offset table (GOT).
typedef enum {
  FORMULA_UNSUPPORTED,
  FORMULA_MARKER,     // no value
  FORMULA_ALIGN,      // no value: A bytes of padding start here
  FORMULA_ABSOLUTE,   // S + A
  FORMULA_RELATIVE,   // S + A - P
  FORMULA_GOT_SLOT,   // G + A - P
  FORMULA_GOT_OFFSET, // G + A - the GOT's address
  FORMULA_THREAD,     // S + A - the thread pointer
  FORMULA_MODULE,     // S + A - the pointer to the program's block of thread-local data
  FORMULA_PAIRED_LOW, // the value of the relocation at S, plus A
} Formula;

// A distance between two labels is two relocations of one field, the first minus the second.
typedef enum { TERM_ALONE, TERM_FIRST, TERM_SUBTRACTED } Term;

// What a slot of the GOT holds. Those behind SLOT_ADDRESS are for thread-local variables.
typedef enum {
  SLOT_NONE,
  SLOT_ADDRESS,
  SLOT_THREAD_OFFSET,
  SLOT_MODULE_AND_OFFSET, // two words, the argument of __tls_get_addr
  SLOT_MODULE,            // the same, with an offset of 0
} SlotKind;

typedef struct {
  int64_t lowest;
  int64_t highest;
  bool even;
} Range;

#define ANY_VALUE                                                                                  \
  { INT64_MIN, INT64_MAX, false }
#define SIGNED_BITS(bits)                                                                          \
  { -(INT64_C(1) << ((bits)-1)), (INT64_C(1) << ((bits)-1)) - 1, false }
#define EVEN_BITS(bits)                                                                            \
  { -(INT64_C(1) << ((bits)-1)), (INT64_C(1) << ((bits)-1)) - 2, true }
#define SIGNED_OR_UNSIGNED_BITS(bits)                                                              \
  { -(INT64_C(1) << ((bits)-1)), (INT64_C(1) << (bits)) - 1, false }

typedef struct {
  const char *name;
  Formula formula;
  uint8_t size;        // of the field; 0 for a term means an LEB128 number of any length
  bool is_paired_high; // a FORMULA_PAIRED_LOW may point at it
  void (*write)(uint8_t *field, uint64_t value); // NULL if the size is 0
  Range range;
  SlotKind slot;
  Term term;
  // Makes the instruction count from address 0 and not from the PC; or NULL.
  void (*make_absolute)(uint8_t *field);
} RelocType;

// An instruction that can be relaxed comes in three sizes on both architectures.
typedef enum { FORM_LONG, FORM_MEDIUM, FORM_SHORT, FORM_COUNT } Form;

typedef struct {
  uint8_t size;
  uint8_t field; // where in the instruction its relocation lies
  Range reach;   // of the displacement
} FormShape;

// A relocation and its surroundings, as an architecture sees them to recognise an instruction.
typedef struct {
  const uint8_t *bytes; // the whole section, in which the field is known to lie
  uint64_t offset;
  uint32_t type;
  uint32_t next_type;    // of the next relocation if that has the same offset, or else 0
  uint32_t object_flags; // e_flags
} RelocContext;

typedef struct {
  Form form;
  Form smallest_form; // the same as `form` if there is nothing to relax
} Instruction;

// A relocation in code, as the sweep schedule meets it.
typedef struct RelocVisit {
  uint32_t position;      // where its field is now
  uint32_t field_size;    // in the input
  const FormShape *shape; // the present form of its instruction, if that is a site; or NULL
  // Shrinks the instruction [start, end) if it can.
  void (*fix_instruction)(const struct RelocVisit *visit, uint32_t start, uint32_t end);
} RelocVisit;

// What an architecture needs for indirect functions, which arrange/indirect.c explains.
typedef struct {
  uint8_t size;
  uint32_t reloc_type; // that asks the start-up code to fill a slot with a resolver's answer
  // Writes code that jumps to the address in a slot, which lies `distance` bytes from `to`.
  void (*write)(uint8_t *to, int64_t distance);
} StubShape;

typedef struct {
  const char *name;
  const char *emulation; // for -m
  uint16_t machine;
  bool is_64_bit; // riscv64 is also little-endian, and m68k big-endian
  uint64_t image_base;
  uint64_t page_size;
  int64_t thread_pointer_bias; // how far the two pointers lie into the thread-local data
  int64_t module_pointer_bias;
  bool got_symbol_needs_no_slot;      // the "slot" of _GLOBAL_OFFSET_TABLE_ is the table's start
  const LayoutSymbol *layout_symbols; // besides those that all architectures have; or NULL
  const AbiRules *abi;

  const RelocType *reloc_types;
  size_t reloc_type_count;

  StubShape stub; // all zeros if the architecture's C library has no indirect functions

  FormShape forms[FORM_COUNT];
  uint8_t displacement_base; // a displacement counts from this far into the instruction
  bool short_form_needs_gap; // it cannot hold a displacement of 0
  bool addends_follow_cuts;  // section + addend names a place, and is not a sum
  const char *cuttable_mark; // if not NULL, only objects that define this symbol are cut

  Instruction (*recognise)(const RelocContext *context);
  // Works out which bytes the relocation's instruction has, and passes them to fix_instruction.
  void (*fix_reloc)(const RelocVisit *visit);
  // Writes the input instruction `from` in a smaller form.
  void (*encode)(uint8_t *to, const uint8_t *from, Form form, int64_t displacement);
  void (*fill_with_nops)(uint8_t *bytes, size_t size);
} Architecture;

extern const Architecture m68k_arch;
extern const Architecture riscv64_arch;

// Each returns NULL if there is none.
const Architecture *FindArchitectureByEmulation(const char *emulation);
const Architecture *FindArchitectureByMachine(unsigned machine, bool is_64_bit,
                                              bool is_little_endian);

// For messages, such as "x86-64".
const char *NameOfMachine(unsigned machine, bool is_64_bit);
extern const char supported_architectures[];

#endif
