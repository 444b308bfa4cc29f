// Shorter forms of a function's name. C++ spells out every type, so its names can fill a screen:
//
//   whole      geo::Grid<int>::Sum(std::vector<int, std::allocator<int> > const&) const
//   shortened  geo::Grid<…>::Sum(…) const
//   bare       geo::Grid::Sum
//
// The caller frees each result.
#ifndef PROFILES_SUPPORT_NAMES_H
#define PROFILES_SUPPORT_NAMES_H

#include <stddef.h>

// Printable, and at most `width` columns. The name gives up its template arguments first, then its
// parameters, then its outer scopes, and then its middle.
char *ShortenName(const char *name, size_t width);

// What overloads, instances of a template and the compiler's clones of a function have in common.
char *BareName(const char *name);

#endif
