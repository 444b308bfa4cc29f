// The few facts about an object, an archive or a program that a comparison of linkers needs.
#ifndef BENCHMARKS_TRIALS_ELF_FILE_H
#define BENCHMARKS_TRIALS_ELF_FILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint16_t machine;    // e_machine; of an archive, that of its first object
  uint64_t code_bytes; // in executable sections
  bool defines_start;  // whether it brings its own _start
} ElfFacts;

// What cannot be read is zero. Explaining a damaged file is the linker's job.
ElfFacts ReadElfFacts(const char *path);

// The set of the names of a program's functions, static ones too; empty if it cannot be read.
GHashTable *ListFunctions(const char *path);

#endif
