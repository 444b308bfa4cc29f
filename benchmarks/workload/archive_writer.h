// An ar archive with a symbol index. libelf reads archives but does not write them.
#ifndef BENCHMARKS_WORKLOAD_ARCHIVE_WRITER_H
#define BENCHMARKS_WORKLOAD_ARCHIVE_WRITER_H

#include "benchmarks/workload/assembly.h"

typedef struct {
  GString *members;
  GString *names;  // of the symbols, each with its NUL
  GArray *offsets; // uint32_t: for each symbol, where its member starts in `members`
} ArchiveWriter;

ArchiveWriter StartArchive(void);

// `name` has at most 15 characters. The assembly's global definitions go into the index.
void AddMember(ArchiveWriter *archive, const char *name, GBytes *object, const Assembly *assembly);

// The file's bytes. This is the end of the writer.
GString *FinishArchive(ArchiveWriter *archive);

#endif
