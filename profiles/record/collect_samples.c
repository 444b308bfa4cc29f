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

static Place FindPlace(Resolver *resolver, const CpuProfile *part, uint64_t address) {
  const Mapping *mapping = FindMapping(part, address);
  const ObjectFile *file = FindObjectFile(resolver, mapping ? mapping->path : NULL);
  if (!mapping)
    return (Place){file, NULL};
  uint64_t offset = address - mapping->start + mapping->offset;
  return (Place){file, SymbolAtAddress(file, AddressOfOffset(file, offset))};
}

// All the code of a file that has no symbol, such as libc's inner functions, shares one name.
static FunctionId FunctionOfPlace(Resolver *resolver, Place place) {
  if (place.symbol)
    return FunctionOfSymbol(resolver, place.file, place.symbol);
  g_autofree char *name =
      g_strdup_printf(place.file->name[0] == '[' ? "%s" : "[%s]", place.file->name);
  return FunctionOfName(resolver, name, place.file->name);
}

static PathId InternStack(Resolver *resolver, const CpuProfile *part, const Stack *stack) {
  Place places[MAX_STACK_DEPTH];
  uint32_t depth = stack->depth;
  for (uint32_t i = 0; i < stack->depth; i++) {
    // All but the first are return addresses, which may lie just past the end of their function.
    uint64_t address = g_array_index(part->addresses, uint64_t, stack->first + i) - (i > 0);
    places[i] = FindPlace(resolver, part, address);
    // Outside the last function that has a source file there is only libc's start-up code.
    if (places[i].symbol && places[i].symbol->source)
      depth = i + 1;
  }

  Profile *profile = resolver->profile;
  PathId path = NO_PATH;
  while (depth-- > 0) {
    FunctionId function = FunctionOfPlace(resolver, places[depth]);
    // One function under two symbols is a part that the compiler split off, not recursion.
    bool continues = path != NO_PATH && PathAt(profile, path)->function == function &&
                     (!places[depth].symbol || places[depth].symbol != places[depth + 1].symbol);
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
    const CpuProfile *part = parts->pdata[i];
    FOR_EACH (Stack, stack, part->stacks) {
      double seconds = cpu_seconds * (double)stack->samples / (double)samples;
      PathId path = InternStack(resolver, part, stack);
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
