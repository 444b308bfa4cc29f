// Gives each function of a recorded program one id.
#include "profiles/record/resolver.h"

GHashTable *NewObjectFileCache(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)FreeObjectFile);
}

Resolver NewResolver(Profile *profile, GHashTable *object_files) {
  return (Resolver){profile, object_files, g_hash_table_new(NULL, NULL),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void ClearResolver(Resolver *resolver) {
  g_hash_table_unref(resolver->by_symbol);
  g_hash_table_unref(resolver->by_identity);
}

const ObjectFile *FindObjectFile(Resolver *resolver, const char *path) {
  path = path ? path : "/dev/null/unknown";
  ObjectFile *file = g_hash_table_lookup(resolver->object_files, path);
  if (!file) {
    file = LoadObjectFile(path);
    g_hash_table_insert(resolver->object_files, g_strdup(path), file);
  }
  return file;
}

// `place` tells namesakes in one module apart.
static FunctionId InternFunction(Resolver *resolver, const char *name, const char *module,
                                 uint32_t line, uint64_t place) {
  g_autofree char *identity =
      g_strdup_printf("%" G_GUINT64_FORMAT " %s %s", place, name, module ? module : "");
  void *known;
  if (g_hash_table_lookup_extended(resolver->by_identity, identity, NULL, &known))
    return GPOINTER_TO_UINT(known);
  FunctionId id = AddFunction(resolver->profile, name, module, line);
  g_hash_table_insert(resolver->by_identity, g_steal_pointer(&identity), GUINT_TO_POINTER(id));
  return id;
}

FunctionId FunctionOfSymbol(Resolver *resolver, const ObjectFile *file, const Symbol *symbol) {
  void *known;
  if (g_hash_table_lookup_extended(resolver->by_symbol, symbol, NULL, &known))
    return GPOINTER_TO_UINT(known);
  FunctionId id =
      symbol->source
          ? InternFunction(resolver, symbol->name, symbol->source, symbol->line, symbol->line)
          : InternFunction(resolver, symbol->name, file->name, 0, symbol->start);
  g_hash_table_insert(resolver->by_symbol, (void *)symbol, GUINT_TO_POINTER(id));
  return id;
}

FunctionId FunctionOfName(Resolver *resolver, const char *name, const char *module) {
  return InternFunction(resolver, name, module, 0, 0);
}
