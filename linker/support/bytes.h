// Integers in files. Archive members start on any even byte, so nothing here assumes alignment.
#ifndef LINKER_SUPPORT_BYTES_H
#define LINKER_SUPPORT_BYTES_H

#include <atpos/probe.h>
#include <stdint.h>
#include <string.h>

// Unlike those of <endian.h>, these are no functions, and so fire no hooks in a traced build.
#define IN_ORDER(ORDER, bits, value)                                                               \
  (__BYTE_ORDER__ == __ORDER_##ORDER##_ENDIAN__ ? (value) : __builtin_bswap##bits(value))

// Defines ReadBig16, WriteBig16, ReadLittle16, WriteLittle16, and the same for 32 and 64 bits.
#define DEFINE_ACCESS(Order, ORDER, bits)                                                          \
  ATPOS_HELPER uint##bits##_t Read##Order##bits(const uint8_t *place) {                            \
    uint##bits##_t value;                                                                          \
    memcpy(&value, place, sizeof value);                                                           \
    return IN_ORDER(ORDER, bits, value);                                                           \
  }                                                                                                \
  ATPOS_HELPER void Write##Order##bits(uint8_t *place, uint64_t value) {                           \
    uint##bits##_t stored = IN_ORDER(ORDER, bits, (uint##bits##_t)value);                          \
    memcpy(place, &stored, sizeof stored);                                                         \
  }

DEFINE_ACCESS(Big, BIG, 16)
DEFINE_ACCESS(Big, BIG, 32)
DEFINE_ACCESS(Big, BIG, 64)
DEFINE_ACCESS(Little, LITTLE, 16)
DEFINE_ACCESS(Little, LITTLE, 32)
DEFINE_ACCESS(Little, LITTLE, 64)

// `alignment` is a power of two.
ATPOS_HELPER uint64_t AlignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

// Whether `size` bytes at `offset` lie inside `total` bytes. No sum is formed, so none overflows.
ATPOS_HELPER bool IsInside(uint64_t offset, uint64_t size, uint64_t total) {
  return offset <= total && size <= total - offset;
}

// For qsort: negative, zero or positive. `Compare(a, b) ?: Compare(c, d)` sorts by two keys.
ATPOS_HELPER int Compare(uint64_t first, uint64_t second) {
  return (first > second) - (first < second);
}

ATPOS_HELPER bool StartsWith(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
