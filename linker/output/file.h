// An output file that appears whole or not at all. One is open at a time.
#ifndef LINKER_OUTPUT_FILE_H
#define LINKER_OUTPUT_FILE_H

#include <stdint.h>
#include <sys/types.h>

typedef struct {
  const char *path;       // as the user gave it
  const char *final_path; // NULL for a device or a pipe
  int descriptor;
  uint64_t size;
} OutputFile;

// `size` zeros, under another name. If the process fails or is interrupted, that file is removed.
OutputFile CreateOutputFile(const char *path, uint64_t size, mode_t mode);

// Any thread may write.
void WriteAt(const OutputFile *file, uint64_t offset, const void *bytes, size_t size);

void CommitOutputFile(const OutputFile *file);

#endif
