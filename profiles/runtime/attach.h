// The program's side of the shared region, in every mode.
//
// The runtime is linked into other people's programs. So its global names start with "Atpos", it
// leaves errno alone, and whatever a hook can reach is safe in a signal handler and never calls
// malloc, which may itself be profiled.
#ifndef PROFILES_RUNTIME_ATTACH_H
#define PROFILES_RUNTIME_ATTACH_H

#include "profiles/runtime/region.h"

typedef struct {
  uint16_t object;
  uint32_t address; // as the object's ELF file gives it
} CodePlace;

#pragma GCC visibility push(hidden)

// NULL unless a recorder wants this build.
extern Region *atpos_region;

// This process's program, in the region's table of objects.
extern uint16_t atpos_executable;

// If set, runs when the program calls _exit, which skips the handlers that exit runs.
extern void (*atpos_before_exit)(void);

// Sets atpos_region, and says whether there is one.
bool AtposAttach(BuildKind build);

// Takes the next index of a table. If the table is full, that is 0.
uint32_t AtposTakeIndex(uint32_t *last, uint32_t limit);

// Where code in this process comes from. All zero if the loader knows nothing of it.
CodePlace AtposLocate(const void *address);

#pragma GCC visibility pop

#endif
