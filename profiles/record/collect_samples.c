// The sample mode: resolves the stacks in gperftools' files.
//
// The period in a file's header is the one that was asked for, not the one that the kernel gave. So
// each process's measured CPU time is shared out among its samples.
#include "profiles/record/recording.h"

#include "profiles/import/gperftools.h"
#include "profiles/support/arrays.h"
#include "profiles/support/files.h"

#include <sys/stat.h>

typedef struct {
  const ObjectFile *file;
  const Symbol *symbol; // or NULL
} Place;

// One file of samples, while it is being resolved.
typedef struct {
  Resolver *resolver;
  const CpuProfile *samples;
  GHashTable *places; // address to GArray of Place
} Part;

// The function at an address, and then those that were inlined there.
static GArray *FindPlaces(const Part *part, uint64_t address) {
  const Mapping *mapping = FindMapping(part->samples, address);
  Place place = {FindObjectFile(part->resolver, mapping ? mapping->path : NULL), NULL};
  if (mapping) {
    address = AddressOfOffset(place.file, address - mapping->start + mapping->offset);
    place.symbol = SymbolAtAddress(place.file, address);
  }
  GArray *places = NEW_ARRAY(Place);
  g_array_append_val(places, place);
  g_autoptr(GPtrArray) inlined =
      place.symbol ? InlinedAtAddress(place.file, place.symbol, address) : NULL;
  for (guint i = 0; inlined && i < inlined->len; i++) {
    place.symbol = inlined->pdata[i];
    g_array_append_val(places, place);
  }
  return places;
}

// Outermost first.
static GArray *PlacesOfStack(const Part *part, const Stack *stack) {
  GArray *all = NEW_ARRAY(Place);
  for (uint32_t i = stack->depth; i-- > 0;) {
    // All but the first are return addresses, which may lie just past the end of their function.
    uint64_t address =
        g_array_index(part->samples->addresses, uint64_t, stack->first + i) - (i > 0);
    GArray *places = g_hash_table_lookup(part->places, GSIZE_TO_POINTER(address));
    if (!places) {
      places = FindPlaces(part, address);
      g_hash_table_insert(part->places, GSIZE_TO_POINTER(address), places);
    }
    g_array_append_vals(all, places->data, places->len);
  }
  return all;
}

// Outside the first function that has a source file there is only libc's start-up code.
static void DropStartUp(GArray *places) {
  for (guint i = 0; i < places->len; i++) {
    const Symbol *symbol = g_array_index(places, Place, i).symbol;
    if (symbol && symbol->source) {
      g_array_remove_range(places, 0, i);
      return;
    }
  }
}

// All the code of a file that has no symbol, such as libc's inner functions, shares one name.
static FunctionId FunctionOfPlace(Resolver *resolver, Place place) {
  if (place.symbol)
    return FunctionOfSymbol(resolver, place.file, place.symbol);
  g_autofree char *name =
      g_strdup_printf(place.file->name[0] == '[' ? "%s" : "[%s]", place.file->name);
  return FunctionOfName(resolver, name, place.file->name);
}

static PathId InternStack(const Part *part, const Stack *stack) {
  g_autoptr(GArray) places = PlacesOfStack(part, stack);
  DropStartUp(places);
  Profile *profile = part->resolver->profile;
  PathId path = NO_PATH;
  FOR_EACH (Place, place, places) {
    FunctionId function = FunctionOfPlace(part->resolver, *place);
    // One function under two symbols is a part that the compiler split off, not recursion.
    bool continues = path != NO_PATH && PathAt(profile, path)->function == function &&
                     (!place->symbol || place->symbol != place[-1].symbol);
    if (!continues)
      path = InternPath(profile, path, function);
  }
  return path;
}

// Appends a process's files to `parts`, up to the first that it did not finish.
static bool ReadParts(const Recording *recording, uint32_t process, GPtrArray *parts,
                      GError **error) {
  while (true) {
    g_autofree char *path = g_strdup_printf("%s/%u.%u", recording->directory, process, parts->len);
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0)
      return true;
    g_autoptr(GString) bytes = ReadInput(path, MAX_CPU_PROFILE_BYTES, error);
    if (!bytes)
      return false;
    CpuProfile *part = ParseCpuProfile(bytes->str, bytes->len, error);
    if (!part) {
      g_prefix_error(error, "%s, written by %s: ", path, recording->job->arguments[0]);
      return false;
    }
    g_ptr_array_add(parts, part);
  }
}

// Says whether a stack was cut off.
static bool AddParts(Resolver *resolver, const GPtrArray *parts, double cpu_seconds) {
  Profile *profile = resolver->profile;
  uint64_t samples = 0;
  for (guint i = 0; i < parts->len; i++)
    samples += ((CpuProfile *)parts->pdata[i])->samples;
  profile->samples += samples;

  bool is_cut_off = false;
  for (guint i = 0; i < parts->len; i++) {
    g_autoptr(GHashTable) places =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Part part = {resolver, parts->pdata[i], places};
    FOR_EACH (Stack, stack, part.samples->stacks) {
      double seconds = cpu_seconds * (double)stack->samples / (double)samples;
      PathId path = InternStack(&part, stack);
      PathAt(profile, path)->self_seconds += seconds;
      profile->total_seconds += seconds;
      is_cut_off |= stack->depth >= MAX_STACK_DEPTH - 1;
    }
  }
  return is_cut_off;
}

bool CollectSamples(Recording *recording, Profile *profile, GError **error) {
  g_auto(Resolver) resolver = NewResolver(profile, recording->object_files);
  profile->has_stacks = true;
  profile->self_basis = profile->total_basis = BASIS_SAMPLED;
  profile->samples = 0;
  profile->total_seconds = 0;

  uint32_t processes = MIN(recording->region->last_process, MAX_PROCESSES);
  uint32_t missing = 0;
  bool is_cut_off = false;
  for (uint32_t process = 1; process <= processes; process++) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)FreeCpuProfile);
    if (!ReadParts(recording, process, parts, error))
      return false;
    missing += parts->len == 0;
    double cpu_seconds = (double)recording->region->processes[process].cpu_nanoseconds / 1e9;
    is_cut_off |= AddParts(&resolver, parts, cpu_seconds);
  }
  FOR_EACH (CallPath, path, profile->paths)
    path->calls = path->errors = path->collisions = UNKNOWN_COUNT;

  if (is_cut_off)
    AddWarning(profile, "stacks deeper than %d calls have lost their outer callers",
               MAX_STACK_DEPTH);
  if (missing > 0)
    AddWarning(profile, "%u processes ended without writing their samples", missing);
  return missing < processes || FailAsNotFlushed(recording, error);
}
