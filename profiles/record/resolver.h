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
  GHashTable *object_files; // path to ObjectFile; borrowed
  GHashTable *by_symbol;    // Symbol * to FunctionId
  GHashTable *by_identity;  // name, module and line to FunctionId
} Resolver;

GHashTable *NewObjectFileCache(void);

Resolver NewResolver(Profile *profile, GHashTable *object_files);
void ClearResolver(Resolver *resolver);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolver, ClearResolver)

// Loads each file once. A NULL path stands for code that came from no known file.
const ObjectFile *FindObjectFile(Resolver *resolver, const char *path);

// A symbol without debug information has its object file for a module.
FunctionId FunctionOfSymbol(Resolver *resolver, const ObjectFile *file, const Symbol *symbol);

// For code that has no symbol.
FunctionId FunctionOfName(Resolver *resolver, const char *name, const char *module);

#endif
