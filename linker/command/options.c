// GNU ld's options are not getopt's: long ones take one dash or two, and `-export-dynamic` must not
// be read as `-e xport-dynamic`. So whole names are matched first, and single letters after them.
#include "linker/command/options.h"

#include "linker/command/response_file.h"
#include "linker/command/usage.h"
#include "linker/support/bytes.h"
#include "linker/support/parallel.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  Options options;
  const char *word; // the option as it was typed
  bool whole_archive;
  VECTOR(bool) saved_states;
  bool in_group;
} Parser;

typedef enum { NO_VALUE, VALUE, OPTIONAL_VALUE } Takes;

// An option does one thing: it sets a flag, stores its value, calls a handler, or is refused. One
// that does none of these has no effect on a static link.
typedef struct {
  const char *names; // separated by spaces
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

static void SetKeyword(Parser *parser, const char *value) {
  int keyword = Choose(parser, value, "execstack noexecstack now lazy norelro defs text");
  if (keyword <= 1)
    parser->options.executable_stack = keyword == 0;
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

static void Explain(Parser *parser, const char *value) {
  (void)value;
  ExplainAndExit(parser->word + strspn(parser->word, "-"));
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

#define STORES(name) VALUE, .field = offsetof(Options, name)
#define SETS(name, value) NO_VALUE, .flag_value = (value), .field = offsetof(Options, name)

static const Option option_table[] = {
    {"o output", STORES(output)},
    {"m", STORES(emulation)},
    {"e entry", STORES(entry)},
    {"Map", STORES(map)},
    {"sysroot", STORES(sysroot)},
    {"relax", SETS(relax, true)},
    {"no-relax", SETS(relax, false)},
    {"S strip-debug", SETS(strip_debug, true)},
    {"s strip-all", SETS(strip_symbols, true)},
    {"x discard-all", SETS(discard_locals, true)},
    {"stats", SETS(stats, true)},
    {"l library", VALUE, .handle = AddLibrary},
    {"L library-path", VALUE, .handle = AddLibraryPath},
    {"u undefined", VALUE, .handle = AddWantedSymbol},
    {"( start-group", NO_VALUE, .handle = StartGroup},
    {") end-group", NO_VALUE, .handle = EndGroup},
    {"whole-archive no-whole-archive", NO_VALUE, .handle = SetWholeArchive},
    {"push-state", NO_VALUE, .handle = PushState},
    {"pop-state", NO_VALUE, .handle = PopState},
    {"oformat", VALUE, .handle = SetFormat},
    {"build-id", OPTIONAL_VALUE, .handle = SetBuildId},
    {"z", VALUE, .handle = SetKeyword},
    {"Ttext", VALUE, .handle = SetTextAddress},
    {"Ttext-segment image-base", VALUE, .handle = SetImageBase},
    {"threads", VALUE, .handle = SetThreads},
    {"schedule", VALUE, .handle = SetSchedule},
    {"shuffle-visits", VALUE, .handle = SetVisitSeed},
    {"describe", OPTIONAL_VALUE, .handle = Describe},
    {"help v V version", NO_VALUE, .handle = Explain},

    {"static Bstatic dn non_shared no-pie no-dynamic-linker nostdlib", .takes = NO_VALUE},
    {"as-needed no-as-needed no-undefined X discard-locals no-gc-sections", .takes = NO_VALUE},
    {"plugin plugin-opt hash-style O", .takes = VALUE},

    {"shared Bshareable pie pic-executable dynamic-linker I Bdynamic dy call_shared soname rpath "
     "rpath-link E export-dynamic eh-frame-hdr",
     OPTIONAL_VALUE, .refusal = "dynamic linking is not supported; link with gcc -static"},
    {"T script dT default-script Tdata Tbss", VALUE,
     .refusal = "linker scripts are not supported; -Ttext sets the address of the code"},
    {"r i relocatable", NO_VALUE, .refusal = "partial links are not supported"},
    {"emit-relocs enable-new-dtags error-limit error-unresolved-symbols exclude-libs "
     "omagic orphan-handling unique unresolved-symbols",
     OPTIONAL_VALUE, .refusal = "this option is not supported"},
};

ATPOS_HELPER const Option *FindOption(const char *name, size_t length) {
  for (const Option *option = option_table; option < option_table + LENGTH(option_table); option++)
    if (FindWord(option->names, name, length) >= 0)
      return option;
  return NULL;
}

// Sets `value` to what is joined to the option, or to NULL.
ATPOS_HELPER const Option *RecogniseOption(const char *word, const char **value) {
  bool two_dashes = word[1] == '-';
  const char *name = word + 1 + two_dashes;
  size_t length = strcspn(name, "=");
  const Option *option = length > 1 || !name[length] ? FindOption(name, length) : NULL;
  *value = name[length] ? name + length + 1 : NULL;
  if (option && (option->takes != NO_VALUE || !*value))
    return option;

  option = two_dashes ? NULL : FindOption(name, 1);
  if (!option || option->takes != VALUE)
    FailUsage("unknown option '%s'; --help lists the options that are supported", word);
  *value = name + 1;
  return option;
}

ATPOS_HELPER void ApplyOption(Parser *parser, const Option *option, const char *value) {
  char *field = (char *)&parser->options + option->field;
  if (option->handle)
    option->handle(parser, value);
  else if (option->field && option->takes == VALUE)
    *(const char **)field = value;
  else if (option->field)
    *(bool *)field = option->flag_value;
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
    if (option->refusal)
      Fail("%s: %s", parser.word, option->refusal);
    if (option->takes == VALUE && !value) {
      if (++at == words.count)
        FailUsage("%s needs a value", parser.word);
      value = words.items[at];
    }
    ApplyOption(&parser, option, value);
  }
  if (parser.in_group)
    EndGroup(&parser, NULL);
  if (parser.options.inputs.count == 0)
    FailUsage("no input files; try --help");
  free(words.items);
  free(parser.saved_states.items);
  return parser.options;
}
