// The command line: the part of GNU ld's that a static link needs.
#ifndef LINKER_COMMAND_OPTIONS_H
#define LINKER_COMMAND_OPTIONS_H

#include "linker/command/assignment.h"
#include "linker/support/memory.h"
#include <atpos/index.h>

typedef enum { INPUT_FILE, INPUT_LIBRARY, INPUT_GROUP_START, INPUT_GROUP_END } InputKind;

// Order matters to a linker, so files and group brackets stay in one list.
typedef struct {
  InputKind kind;
  const char *name;
  bool whole_archive;
} InputArgument;

typedef enum { BASE_DEFAULT, BASE_OF_IMAGE, BASE_OF_TEXT } BaseKind;
typedef enum { STACK_AS_OBJECTS_ASK, STACK_EXECUTABLE, STACK_NOT_EXECUTABLE } StackKind;
typedef enum { COMMONS_UNSORTED, COMMONS_DESCENDING, COMMONS_ASCENDING } CommonOrder;

typedef struct {
  VECTOR(InputArgument) inputs;
  Strings library_paths;
  Strings wanted_symbols; // -u
  Strings wrapped_symbols;
  VECTOR(Assignment) assignments;
  const char *sysroot;
  const char *emulation; // or NULL
  const char *entry;
  const char *output;
  const char *map; // this and the next two may be NULL
  const char *dependency_file;
  const char *package_metadata;
  BaseKind base_kind;
  uint64_t base;
  uint64_t page_size; // 0 for the architecture's own
  StackKind stack;
  CommonOrder common_order;
  Schedule schedule;
  unsigned threads;
  uint64_t visit_seed; // 0 for the schedule's own order
  bool relax;
  bool binary;
  bool build_id;
  bool strip_debug;
  bool strip_symbols;
  bool discard_locals;
  bool gc_sections;
  bool print_gc_sections;
  bool eh_frame_hdr;
  bool relro;
  bool fatal_warnings;
  bool warn_common;
  bool warn_execstack;
  bool warn_rwx_segments;
  bool error_execstack;
  bool error_rwx_segments;
  bool stats;
} Options;

// Does not return after --help, --version, --describe or a mistake.
Options ParseOptions(int argc, char **argv);

#endif
