// This file does the job of GNU ld's default linker script. A section goes where the first rule
// that matches its name says, and any other goes to an output section of its own name.
#include "linker/arrange/sections.h"

#include "linker/support/link_limits.h"
#include <fnmatch.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

#define OUTPUT_FLAGS (SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR | SHF_TLS)

enum { NUMBERED = -1, NUMBERED_BACKWARDS = -2, HIGHEST_NUMBER = ORDINARY_PRIORITY - 1 };

// Matches the name `prefix`, and any name that continues it with a dot.
typedef struct {
  const char *prefix;
  size_t length;
  const char *output;
  int priority;
} Rule;

#define RULE(prefix, output, priority)                                                             \
  { prefix, sizeof(prefix) - 1, output, priority }
#define PLAIN(name) RULE(name, name, ORDINARY_PRIORITY)

static const Rule rules[] = {
    RULE(".text.unlikely", ".text", 0),
    RULE(".text.exit", ".text", 1),
    RULE(".text.startup", ".text", 2),
    RULE(".text.hot", ".text", 3),
    PLAIN(".text"),
    PLAIN(".rodata"),
    PLAIN(".data.rel.ro"),
    PLAIN(".data"),
    PLAIN(".bss"),
    PLAIN(".sdata"),
    PLAIN(".sbss"),
    PLAIN(".gcc_except_table"),
    RULE(".srodata", ".rodata", ORDINARY_PRIORITY),
    RULE(".init_array", ".init_array", NUMBERED),
    RULE(".fini_array", ".fini_array", NUMBERED),
    RULE(".ctors", ".init_array", NUMBERED_BACKWARDS),
    RULE(".dtors", ".fini_array", NUMBERED_BACKWARDS),
    RULE(".gnu.linkonce.t", ".text", ORDINARY_PRIORITY),
    RULE(".gnu.linkonce.r", ".rodata", ORDINARY_PRIORITY),
    RULE(".gnu.linkonce.d.rel.ro", ".data.rel.ro", ORDINARY_PRIORITY),
    RULE(".gnu.linkonce.d", ".data", ORDINARY_PRIORITY),
    RULE(".gnu.linkonce.b", ".bss", ORDINARY_PRIORITY),
};

ATPOS_HELPER const Rule *FindRule(const char *name) {
  // One letter rules out most prefixes, without a call.
  for (const Rule *rule = rules; name[0] == '.' && rule < rules + LENGTH(rules); rule++)
    if (name[1] == rule->prefix[1] && strncmp(name, rule->prefix, rule->length) == 0 &&
        (name[rule->length] == '.' || name[rule->length] == '\0'))
      return rule;
  return NULL;
}

ATPOS_HELPER uint32_t PriorityOf(const Rule *rule, const char *name) {
  if (!rule || rule->priority >= 0)
    return rule ? (uint32_t)rule->priority : ORDINARY_PRIORITY;
  const char *digits = name + rule->length + (name[rule->length] == '.');
  char *end;
  unsigned long number = strtoul(digits, &end, 10);
  if (end == digits || *end || number > HIGHEST_NUMBER)
    return ORDINARY_PRIORITY;
  return (uint32_t)(rule->priority == NUMBERED ? number : HIGHEST_NUMBER - number);
}

UNTRACED bool IsBackwardArray(const InputSection *section) {
  if (section->output->type != SHT_INIT_ARRAY && section->output->type != SHT_FINI_ARRAY)
    return false;
  const Rule *rule = FindRule(section->name);
  return rule && rule->priority == NUMBERED_BACKWARDS;
}

ATPOS_HELPER int CompareNames(const void *left, const void *right) {
  return strcmp(((const OutputSection *)left)->name, ((const OutputSection *)right)->name);
}

// The C library's balanced tree is O(log n) even for names that were chosen to collide in a hash.
UNTRACED OutputSection *FindOutputSection(const Link *link, const char *name) {
  OutputSection **found =
      tfind(&(OutputSection){.name = name}, &link->outputs_by_name, CompareNames);
  return found ? *found : NULL;
}

static OutputSection *NewOutputSection(Link *link, const char *name) {
  if (link->outputs.count + 2 >= SHN_LORESERVE)
    Fail("%s: the program would have more than %u output sections", name, link->outputs.count);
  OutputSection *output = ARENA_NEW(OutputSection);
  *output = (OutputSection){
      .name = name, .type = SHT_NOBITS, .alignment = 1, .number = link->outputs.count + 1};
  OutputSection **entry = tsearch(output, &link->outputs_by_name, CompareNames);
  if (!entry)
    Fail("out of memory: cannot add the output section %s", name);
  *entry = output; // in place of an input's section with the name of one of the linker's own
  PUSH(link->outputs, output);
  return output;
}

ATPOS_HELPER void AddMember(OutputSection *output, InputSection *section) {
  if (output->members.count > 0 && ((output->flags ^ section->flags) & (SHF_ALLOC | SHF_TLS)))
    Fail("%s: %s cannot join %s, because only one of them is loaded or thread-local",
         section->object ? section->object->name : "the linker", section->name, output->name);
  output->flags |= section->flags & OUTPUT_FLAGS;
  if (output->type == SHT_NOBITS)
    output->type = section->type;
  section->output = output;
  PUSH(output->members, section);
}

// Where gcc's start-up files walk .ctors and .dtors themselves, their own pieces hold the numbers
// that mark the ends of those lists. In an array, the C library would call them as functions.
ATPOS_HELPER bool IsListMarker(const InputSection *section, const Rule *rule) {
  return rule && rule->priority == NUMBERED_BACKWARDS && section->reloc_count == 0 &&
         (fnmatch("*crtbegin*.o", section->object->name, 0) == 0 ||
          fnmatch("*crtend*.o", section->object->name, 0) == 0);
}

ATPOS_HELPER void PlaceSection(Link *link, InputSection *section) {
  const Rule *rule = FindRule(section->name);
  if (IsListMarker(section, rule))
    rule = NULL;
  const char *name = rule ? rule->output : section->name;
  if (section->flags & SHF_TLS)
    name = section->bytes ? ".tdata" : ".tbss";
  // Neighbours tend to go to one place, and a rule's name for it is always the same string.
  if (!link->recent_output || link->recent_output->name != name)
    link->recent_output = FindOutputSection(link, name) ?: NewOutputSection(link, name);
  AddMember(link->recent_output, section);
  section->priority = PriorityOf(rule, section->name);

  if (IsCode(section) && section->alignment < 2)
    section->alignment = 2;
  // The unwinder would read a gap of zeros as the end of the table.
  if (!rule && strcmp(name, ".eh_frame") == 0)
    section->alignment = sizeof(uint32_t);
  if (rule && rule->priority < 0)
    section->output->type = strcmp(name, ".init_array") == 0 ? SHT_INIT_ARRAY : SHT_FINI_ARRAY;
}

ATPOS_HELPER InputSection *NewOwnSection(InputSection contents) {
  InputSection *section = ARENA_NEW(InputSection);
  *section = contents;
  section->fate = SECTION_KEPT;
  section->final_size = section->size;
  return section;
}

InputSection *AddOwnSection(Link *link, InputSection contents) {
  InputSection *section = NewOwnSection(contents);
  AddMember(NewOutputSection(link, section->name), section);
  section->output->alignment = section->alignment;
  section->priority = ORDINARY_PRIORITY;
  return section;
}

InputSection *AddOwnMember(Link *link, InputSection contents) {
  InputSection *section = NewOwnSection(contents);
  PlaceSection(link, section);
  return section;
}

// Sorted by alignment, they need less padding.
ATPOS_HELPER uint32_t PriorityOfCommon(const Link *link, uint32_t alignment) {
  CommonOrder order = link->options.common_order;
  if (order == COMMONS_UNSORTED)
    return ORDINARY_PRIORITY;
  int step = order == COMMONS_ASCENDING ? __builtin_ctz(alignment) : __builtin_clz(alignment);
  return ORDINARY_PRIORITY + 1 + (uint32_t)step;
}

static void PlaceCommonSymbols(Link *link) {
  FOR_EACH (global, link->symbols.globals) {
    if (global->claim != CLAIM_COMMON)
      continue;
    bool is_thread_local = ELF64_ST_TYPE(global->info) == STT_TLS;
    global->section =
        AddOwnMember(link, (InputSection){
                               .object = global->object,
                               .name = ".bss.common",
                               .type = SHT_NOBITS,
                               .flags = SHF_ALLOC | SHF_WRITE | (is_thread_local ? SHF_TLS : 0),
                               .size = global->size,
                               .alignment = global->value ? (uint32_t)global->value : 1,
                           });
    global->section->priority = PriorityOfCommon(link, global->section->alignment);
    global->value = 0;
  }
}

// It describes something that the program does not have, or names another program.
ATPOS_HELPER bool IsOutdated(const Link *link, const InputSection *section) {
  if (DescribedBy(section))
    return DescribedBy(section)->fate != SECTION_KEPT;
  return section->type == SHT_NOTE && link->options.build_id &&
         strcmp(section->name, ".note.gnu.build-id") == 0;
}

void GroupSections(Link *link) {
  FOR_EACH (object, link->objects)
    FOR_EACH (section, (*object)->sections)
      if (section->fate == SECTION_KEPT && !IsOutdated(link, section))
        PlaceSection(link, section);
  PlaceCommonSymbols(link);
  link->got = AddOwnSection(link, (InputSection){.name = ".got",
                                                 .type = SHT_PROGBITS,
                                                 .flags = SHF_ALLOC | SHF_WRITE,
                                                 .alignment = WordSize(link)});
}

void FailTooLarge(const InputSection *section) {
  Fail("%s: with %s, the program's contents pass the limit of %" PRIu64 " MiB",
       section->object ? section->object->name : "the linker", section->name,
       MOST_CONTENT_BYTES >> 20);
}
