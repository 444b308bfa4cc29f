// GNU ld's options are not getopt's: long ones take one dash or two, and `-export-dynamic` must not
// be read as `-e xport-dynamic`. So whole names are matched first, and single letters after them.
#include "linker/command/options.h"

#include "linker/command/response_file.h"
#include "linker/command/usage.h"
#include "linker/support/bytes.h"
#include "linker/support/link_limits.h"
#include "linker/support/parallel.h"
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  Options options;
  const char *word; // the option as it was typed
  bool whole_archive;
  VECTOR(bool) saved_states;
  bool in_group;
  const char *interpreter_option; // as it was written, or NULL
  bool is_static;                 // -static has been seen
  bool has_printed_version;
  const char *refusal; // the first, or NULL
  Strings unmet;       // the options that are accepted, but not done
} Parser;

typedef enum { NO_VALUE, VALUE, OPTIONAL_VALUE } Takes;

// An option does at most one thing: it sets a flag, stores its value, calls a handler, or is
// refused.
typedef struct {
  const char *names; // separated by spaces; "z:now" stands for `-z now`
  Takes takes;
  bool flag_value;
  size_t field; // in Options; nothing that an option sets is at offset 0
  void (*handle)(Parser *parser, const char *value);
  const char *refusal;
} Option;

static uint64_t ParseNumber(const Parser *parser, const char *text, int base) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(text, &end, base);
  if (errno || end == text || *end || strchr(text, '-'))
    FailUsage("%s: '%s' is not a %snumber", parser->word, text, base == 16 ? "hexadecimal " : "");
  return number;
}

// The place of `value` among `choices`, which are separated by spaces, or -1.
ATPOS_HELPER int FindWord(const char *choices, const char *value, size_t length) {
  for (int number = 0; *choices; number++) {
    size_t choice_length = strcspn(choices, " ");
    if (choice_length == length && strncmp(choices, value, length) == 0)
      return number;
    choices += choice_length + (choices[choice_length] == ' ');
  }
  return -1;
}

static int Choose(const Parser *parser, const char *value, const char *choices) {
  int number = FindWord(choices, value, strlen(value));
  if (number < 0)
    FailUsage("%s: '%s' is not supported; the choices are: %s", parser->word, value, choices);
  return number;
}

ATPOS_HELPER void AddInput(Parser *parser, InputKind kind, const char *name) {
  PUSH(parser->options.inputs, (InputArgument){kind, name, parser->whole_archive});
}

static void AddLibrary(Parser *parser, const char *name) {
  AddInput(parser, INPUT_LIBRARY, name);
}

static void AddLibraryPath(Parser *parser, const char *path) {
  PUSH(parser->options.library_paths, path);
}

static void AddWantedSymbol(Parser *parser, const char *name) {
  PUSH(parser->options.wanted_symbols, name);
}

static void AddWrappedSymbol(Parser *parser, const char *name) {
  PUSH(parser->options.wrapped_symbols, name);
}

static void AddAssignment(Parser *parser, const char *text) {
  PUSH(parser->options.assignments, ParseAssignment(text));
}

// The refusal waits for the end of the line, because a build system that asks `gcc -Wl,--version`
// which linker this is gets the options of a dynamic link in front of its question.
static void Refuse(Parser *parser, const char *reason) {
  if (!parser->refusal)
    parser->refusal = Format("%s: %s", parser->word, reason);
}

static const char not_dynamic[] = "dynamic linking is not supported; link with gcc -static";

static void NoteStatic(Parser *parser, const char *value) {
  (void)value;
  parser->is_static = true;
}

// musl-gcc names its loader in every link, before or after -static. A static program has none.
static void NoteInterpreter(Parser *parser, const char *value) {
  (void)value;
  parser->interpreter_option = parser->word;
}

// CMake writes -Bstatic and -Bdynamic around a library's name, even in a link that is -static.
static void AllowSharedLibraries(Parser *parser, const char *value) {
  (void)value;
  if (!parser->is_static)
    Refuse(parser, not_dynamic);
}

static void StartGroup(Parser *parser, const char *value) {
  if (parser->in_group)
    FailUsage("%s: groups cannot be nested", parser->word);
  parser->in_group = true;
  AddInput(parser, INPUT_GROUP_START, value);
}

static void EndGroup(Parser *parser, const char *value) {
  if (!parser->in_group)
    FailUsage("%s: no group was started", parser->word);
  parser->in_group = false;
  AddInput(parser, INPUT_GROUP_END, value);
}

static void SetWholeArchive(Parser *parser, const char *value) {
  (void)value;
  parser->whole_archive = !strstr(parser->word, "no-");
}

static void PushState(Parser *parser, const char *value) {
  (void)value;
  PUSH(parser->saved_states, parser->whole_archive);
}

static void PopState(Parser *parser, const char *value) {
  (void)value;
  if (parser->saved_states.count == 0)
    FailUsage("%s: no state was pushed", parser->word);
  parser->whole_archive = parser->saved_states.items[--parser->saved_states.count];
}

static void SetFormat(Parser *parser, const char *value) {
  parser->options.binary = Choose(parser, value, "binary elf32-m68k elf64-littleriscv") == 0;
}

static void SetBuildId(Parser *parser, const char *value) {
  parser->options.build_id = !value || Choose(parser, value, "none fast md5 sha1") != 0;
}

static void SetPackageMetadata(Parser *parser, const char *value) {
  parser->options.package_metadata = value && *value ? value : NULL;
}

static void SetStack(Parser *parser, const char *value) {
  (void)value;
  parser->options.stack = strstr(parser->word, "noexec") ? STACK_NOT_EXECUTABLE : STACK_EXECUTABLE;
}

// As in GNU ld, no warning means no error either.
static void SilenceCheck(Parser *parser, const char *value) {
  (void)value;
  Options *options = &parser->options;
  if (strstr(parser->word, "execstack"))
    options->warn_execstack = options->error_execstack = false;
  else
    options->warn_rwx_segments = options->error_rwx_segments = false;
}

// The warning waits for the end of the line, where --fatal-warnings may stand.
static void NoteUnmet(Parser *parser, const char *value) {
  if (!value || strcmp(value, "none") != 0)
    PUSH(parser->unmet, parser->word);
}

static void SetCommonOrder(Parser *parser, const char *value) {
  bool ascends = value && Choose(parser, value, "ascending descending") == 0;
  parser->options.common_order = ascends ? COMMONS_ASCENDING : COMMONS_DESCENDING;
}

static void SetPageSize(Parser *parser, const char *value) {
  uint64_t size = ParseNumber(parser, value, 0);
  if (size == 0 || (size & (size - 1)) || size > MOST_ALIGNMENT)
    FailUsage("%s: the size must be a power of two, up to %" PRIu64, parser->word, MOST_ALIGNMENT);
  parser->options.page_size = size;
}

static void SetTextAddress(Parser *parser, const char *value) {
  parser->options.base_kind = BASE_OF_TEXT;
  parser->options.base = ParseNumber(parser, value, 16);
}

static void SetImageBase(Parser *parser, const char *value) {
  parser->options.base_kind = BASE_OF_IMAGE;
  parser->options.base = ParseNumber(parser, value, 16);
}

static void SetThreads(Parser *parser, const char *value) {
  uint64_t threads = ParseNumber(parser, value, 10);
  if (threads < 1 || threads > MOST_THREADS)
    FailUsage("%s: the count must be from 1 to %d", parser->word, MOST_THREADS);
  if (back_end.uses_threads)
    parser->options.threads = (unsigned)threads;
}

static void SetSchedule(Parser *parser, const char *value) {
  bool is_sweep = Choose(parser, value, "sweep pending") == 0;
  parser->options.schedule = is_sweep ? SCHEDULE_SWEEP : SCHEDULE_PENDING;
}

static void SetVisitSeed(Parser *parser, const char *value) {
  parser->options.visit_seed = ParseNumber(parser, value, 10);
}

static void Help(Parser *parser, const char *value) {
  (void)parser;
  (void)value;
  PrintHelp();
  exit(EXIT_SUCCESS);
}

// As in GNU ld, the link goes on after -v and -V, and not after --version.
static void ShowVersion(Parser *parser, const char *value) {
  (void)value;
  PrintVersion();
  if (strstr(parser->word, "version"))
    exit(EXIT_SUCCESS);
  parser->has_printed_version = true;
}

static void Describe(Parser *parser, const char *value) {
  const char *answers[] = {back_end.schedule == SCHEDULE_SWEEP ? "sweep" : "pending",
                           back_end.uses_threads ? "yes" : "no", back_end.builds_on,
                           back_end.fixed_functions};
  const char *answer =
      value ? answers[Choose(parser, value, "schedule uses-threads builds-on fixed-functions")]
            : back_end.description;
  puts(answer ? answer : "");
  exit(EXIT_SUCCESS);
}

static void ApplyKeyword(Parser *parser, const char *keyword);

#define STORES(name) VALUE, .field = offsetof(Options, name)
#define SETS(name, value) NO_VALUE, .flag_value = (value), .field = offsetof(Options, name)

static const Option implemented_options[] = {
    {"o output", STORES(output)},
    {"m", STORES(emulation)},
    {"e entry", STORES(entry)},
    {"Map", STORES(map)},
    {"dependency-file", STORES(dependency_file)},
    {"sysroot", STORES(sysroot)},
    {"relax", SETS(relax, true)},
    {"no-relax", SETS(relax, false)},
    {"S strip-debug", SETS(strip_debug, true)},
    {"s strip-all", SETS(strip_symbols, true)},
    {"x discard-all", SETS(discard_locals, true)},
    {"gc-sections", SETS(gc_sections, true)},
    {"no-gc-sections", SETS(gc_sections, false)},
    {"print-gc-sections", SETS(print_gc_sections, true)},
    {"no-print-gc-sections", SETS(print_gc_sections, false)},
    {"eh-frame-hdr", SETS(eh_frame_hdr, true)},
    {"no-eh-frame-hdr", SETS(eh_frame_hdr, false)},
    {"z:relro", SETS(relro, true)},
    {"z:norelro", SETS(relro, false)},
    {"fatal-warnings", SETS(fatal_warnings, true)},
    {"no-fatal-warnings", SETS(fatal_warnings, false)},
    {"warn-common", SETS(warn_common, true)},
    {"warn-execstack", SETS(warn_execstack, true)},
    {"warn-rwx-segments", SETS(warn_rwx_segments, true)},
    {"error-execstack", SETS(error_execstack, true)},
    {"no-error-execstack", SETS(error_execstack, false)},
    {"error-rwx-segments", SETS(error_rwx_segments, true)},
    {"no-error-rwx-segments", SETS(error_rwx_segments, false)},
    {"stats", SETS(stats, true)},
    {"l library", VALUE, .handle = AddLibrary},
    {"L library-path", VALUE, .handle = AddLibraryPath},
    {"u undefined", VALUE, .handle = AddWantedSymbol},
    {"wrap", VALUE, .handle = AddWrappedSymbol},
    {"defsym", VALUE, .handle = AddAssignment},
    {"static", NO_VALUE, .handle = NoteStatic},
    {"dynamic-linker I", VALUE, .handle = NoteInterpreter},
    {"Bdynamic dy call_shared", NO_VALUE, .handle = AllowSharedLibraries},
    {"( start-group", NO_VALUE, .handle = StartGroup},
    {") end-group", NO_VALUE, .handle = EndGroup},
    {"whole-archive no-whole-archive", NO_VALUE, .handle = SetWholeArchive},
    {"push-state", NO_VALUE, .handle = PushState},
    {"pop-state", NO_VALUE, .handle = PopState},
    {"oformat", VALUE, .handle = SetFormat},
    {"build-id", OPTIONAL_VALUE, .handle = SetBuildId},
    {"package-metadata", OPTIONAL_VALUE, .handle = SetPackageMetadata},
    {"sort-common", OPTIONAL_VALUE, .handle = SetCommonOrder},
    {"z", VALUE, .handle = ApplyKeyword},
    {"z:execstack z:noexecstack", NO_VALUE, .handle = SetStack},
    {"no-warn-execstack no-warn-rwx-segments", NO_VALUE, .handle = SilenceCheck},
    {"relax-gp no-undefined-version", NO_VALUE, .handle = NoteUnmet},
    {"compress-debug-sections z:common-page-size", VALUE, .handle = NoteUnmet},
    {"z:max-page-size", VALUE, .handle = SetPageSize},
    {"Ttext", VALUE, .handle = SetTextAddress},
    {"Ttext-segment image-base", VALUE, .handle = SetImageBase},
    {"threads", VALUE, .handle = SetThreads},
    {"schedule", VALUE, .handle = SetSchedule},
    {"shuffle-visits", VALUE, .handle = SetVisitSeed},
    {"describe", OPTIONAL_VALUE, .handle = Describe},
    {"help", NO_VALUE, .handle = Help},
    {"v V version", NO_VALUE, .handle = ShowVersion},
};

// Compilers, build systems and distributions pass these to every link. Nobody is harmed if they are
// ignored: none asks for a check, or for a different static program. docs/linker.md has the same
// table.
static const Option options_without_effect[] = {
    // They ask for what this linker always does.
    {"Bstatic dn non_shared no-pie no-dynamic-linker nostdlib no-undefined X discard-locals "
     "no-relax-gp warn-once z:defs z:noseparate-code z:nostart-stop-gc",
     .takes = NO_VALUE},
    // They are about shared libraries, and what a program offers them.
    {"as-needed no-as-needed no-add-needed no-copy-dt-needed-entries allow-shlib-undefined "
     "no-allow-shlib-undefined E export-dynamic no-export-dynamic Bsymbolic Bsymbolic-functions "
     "undefined-version",
     .takes = NO_VALUE},
    {"rpath rpath-link exclude-libs export-dynamic-symbol dynamic-list version-script",
     .takes = VALUE},
    // They are about tables that only a dynamic loader reads.
    {"enable-new-dtags disable-new-dtags z:now z:lazy z:text z:notext z:origin z:nodelete "
     "z:nodlopen z:combreloc z:nocombreloc z:pack-relative-relocs z:nopack-relative-relocs",
     .takes = NO_VALUE},
    {"hash-style O", .takes = VALUE},
    // They are about the linker's own memory, and how its messages spell names.
    {"no-keep-memory reduce-memory-overheads no-demangle", .takes = NO_VALUE},
    {"demangle", .takes = OPTIONAL_VALUE},
    // The plugin is for LTO. An object that holds machine code as well links without it.
    {"plugin plugin-opt", .takes = VALUE},
};

// Any other option is refused too, as unknown. These have a better reason to give, or begin like an
// option of one letter.
static const Option refused_options[] = {
    {"shared Bshareable pie pic-executable soname", OPTIONAL_VALUE, .refusal = not_dynamic},
    {"T script dT default-script Tdata Tbss", VALUE,
     .refusal = "linker scripts are not supported; -Ttext sets the address of the code"},
    {"r i relocatable", NO_VALUE, .refusal = "partial links are not supported"},
    {"emit-relocs error-limit error-unresolved-symbols omagic orphan-handling unique "
     "unresolved-symbols",
     OPTIONAL_VALUE, .refusal = "this option is not supported"},
};

ATPOS_HELPER const Option *FindIn(const Option *table, size_t count, const char *name,
                                  size_t length) {
  for (const Option *option = table; option < table + count; option++)
    if (FindWord(option->names, name, length) >= 0)
      return option;
  return NULL;
}

ATPOS_HELPER const Option *FindOption(const char *name, size_t length) {
  return FindIn(implemented_options, LENGTH(implemented_options), name, length)
             ?: FindIn(options_without_effect, LENGTH(options_without_effect), name, length)
             ?: FindIn(refused_options, LENGTH(refused_options), name, length);
}

// NULL if there is none. Sets `value` to what is joined to the option, or to NULL.
ATPOS_HELPER const Option *RecogniseOption(const char *word, const char **value) {
  bool two_dashes = word[1] == '-';
  const char *name = word + 1 + two_dashes;
  size_t length = strcspn(name, "=");
  const Option *option = length > 1 || !name[length] ? FindOption(name, length) : NULL;
  *value = name[length] ? name + length + 1 : NULL;
  if (option && (option->takes != NO_VALUE || !*value))
    return option;

  option = two_dashes ? NULL : FindOption(name, 1);
  *value = name + 1;
  return option && option->takes == VALUE ? option : NULL;
}

ATPOS_HELPER void ApplyOption(Parser *parser, const Option *option, const char *value) {
  char *field = (char *)&parser->options + option->field;
  if (option->refusal)
    Refuse(parser, option->refusal);
  else if (option->handle)
    option->handle(parser, value);
  else if (option->field && option->takes == VALUE)
    *(const char **)field = value;
  else if (option->field)
    *(bool *)field = option->flag_value;
}

static void ApplyKeyword(Parser *parser, const char *keyword) {
  parser->word = Format("-z %s", keyword);
  const char *value = strchr(keyword, '=');
  const char *name = Format("z:%s", keyword);
  const Option *option = FindOption(name, strcspn(name, "="));
  if (!option || (option->takes == VALUE) != (value != NULL))
    FailUsage("%s is not supported; --help lists the options that are", parser->word);
  ApplyOption(parser, option, value ? value + 1 : NULL);
}

Options ParseOptions(int argc, char **argv) {
  Parser parser = {.options = {.sysroot = "",
                               .entry = "_start",
                               .output = "a.out",
                               .schedule = back_end.schedule,
                               .threads = back_end.uses_threads ? CountUsableCores() : 1,
                               .relax = true}};
  Strings words = ExpandResponseFiles(argc, argv);
  for (uint32_t at = 0; at < words.count; at++) {
    parser.word = words.items[at];
    if (parser.word[0] != '-' || !parser.word[1]) {
      AddInput(&parser, INPUT_FILE, parser.word);
      continue;
    }
    const char *value;
    const Option *option = RecogniseOption(parser.word, &value);
    if (!option && parser.refusal)
      continue;
    if (!option)
      FailUsage("unknown option '%s'; --help lists the options that are supported", parser.word);
    if (option->takes == VALUE && !value && !option->refusal) {
      if (++at == words.count)
        FailUsage("%s needs a value", parser.word);
      value = words.items[at];
    }
    ApplyOption(&parser, option, value);
  }
  parser.word = parser.interpreter_option;
  if (parser.word)
    AllowSharedLibraries(&parser, NULL);
  if (parser.refusal)
    Fail("%s", parser.refusal);
  if (parser.in_group)
    EndGroup(&parser, NULL);
  if (parser.options.inputs.count == 0 && parser.has_printed_version)
    exit(EXIT_SUCCESS);
  if (parser.options.inputs.count == 0)
    FailUsage("no input files; try --help");
  if (parser.options.fatal_warnings)
    MakeWarningsFatal();
  FOR_EACH (word, parser.unmet)
    Warn("warning: %s is not supported, and is ignored", *word);
  free(parser.unmet.items);
  free(words.items);
  free(parser.saved_states.items);
  return parser.options;
}
