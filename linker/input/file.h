// Input files, mapped into memory.
#ifndef LINKER_INPUT_FILE_H
#define LINKER_INPUT_FILE_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
  const char *path;
  uint8_t *bytes; // a private copy, page by page, because libelf writes to it when it decompresses
  size_t size;
  dev_t device;
  ino_t inode;
} MappedFile;

// The mapping lasts as long as the process. Only the pages that are touched are ever read.
MappedFile MapFile(const char *path);

#endif
