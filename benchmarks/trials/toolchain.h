// The cross tools of each target, and the link line that its compiler would use.
#ifndef BENCHMARKS_TRIALS_TOOLCHAIN_H
#define BENCHMARKS_TRIALS_TOOLCHAIN_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *name;
  uint16_t machine; // e_machine
  const char *c_compiler;
  const char *cxx_compiler;
  const char *gnu_linker;
  const char *emulator;
  const char *packages; // of Debian, for the C compiler and its library
  const char *cxx_package;
} Toolchain;

enum { TOOLCHAIN_RISCV64, TOOLCHAIN_M68K, TOOLCHAIN_COUNT };
extern const Toolchain toolchains[TOOLCHAIN_COUNT];

// Whether a program is in PATH or, given with a slash, at that place.
bool IsInstalled(const char *program);

// The first line that `program OPTION` prints, or NULL.
char *ReadFirstLine(const char *program, const char *option, GError **error);

// `flags` ends with NULL.
bool Compile(const char *compiler, const char *const *flags, const char *source, const char *object,
             GError **error);

// What `compiler -static ARGUMENTS` passes to the linker, without the LTO plugin's options. Linkers
// are timed on this, so that the compiler driver's own time is no part of theirs.
GStrv AskLinkLine(const char *compiler, const char *const *arguments, GError **error);

#endif
