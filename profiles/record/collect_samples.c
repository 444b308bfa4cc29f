// The sample mode: turns the sampler's tree of addresses into call paths, and into times by line.
#include "profiles/record/recording.h"

#include "profiles/analysis/line_times.h"
#include "profiles/record/debug_info.h"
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
  while (index > 0 && places->len < MAX_SAMPLE_DEPTH) {
    SharedFrame frame = collection->region->frames[index];
    Place place = {FindObjectFile(&collection->resolver, frame.object), frame.address};
    // The sampler's stand-in for a function of libc is no caller.
    if (places->len == 0 || !g_str_equal(place.file->name, SAMPLER_NAME))
      g_array_prepend_val(places, place);
    index = frame.parent < index ? frame.parent : 0;
  }
  return places;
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

// The path on which `caller`, the function of `path`, reaches `code`.
static PathId ExtendPath(Resolver *resolver, PathId path, const Symbol *caller, ObjectFile *file,
                         const CodeLine *code) {
  FunctionId function = code->symbol ? FunctionOfSymbol(resolver, file, code->symbol)
                                     : FunctionOfUnnamedCode(resolver, file);
  // One function under two symbols is a part that the compiler split off, not recursion.
  bool continues = path != NO_PATH && PathAt(resolver->profile, path)->function == function &&
                   (!code->symbol || code->symbol != caller);
  return continues ? path : InternPath(resolver->profile, path, function);
}

static void AddStack(Collection *collection, const GArray *stack, double seconds,
                     double system_seconds) {
  g_autoptr(GArray) lines = NEW_GARRAY(LineFrame);
  PathId path = NO_PATH;
  const Symbol *caller = NULL;
  FOR_EACH (Place, place, stack) {
    const GArray *codes = LinesAtAddress(place->file, place->address);
    FOR_EACH (CodeLine, code, codes) {
      if (!code->is_helper) {
        path = ExtendPath(&collection->resolver, path, caller, place->file, code);
        caller = code->symbol;
        PathAt(collection->resolver.profile, path)->is_inlined |= code->is_inlined;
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
  for (FunctionId id = 0; id < profile->functions->len; id++)
    if (FunctionAt(profile, id)->name[0] == '[' &&
        seconds[id] > MAX(NOTABLE_UNNAMED_SHARE * profile->total_seconds, NOTABLE_SECONDS))
      AddWarning(
          profile,
          "much of the time is in code without a name, shown as %s; unless that is compiled at run "
          "time, use a build that is not stripped, or install the package of its debug symbols",
          FunctionAt(profile, id)->name);
}

static void AddWarnings(const Recording *recording, Profile *profile) {
  const Region *region = recording->region;
  WarnOfUnnamedCode(profile);
  if (region->has_cut_stacks)
    AddWarning(profile, "stacks deeper than about 250 calls have lost their outer callers");
  if (region->has_shortened_stacks)
    AddWarning(profile, "too many different stacks: later ones have lost their callers");
  if (IsMuchUnseen(recording, profile))
    AddWarning(profile,
               "the samples cover %.2f s of %.2f s on the CPU: they miss the start and exit of "
               "each process, and programs that are linked statically, are set-user-ID, "
               "use ThreadSanitizer, MemorySanitizer or POSIX AIO, or are run without $LD_PRELOAD",
               profile->total_seconds, recording->cpu_seconds);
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

bool CollectSamples(Recording *recording, Profile *profile, GError **error) {
  (void)error;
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
  AddWarnings(recording, profile);
  ClearResolver(&collection.resolver);
  return true;
}
