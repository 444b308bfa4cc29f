// The sample mode: turns the sampler's tree of addresses into call paths, and into times by line.
#include "profiles/record/recording.h"

#include "profiles/analysis/library.h"
#include "profiles/analysis/line_times.h"
#include "profiles/record/debug_info.h"
#include "profiles/record/program.h"
#include "profiles/record/sources.h"
#include "profiles/support/arrays.h"

#include <math.h>

enum { ENTRY_BYTES = 64 }; // _start is no longer than this

// With more of the time than this in code without a name, the profile says how to get names.
#define NOTABLE_UNNAMED_SHARE 0.25

typedef struct {
  ObjectFile *file;
  uint32_t address;
} Place;

typedef struct {
  const Region *region;
  Resolver resolver;
  Sources *sources; // NULL if lines are left out
  LineSums *line_sums;
} Collection;

// The stack that ends in a frame, outermost first.
static GArray *ReadStack(Collection *collection, uint32_t index) {
  GArray *places = NEW_GARRAY(Place);
  for (int depth = 0; index > 0 && depth < MAX_SAMPLE_DEPTH; depth++) {
    SharedFrame frame = collection->region->frames[index];
    Place place = {FindObjectFile(&collection->resolver, frame.object), frame.address};
    index = frame.parent < index ? frame.parent : 0;
    g_array_prepend_val(places, place);
  }
  return places;
}

// The loader runs the constructors and destructors of the sampler, and of what that brings along.
// Parts of those have no unwind tables, and so no caller.
static bool IsSamplersOwn(const GArray *stack) {
  static const char *const libraries[] = {SAMPLER_NAME, "libprofiler.so", "libunwind",
                                          "liblzma.so", "libstdc++.so",   "libgcc_s.so",
                                          "libm.so"};
  bool is_called_by_loader = stack->len < MAX_SAMPLE_DEPTH / 2; // or else it may have been cut
  FOR_EACH (Place, place, stack) {
    for (size_t i = 0; is_called_by_loader && i < G_N_ELEMENTS(libraries); i++)
      if (g_str_has_prefix(place->file->name, libraries[i]))
        return true;
    is_called_by_loader = g_str_has_prefix(place->file->name, "ld-linux");
  }
  return false;
}

// The sampler's stand-in for a function of libc is no function of the program's.
static void DropStandIns(GArray *stack) {
  for (guint i = stack->len; i-- > 0 && stack->len > 1;)
    if (g_str_equal(g_array_index(stack, Place, i).file->name, SAMPLER_NAME))
      g_array_remove_index(stack, i);
}

// Outside main, or a thread's function, there is only _start and libc's start-up code.
static void DropStartUp(GArray *stack) {
  const Place *places = (const Place *)(void *)stack->data;
  guint count = places[0].address - places[0].file->entry < ENTRY_BYTES;
  while (count < stack->len && g_str_has_prefix(places[count].file->name, "libc.so"))
    count++;
  if (count < stack->len)
    g_array_remove_range(stack, 0, count);
}

// The path on which the function of `path` reaches `code`. A part that the compiler split off is no
// recursion, and code without a name has no calls that could be told apart.
static PathId ExtendPath(Resolver *resolver, PathId path, const Place *place,
                         const CodeLine *code) {
  FunctionId function = code->symbol ? FunctionOfSymbol(resolver, place->file, code->symbol)
                        : IsInStub(place->file, place->address)
                            ? FunctionOfName(resolver, STUBS_NAME, place->file)
                            : FunctionOfUnnamedCode(resolver, place->file);
  bool continues = path != NO_PATH && PathAt(resolver->profile, path)->function == function &&
                   (!code->symbol || (code->symbol->is_part && !code->is_inlined));
  return continues ? path : InternPath(resolver->profile, path, function);
}

static void AddStack(Collection *collection, const GArray *stack, double seconds,
                     double system_seconds) {
  g_autoptr(GArray) lines = NEW_GARRAY(LineFrame);
  PathId path = NO_PATH;
  FOR_EACH (Place, place, stack) {
    const GArray *codes = LinesAtAddress(place->file, place->address);
    FOR_EACH (CodeLine, code, codes) {
      if (!code->is_helper) {
        PathId caller = path;
        path = ExtendPath(&collection->resolver, caller, place, code);
        PathAt(collection->resolver.profile, path)->is_inlined |= code->is_inlined;
        if (path == caller)
          g_array_set_size(lines, lines->len - 1); // a part is called from the function's heading
      }
      LineFrame line = {.path = path};
      if (collection->sources && code->source) {
        KnownSource source = InternSource(collection->sources, code->source, place->file);
        line = (LineFrame){path, source.index, code->line, source.is_library};
      }
      g_array_append_val(lines, line);
    }
  }
  CallPath *innermost = PathAt(collection->resolver.profile, path);
  innermost->self_seconds += seconds;
  innermost->system_seconds = AddTimes(innermost->system_seconds, system_seconds);
  AddStackLines(collection->line_sums, (LineFrame *)(void *)lines->data, lines->len, seconds,
                system_seconds);
}

static void WarnOfUnnamedCode(Profile *profile) {
  g_autofree double *seconds = NEW_ZEROED(double, profile->functions->len);
  FOR_EACH (CallPath, path, profile->paths)
    seconds[path->function] += path->self_seconds;
  for (FunctionId id = 0; id < profile->functions->len; id++) {
    const char *name = FunctionAt(profile, id)->name;
    bool could_have_names =
        name[0] == '[' && !g_str_equal(name, STUBS_NAME) && !strstr(name, "vdso");
    if (could_have_names &&
        seconds[id] > MAX(NOTABLE_UNNAMED_SHARE * profile->total_seconds, NOTABLE_SECONDS))
      AddWarning(
          profile,
          "much of the time is in code without a name, shown as %s; unless that is compiled at run "
          "time, use a build that is not stripped, or install the package of its debug symbols",
          name);
  }
}

static void AddWarnings(const Recording *recording, Profile *profile) {
  const Region *region = recording->region;
  WarnOfUnnamedCode(profile);
  if (IsMuchUnseen(recording, profile) && !region->lost[LOSS_SECCOMP] && !region->lost[LOSS_THREAD])
    AddWarning(profile,
               "the samples cover %.0f%% of the CPU time: they miss the start and exit of "
               "each process, threads that libc starts for itself, and programs that are linked "
               "statically, are set-user-ID, "
               "use ThreadSanitizer or MemorySanitizer, or run without $LD_PRELOAD or with no room "
               "for the sampler under 'ulimit -v'; perf sees those",
               100 * profile->total_seconds / recording->cpu_seconds);
  for (BuildKind build = 0; build < BUILD_KINDS; build++) {
    if (build == BUILD_SAMPLE || !region->seen[build])
      continue;
    profile->is_distorted = true;
    AddWarning(profile,
               "the program was built for the %s mode, whose added code distorts the times; sample "
               "another build, which the plain compiler has made with -g",
               ModeOfBuild(build)->name);
  }
}

// A script may have run such a program, which then only seemed to be an ordinary one.
static bool CheckKits(const Resolver *resolver, GError **error) {
  for (uint32_t object = 1; object <= MAX_OBJECTS; object++) {
    const ObjectFile *file = resolver->files[object];
    if (file && !strstr(file->name, ".so") && !CheckKit(file, error))
      return false;
  }
  return true;
}

bool CollectSamples(Recording *recording, Profile *profile, GError **error) {
  g_autoptr(Sources) sources = recording->recorder->omits_lines ? NULL : NewSources(profile);
  g_autoptr(LineSums) line_sums = NewLineSums(profile);
  Collection collection = {recording->region,
                           NewResolver(profile, recording->object_files, recording->region),
                           sources, line_sums};
  profile->has_stacks = true;
  profile->self_basis = profile->total_basis = BASIS_SAMPLED;
  profile->samples = 0;
  profile->total_seconds = 0;

  double no_system_time = recording->region->lacks_system_time ? NAN : 0;
  uint32_t last = OBSERVE(recording->region->last_frame);
  for (uint32_t index = 1; index <= MIN(last, MAX_SAMPLED_FRAMES); index++) {
    SharedFrame frame = recording->region->frames[index];
    if (frame.samples == 0)
      continue;
    double seconds = (double)frame.time.all / 1e9;
    g_autoptr(GArray) stack = ReadStack(&collection, index);
    if (IsSamplersOwn(stack))
      continue;
    DropStandIns(stack);
    DropStartUp(stack);
    AddStack(&collection, stack, seconds,
             no_system_time + (double)MIN(frame.time.system, frame.time.all) / 1e9);
    profile->samples += frame.samples;
    profile->total_seconds += seconds;
  }
  FOR_EACH (CallPath, path, profile->paths) {
    path->calls = path->errors = path->collisions = UNKNOWN_COUNT;
    path->system_seconds = AddTimes(path->system_seconds, no_system_time);
  }
  bool is_sound =
      CheckKits(&collection.resolver, error) && CheckOutOfStep(recording, profile, error);
  ClearResolver(&collection.resolver);
  AddWarnings(recording, profile);
  return is_sound;
}
