// Writes the fields of ELF structures, one after another, in the program's byte order and width.
#ifndef LINKER_TARGET_EMIT_H
#define LINKER_TARGET_EMIT_H

#include "linker/support/bytes.h"
#include "linker/target/target.h"

typedef struct {
  uint8_t *next;
  bool is_64_bit;
} Emitter;

ATPOS_HELPER Emitter EmitTo(const Architecture *arch, uint8_t *place) {
  return (Emitter){place, arch->is_64_bit};
}

ATPOS_HELPER void Emit8(Emitter *out, uint8_t value) {
  *out->next++ = value;
}

ATPOS_HELPER void Emit16(Emitter *out, uint64_t value) {
  if (out->is_64_bit)
    WriteLittle16(out->next, value);
  else
    WriteBig16(out->next, value);
  out->next += sizeof(uint16_t);
}

ATPOS_HELPER void Emit32(Emitter *out, uint64_t value) {
  if (out->is_64_bit)
    WriteLittle32(out->next, value);
  else
    WriteBig32(out->next, value);
  out->next += sizeof(uint32_t);
}

// An address, an offset or a size: as wide as the architecture.
ATPOS_HELPER void EmitWord(Emitter *out, uint64_t value) {
  if (!out->is_64_bit) {
    Emit32(out, value);
    return;
  }
  WriteLittle64(out->next, value);
  out->next += sizeof(uint64_t);
}

// SIZE_OF(link, Shdr) is the size of Elf32_Shdr or Elf64_Shdr.
#define SIZE_OF(link, Type) ((link)->arch->is_64_bit ? sizeof(Elf64_##Type) : sizeof(Elf32_##Type))

#endif
