// What a program can tell the profiler about itself.
//
// `atpos-prof cc` defines ATPOS_PROFILED in every mode, and ATPOS_PROBES in the modes that keep
// counters, trace and light. In any other build all of this compiles to nothing, and the macros'
// arguments are not evaluated.
#ifndef ATPOS_PROBE_H
#define ATPOS_PROBE_H

#include <stdbool.h>
#include <stdint.h>

// A function that must have a row of its own in every profile: never inlined, never cloned.
#if !defined(ATPOS_PROFILED)
#define ATPOS_NAMED
#elif defined(__clang__)
#define ATPOS_NAMED __attribute__((noinline))
#else
#define ATPOS_NAMED __attribute__((noipa))
#endif

// A small helper whose time belongs to its caller. Hooks fire even in inlined functions, and would
// cost more than the helper does. The sample mode leaves out inlined code that is "artificial".
// Under -pg a helper that is not inlined keeps its hook, or gprof would not know who called it.
#if defined(ATPOS_PROFILED) && !defined(ATPOS_PROBES)
#define ATPOS_HELPER static inline __attribute__((artificial))
#else
#define ATPOS_HELPER static inline __attribute__((no_instrument_function, artificial))
#endif

#ifdef __cplusplus
extern "C" {
#endif

// Use these through the macros below.
void AtposCountAllocation(const char *type_name, uint64_t objects, uint64_t bytes);
void AtposCountCollisions(uint64_t count);
void AtposCountError(void);
bool AtposWriteSnapshot(const char *path);

#ifdef __cplusplus
}
#endif

#ifdef ATPOS_PROBES

// Each of these is charged to the function that is running. `type_name` is a string literal, and
// `bytes` is the size of all the objects together.
#define ATPOS_COUNT_ALLOCATION(type_name, objects, bytes)                                          \
  AtposCountAllocation(type_name, (uint64_t)(objects), (uint64_t)(bytes))
#define ATPOS_COUNT_COLLISIONS(count) AtposCountCollisions((uint64_t)(count))
#define ATPOS_COUNT_ERROR() AtposCountError()

// Saves the profile of the run so far. It is true once the file is complete, and false if the file
// cannot be written or nothing is recording. The time that it takes is left out of the profile.
#define ATPOS_WRITE_SNAPSHOT(path) AtposWriteSnapshot(path)

#else

#define ATPOS_COUNT_ALLOCATION(type_name, objects, bytes)                                          \
  ((void)sizeof(type_name), (void)sizeof((objects) + 0), (void)sizeof((bytes) + 0))
#define ATPOS_COUNT_COLLISIONS(count) ((void)sizeof((count) + 0))
#define ATPOS_COUNT_ERROR() ((void)0)

// Unlike a plain constant, this may be ignored without a warning.
#define ATPOS_WRITE_SNAPSHOT(path)                                                                 \
  __extension__({                                                                                  \
    (void)sizeof(path);                                                                            \
    false;                                                                                         \
  })

#endif

#endif
