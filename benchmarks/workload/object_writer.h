// From an assembly to an ELF object, with libelf.
#ifndef BENCHMARKS_WORKLOAD_OBJECT_WRITER_H
#define BENCHMARKS_WORKLOAD_OBJECT_WRITER_H

#include "benchmarks/workload/assembly.h"

// In the .comment section of every object. It tells the generator's files from anyone else's.
#define GENERATOR_MARK "written by atpos gen"

GBytes *WriteObject(const Assembly *assembly, GError **error);

#endif
