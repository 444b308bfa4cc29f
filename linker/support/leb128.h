// Unsigned LEB128, a way to write small numbers in few bytes: seven bits a byte, the lowest first,
// with the top bit set in all bytes but the last. So 300 is 0xAC 0x02.
#ifndef LINKER_SUPPORT_LEB128_H
#define LINKER_SUPPORT_LEB128_H

#include <atpos/probe.h>
#include <stddef.h>
#include <stdint.h>

enum { LEB_BITS = 7, LEB_MORE = 0x80, MOST_LEB_BYTES = 10 };

// The length of the number at `bytes`, or 0 if it does not end within `size` bytes.
ATPOS_HELPER size_t MeasureLeb(const uint8_t *bytes, size_t size) {
  for (size_t at = 0; at < size; at++)
    if (!(bytes[at] & LEB_MORE))
      return at + 1;
  return 0;
}

ATPOS_HELPER size_t LebLengthFor(uint64_t value) {
  size_t length = 1;
  while (value >>= LEB_BITS)
    length++;
  return length;
}

ATPOS_HELPER uint64_t ReadLeb(const uint8_t *bytes, size_t length) {
  uint64_t value = 0;
  while (length > 0)
    value = value << LEB_BITS | bytes[--length] % LEB_MORE;
  return value;
}

// `length` may be more than the value needs.
ATPOS_HELPER void WriteLeb(uint8_t *bytes, size_t length, uint64_t value) {
  for (size_t at = 0; at < length; at++, value >>= LEB_BITS)
    bytes[at] = (uint8_t)(value % LEB_MORE | (at + 1 < length ? LEB_MORE : 0));
}

#endif
