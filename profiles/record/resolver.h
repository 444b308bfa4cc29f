// Turns addresses into a profile's functions.
//
// Symbols with one name and one place in the source are one function. That joins a function with
// its clones, and the copies of a header's static function, and keeps namesakes apart.
#ifndef PROFILES_RECORD_RESOLVER_H
#define PROFILES_RECORD_RESOLVER_H

#include "profiles/analysis/profile.h"
#include "profiles/record/object_file.h"

typedef struct {
  Profile *profile;
  GHashTable *cache;       // borrowed
  GHashTable *by_path;     // path to ObjectFile
  GHashTable *by_symbol;   // Symbol * to FunctionId
  GHashTable *by_identity; // name, module and line to FunctionId
} Resolver;

GHashTable *NewObjectFileCache(void);

// Loads each file once, and again if it was built anew. A NULL path stands for code that came from
// no known file.
ObjectFile *CachedObjectFile(GHashTable *cache, const char *path);

Resolver NewResolver(Profile *profile, GHashTable *cache);
void ClearResolver(Resolver *resolver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolver, ClearResolver)

// The same, but looks at each file only once.
ObjectFile *FindObjectFile(Resolver *resolver, const char *path);

// A symbol without debug information has its object file for a module.
FunctionId FunctionOfSymbol(Resolver *resolver, ObjectFile *file, Symbol *symbol);

// All the code of a file that has no symbol shares one name, such as "[libz.so.1]".
FunctionId FunctionOfUnnamedCode(Resolver *resolver, const ObjectFile *file);

// For any other name that the recorder makes up. `file` may be NULL.
FunctionId FunctionOfName(Resolver *resolver, const char *name, const ObjectFile *file);

#endif
