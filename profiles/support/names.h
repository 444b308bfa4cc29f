// Shorter forms of a function's name. C++ spells out every type, so its names can fill a screen:
//
//   whole      geo::Grid<int>::Sum(std::vector<int, std::allocator<int> > const&) const
//   shortened  geo::Grid<…>::Sum(…) const
//   bare       geo::Grid::Sum
//   own        Sum
//
// The caller frees each result.
#ifndef PROFILES_SUPPORT_NAMES_H
#define PROFILES_SUPPORT_NAMES_H

#include <glib.h>

// Printable, and at most `width` columns. The name gives up its template arguments first, then its
// namespaces, its parameters, its class and a note such as its file, and only then its middle.
char *ShortenName(const char *name, size_t width);

// The same for the names of one table, so that two that differ never get the same label. Those that
// would get a word in which they differ or, failing that, a number.
GStrv LabelNames(const char *const *names, size_t count, size_t width);

// What overloads, instances of a template and the compiler's clones of a function have in common.
char *BareName(const char *name);

char *OwnName(const char *name);

#endif
