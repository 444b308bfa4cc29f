// GNU ld takes any expression of its script language here. This is the part that its manual
// promises for --defsym: sums and differences, such as `stack_top=_end+64K`.
#include "linker/command/assignment.h"

#include "linker/support/memory.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *text;
  const char *next;
} Scanner;

static noreturn void FailToParse(const Scanner *scanner) {
  FailUsage("--defsym: '%s' is not supported; write NAME=NUMBER or NAME=SYMBOL, and add or "
            "subtract only numbers",
            scanner->text);
}

static char Peek(Scanner *scanner) {
  scanner->next += strspn(scanner->next, " \t");
  return *scanner->next;
}

static bool Take(Scanner *scanner, char wanted) {
  bool is_there = Peek(scanner) == wanted;
  scanner->next += is_there;
  return is_there;
}

static const char *TakeName(Scanner *scanner) {
  Peek(scanner);
  const char *start = scanner->next;
  scanner->next += strcspn(start, " \t=+-*/%&|^~!<>?:;,()\"");
  int length = (int)(scanner->next - start);
  // A lone dot is a script's name for the current address.
  if (length == 0 || (length == 1 && *start == '.'))
    FailToParse(scanner);
  return Format("%.*s", length, start);
}

static uint64_t TakeNumber(Scanner *scanner) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(scanner->next, &end, 0);
  if (errno)
    FailToParse(scanner);
  unsigned shift = toupper((unsigned char)*end) == 'K'   ? 10
                   : toupper((unsigned char)*end) == 'M' ? 20
                                                         : 0;
  scanner->next = end + (shift > 0);
  return number << shift;
}

Assignment ParseAssignment(const char *text) {
  Scanner scanner = {text, text};
  Assignment assignment = {.name = TakeName(&scanner)};
  if (!Take(&scanner, '='))
    FailToParse(&scanner);
  for (bool is_first = true; is_first || Peek(&scanner); is_first = false) {
    bool subtracts = Take(&scanner, '-');
    if (!subtracts && !Take(&scanner, '+') && !is_first)
      FailToParse(&scanner);
    if (isdigit((unsigned char)Peek(&scanner)))
      assignment.offset += subtracts ? -TakeNumber(&scanner) : TakeNumber(&scanner);
    else if (!subtracts && !assignment.base)
      assignment.base = TakeName(&scanner);
    else
      FailToParse(&scanner);
  }
  return assignment;
}
