// What the linker refuses to go beyond. Each is far above real use, and docs/linker.md lists them.
#ifndef LINKER_SUPPORT_LINK_LIMITS_H
#define LINKER_SUPPORT_LINK_LIMITS_H

#include <stdint.h>

// Of one section with contents, and of all loaded contents with their padding. Both architectures
// reach 2 GiB at most, and it lets a position be 32 bits wide.
#define MOST_CONTENT_BYTES (UINT64_C(2000) << 20)

// Of a section without contents, such as .bss, and of a common symbol.
#define MOST_EMPTY_BYTES (UINT64_C(1) << 40)

#define MOST_ALIGNMENT (UINT64_C(1) << 24)

// Of the symbols in one object, and of the relocations of one section.
#define MOST_TABLE_ENTRIES (UINT64_C(1) << 27)

// Of what zstd can pack into one byte; zlib packs less. A header that promises more is damaged.
#define MOST_COMPRESSION 32768

#define MOST_RESPONSE_FILES 1000
#define MOST_RESPONSE_FILE_NESTING 32

#endif
