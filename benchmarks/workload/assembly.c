#include "benchmarks/workload/assembly.h"

#include "profiles/support/arrays.h"
#include <elf.h>

Assembly *NewAssembly(void) {
  Assembly *assembly = g_new0(Assembly, 1);
  for (Part part = 0; part < PART_COUNT; part++) {
    assembly->bytes[part] = g_byte_array_new();
    assembly->fixups[part] = NEW_GARRAY(Fixup);
  }
  assembly->labels = NEW_GARRAY(LabelInfo);
  assembly->labels_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return assembly;
}

void FreeAssembly(Assembly *assembly) {
  for (Part part = 0; part < PART_COUNT; part++) {
    g_byte_array_unref(assembly->bytes[part]);
    g_array_unref(assembly->fixups[part]);
  }
  g_array_unref(assembly->labels);
  g_hash_table_unref(assembly->labels_by_name);
  g_free(assembly);
}

Label NameLabel(Assembly *assembly, bool is_global, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  LabelInfo info = {.name = g_strdup_vprintf(format, arguments), .is_global = is_global};
  va_end(arguments);
  void *known;
  if (g_hash_table_lookup_extended(assembly->labels_by_name, info.name, NULL, &known)) {
    g_free(info.name);
    return GPOINTER_TO_UINT(known);
  }
  Label label = assembly->labels->len;
  g_hash_table_insert(assembly->labels_by_name, info.name, GUINT_TO_POINTER(label));
  g_array_append_val(assembly->labels, info);
  return label;
}

static uint32_t Here(const Assembly *assembly) {
  return assembly->bytes[assembly->part]->len;
}

void PutLabel(Assembly *assembly, Label label) {
  LabelInfo *info = LabelAt(assembly, label);
  info->is_defined = true;
  info->part = assembly->part;
  info->offset = Here(assembly);
}

void EndLabel(Assembly *assembly, Label label, uint8_t type) {
  LabelInfo *info = LabelAt(assembly, label);
  info->type = type;
  info->size = Here(assembly) - info->offset;
}

void PutWord(Assembly *assembly, uint32_t word) {
  uint8_t bytes[] = {(uint8_t)(word >> 8), (uint8_t)word};
  g_byte_array_append(assembly->bytes[assembly->part], bytes, sizeof bytes);
}

void PutLong(Assembly *assembly, uint32_t value) {
  PutWord(assembly, value >> 16);
  PutWord(assembly, value);
}

// For the last `size` bytes.
static void AddFixup(Assembly *assembly, uint32_t size, uint32_t type, Label target) {
  Fixup fixup = {Here(assembly) - size, type, target};
  g_array_append_val(assembly->fixups[assembly->part], fixup);
}

void PutAddress(Assembly *assembly, Label target) {
  PutLong(assembly, 0);
  AddFixup(assembly, sizeof(uint32_t), R_68K_32, target);
}

void PutByteBranch(Assembly *assembly, uint32_t opcode, Label target) {
  PutWord(assembly, opcode);
  AddFixup(assembly, sizeof(uint8_t), R_68K_PC8, target);
}

void PutWordBranch(Assembly *assembly, uint32_t opcode, Label target) {
  PutWord(assembly, opcode);
  PutWord(assembly, 0);
  AddFixup(assembly, sizeof(uint16_t), R_68K_PC16, target);
}
