// Gives each function of a recorded program one id.
#include "profiles/record/resolver.h"

#include "profiles/record/debug_info.h"

#include <sys/stat.h>

#define NOWHERE "/dev/null" // no file can be below it

GHashTable *NewObjectFileCache(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)FreeObjectFile);
}

ObjectFile *CachedObjectFile(GHashTable *cache, const char *path) {
  path = path ? path : NOWHERE "/unknown";
  struct stat status = {0};
  stat(path, &status);
  g_autofree char *key =
      g_strdup_printf("%ld.%ld %s", status.st_ctim.tv_sec, status.st_ctim.tv_nsec, path);
  ObjectFile *file = g_hash_table_lookup(cache, key);
  if (!file) {
    file = LoadObjectFile(path);
    g_hash_table_insert(cache, g_steal_pointer(&key), file);
  }
  return file;
}

Resolver NewResolver(Profile *profile, GHashTable *cache, const Region *region) {
  return (Resolver){.profile = profile,
                    .cache = cache,
                    .region = region,
                    .by_symbol = g_hash_table_new(NULL, NULL),
                    .by_identity = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void ClearResolver(Resolver *resolver) {
  g_hash_table_unref(resolver->by_symbol);
  g_hash_table_unref(resolver->by_identity);
}

const char *ObjectPath(const Region *region, uint32_t object) {
  if (object > MAX_OBJECTS || !OBSERVE(region->objects[object].is_ready))
    return NULL;
  const char *path = region->objects[object].path;
  return memchr(path, '\0', PATH_MAX) ? path : NULL;
}

static bool IsUnchanged(const ObjectFile *file, const char head[HEAD_BYTES]) {
  size_t size = 0;
  const char *bytes = elf_rawfile(file->elf, &size);
  return head[0] == '\0' || (bytes && memcmp(bytes, head, MIN(size, HEAD_BYTES)) == 0);
}

ObjectFile *FindObjectFile(Resolver *resolver, uint32_t object) {
  const char *path = ObjectPath(resolver->region, object);
  ObjectFile **file = &resolver->files[path ? object : 0];
  if (*file)
    return *file;
  *file = CachedObjectFile(resolver->cache, path);
  if (path && g_path_is_absolute(path) &&
      !IsUnchanged(*file, resolver->region->objects[object].head)) {
    AddWarning(resolver->profile,
               "%s was rebuilt or deleted during the recording, so what ran before has lost its "
               "names; build it first, and leave it in place",
               path);
    g_autofree char *nowhere = g_build_filename(NOWHERE, path, NULL);
    *file = CachedObjectFile(resolver->cache, nowhere);
  }
  return *file;
}

// Namesakes in one module are told apart by their lines or, without those, by their addresses.
static FunctionId InternFunction(Resolver *resolver, const ObjectFile *file, const Symbol *symbol) {
  const char *object = file ? file->name : NULL;
  const char *module = symbol->source ? symbol->source : object;
  g_autofree char *identity =
      g_strdup_printf("%" G_GUINT64_FORMAT " %s %s", symbol->source ? symbol->line : symbol->home,
                      symbol->name, module ? module : "");
  void *known;
  if (g_hash_table_lookup_extended(resolver->by_identity, identity, NULL, &known))
    return GPOINTER_TO_UINT(known);
  FunctionId id = AddFunction(resolver->profile, symbol->name, module, symbol->line);
  FunctionAt(resolver->profile, id)->object = object ? g_utf8_make_valid(object, -1) : NULL;
  g_hash_table_insert(resolver->by_identity, g_steal_pointer(&identity), GUINT_TO_POINTER(id));
  return id;
}

FunctionId FunctionOfSymbol(Resolver *resolver, ObjectFile *file, Symbol *symbol) {
  void *known;
  if (g_hash_table_lookup_extended(resolver->by_symbol, symbol, NULL, &known))
    return GPOINTER_TO_UINT(known);
  PlaceSymbol(file, symbol);
  FunctionId id = InternFunction(resolver, file, symbol);
  g_hash_table_insert(resolver->by_symbol, symbol, GUINT_TO_POINTER(id));
  return id;
}

FunctionId FunctionOfUnnamedCode(Resolver *resolver, const ObjectFile *file) {
  g_autofree char *name = g_strdup_printf("[%s]", file->name);
  return FunctionOfName(resolver, name, file);
}

FunctionId FunctionOfName(Resolver *resolver, const char *name, const ObjectFile *file) {
  return InternFunction(resolver, file, &(Symbol){.name = (char *)name});
}
