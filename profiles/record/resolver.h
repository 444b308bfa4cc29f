// Turns addresses into a profile's functions.
//
// Symbols with one name and one place in the source are one function. That joins a function with
// its clones, and the copies of a header's static function, and keeps namesakes apart.
#ifndef PROFILES_RECORD_RESOLVER_H
#define PROFILES_RECORD_RESOLVER_H

#include "profiles/analysis/profile.h"
#include "profiles/record/object_file.h"
#include "profiles/runtime/region.h"

typedef struct {
  Profile *profile;
  GHashTable *cache; // borrowed
  const Region *region;
  ObjectFile *files[MAX_OBJECTS + 1]; // by the region's index; NULL until asked for
  GHashTable *by_symbol;              // Symbol * to FunctionId
  GHashTable *by_identity;            // name, module and line to FunctionId
} Resolver;

GHashTable *NewObjectFileCache(void);

// Loads each file once, and again if it was built anew. A NULL path stands for code that came from
// no known file.
ObjectFile *CachedObjectFile(GHashTable *cache, const char *path);

Resolver NewResolver(Profile *profile, GHashTable *cache, const Region *region);
void ClearResolver(Resolver *resolver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolver, ClearResolver)

// The path of an entry in the region's table of objects, or NULL if there is no such entry.
const char *ObjectPath(const Region *region, uint32_t object);

// The file of such an entry. One that has changed since it ran has no symbols, and gets a warning.
ObjectFile *FindObjectFile(Resolver *resolver, uint32_t object);

// A symbol without debug information has its object file for a module.
FunctionId FunctionOfSymbol(Resolver *resolver, ObjectFile *file, Symbol *symbol);

// All the code of a file that has no symbol shares one name, such as "[libz.so.1]".
FunctionId FunctionOfUnnamedCode(Resolver *resolver, const ObjectFile *file);

// For any other name that the recorder makes up. `file` may be NULL.
FunctionId FunctionOfName(Resolver *resolver, const char *name, const ObjectFile *file);

#endif
