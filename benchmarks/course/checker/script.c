#include "benchmarks/course/checker/script.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMERAL = 32, LONGEST_PRINTED_PADDING = 8 };

Script NewScript(void) {
  return (Script){NEW_ARRAY(Call, MOST_CALLS), 0};
}

void CopyScript(const Script *from, Script *to) {
  memcpy(to->calls, from->calls, from->count * sizeof(Call));
  to->count = from->count;
}

IndexSize SizeOfIndex(const Script *script, const Call *new_index) {
  IndexSize size = {.symbols = new_index->spare, .relocs = new_index->spare};
  for (const Call *call = script->calls; call < script->calls + script->count; call++) {
    size.sections += call->kind == INSERT_SECTION;
    size.symbols += call->kind == INSERT_SYMBOL;
    size.relocs += call->kind == INSERT_RELOC;
    size.bytes += call->kind == INSERT_SECTION ? call->length + call->gap : 0;
  }
  return size;
}

// With so few letters, many names begin with other names. The last one is negative as a char.
char *Spell(Spelling name, char follower, size_t *length) {
  static const char letters[] = {'m', 'M', '\351'};
  char *text = NEW_ARRAY(char, name.padding + LONGEST_NUMERAL);
  memset(text, 'x', name.padding);
  *length = name.padding;
  for (uint32_t rest = name.number; rest > 0; rest = (rest - 1) / sizeof letters)
    text[(*length)++] = letters[(rest - 1) % sizeof letters];
  text[*length] = follower;
  return text;
}

char FollowerIn(const Call *call) {
  return call->kind == DEFINE_NAME ? 'm' : 'M';
}

bool HasAnswer(CallKind kind) {
  return (kind >= FIND_SYMBOL && kind <= GET_TARGET_POSITION) || kind == RESOLVE_NAME;
}

void PrintAnswer(uint32_t answer) {
  if (answer == NO_ID)
    printf("NO_ID");
  else
    printf("%u", answer);
}

static void PrintLocation(Location location) {
  printf(", (Location){");
  PrintAnswer(location.section);
  printf(", %u}", location.position);
}

static void PrintWindow(const char *function, const Call *call) {
  Position to = call->place.position + call->length;
  printf("%s(index, %u, %u, ", function, call->place.section, call->place.position);
  if (to == END_POSITION)
    printf("END_POSITION");
  else
    printf("%u", to);
}

static void PrintName(const char *function, const Call *call, bool is_exact) {
  size_t length;
  char *text = Spell(call->name, FollowerIn(call), &length);
  if (!is_exact)
    text[length] = '\0';
  size_t skipped =
      !is_exact && call->name.padding > LONGEST_PRINTED_PADDING ? call->name.padding : 0;
  printf("%s(table%u, ", function, call->table);
  if (skipped > 0)
    printf("/* %zu times x, then */ ", skipped);
  printf("\"");
  for (const unsigned char *letter = (unsigned char *)text + skipped; *letter; letter++)
    printf(isprint(*letter) ? "%c" : "\\%o", *letter);
  printf("\", %zu", length);
  free(text);
}

void PrintCall(const Script *script, const Call *call, bool is_exact) {
  switch (call->kind) {
  case NEW_INDEX: {
    IndexSize size = SizeOfIndex(script, call);
    printf("NewIndex((IndexSize){.sections = %u, .symbols = %u, .relocs = %u, .bytes = %u}",
           size.sections, size.symbols, size.relocs, size.bytes);
    break;
  }
  case INSERT_SECTION:
    printf("InsertSection(index, %u, /* size */ %u, /* gap */ %u", call->id, call->length,
           call->gap);
    break;
  case INSERT_SYMBOL:
    printf("InsertSymbol(index, %u", call->id);
    PrintLocation(call->place);
    printf(", \"label\"");
    break;
  case INSERT_RELOC:
    printf("InsertReloc(index, %u", call->id);
    PrintLocation(call->place);
    PrintLocation(call->target);
    break;
  case FIND_SYMBOL:
    PrintWindow("FindSymbolAtPos", call);
    break;
  case FIND_RELOC:
    PrintWindow("FindRelocAtPos", call);
    printf(", /* except */ ");
    PrintAnswer(call->reloc);
    break;
  case FIND_SEGMENT:
    PrintWindow("FindSegmentAtPos", call);
    break;
  case GET_RELOC_POSITION:
    printf("GetRelocPosition(index, %u", call->reloc);
    break;
  case GET_TARGET_POSITION:
    printf("GetTargetPosition(index, %u", call->reloc);
    break;
  case CUT_RANGE:
    PrintWindow("CutRange", call);
    break;
  case JOIN_SECTIONS:
    printf("JoinSections(index, %u, %u", call->id, call->place.section);
    break;
  case DEFINE_NAME:
    PrintName("DefineName", call, is_exact);
    printf(", %u", call->id);
    break;
  case RESOLVE_NAME:
    PrintName("ResolveLocation", call, is_exact);
    break;
  }
  printf(");");
}
