// What a program can tell the profiler about itself.
//
// `atpos-prof cc` defines ATPOS_PROFILED in every mode, and ATPOS_PROBES in the modes that keep
// counters. In any other build all of this compiles to nothing.
#ifndef ATPOS_PROBE_H
#define ATPOS_PROBE_H

// A function that must have a row of its own in every profile: never inlined, never cloned.
#if !defined(ATPOS_PROFILED)
#define ATPOS_NAMED
#elif defined(__clang__)
#define ATPOS_NAMED __attribute__((noinline))
#else
#define ATPOS_NAMED __attribute__((noipa))
#endif

// A small helper whose time belongs to its caller. Hooks fire even in inlined functions, and would
// cost more than the helper does.
#define ATPOS_HELPER static inline __attribute__((no_instrument_function))

// Each of these is charged to the function that is running. `type_name` is a string literal.
#define ATPOS_COUNT_ALLOCATION(type_name, objects, bytes) ((void)sizeof((objects) + (bytes)))
#define ATPOS_COUNT_COLLISIONS(count) ((void)sizeof(count))
#define ATPOS_COUNT_ERROR() ((void)0)

#endif
