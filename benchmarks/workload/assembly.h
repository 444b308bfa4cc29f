// An m68k object in the making: a small assembler that leaves a relocation for every reference,
// branches to local labels included.
#ifndef BENCHMARKS_WORKLOAD_ASSEMBLY_H
#define BENCHMARKS_WORKLOAD_ASSEMBLY_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum { PART_TEXT, PART_DATA, PART_CONSTANTS, PART_MESSAGES, PART_STARTUP, PART_COUNT } Part;

typedef uint32_t Label;

typedef struct {
  char *name;
  bool is_global;
  bool is_defined;
  uint8_t type; // STT_FUNC and the like
  Part part;
  uint32_t offset;
  uint32_t size;
} LabelInfo;

typedef struct {
  uint32_t offset;
  uint32_t type; // R_68K_32, R_68K_PC16 or R_68K_PC8
  Label target;
} Fixup;

typedef struct {
  GByteArray *bytes[PART_COUNT];
  GArray *fixups[PART_COUNT]; // Fixup
  GArray *labels;             // LabelInfo, by Label
  GHashTable *labels_by_name;
  Part part; // where bytes go
} Assembly;

Assembly *NewAssembly(void);
void FreeAssembly(Assembly *assembly);

// The label of this name, which is added if it is new.
Label NameLabel(Assembly *assembly, bool is_global, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Puts the label here. EndLabel gives it a type, and the size of what has been put since.
void PutLabel(Assembly *assembly, Label label);
void EndLabel(Assembly *assembly, Label label, uint8_t type);

void PutWord(Assembly *assembly, uint32_t word);
void PutLong(Assembly *assembly, uint32_t value);
void PutAddress(Assembly *assembly, Label target);
void PutByteBranch(Assembly *assembly, uint32_t opcode, Label target);
void PutWordBranch(Assembly *assembly, uint32_t opcode, Label target);

static inline LabelInfo *LabelAt(const Assembly *assembly, Label label) {
  return &g_array_index(assembly->labels, LabelInfo, label);
}

#endif
