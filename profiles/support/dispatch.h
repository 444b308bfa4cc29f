// Programs of the form `PROGRAM COMMAND [ARGUMENT...]`.
//
// A command parses its arguments with argp. It gets "PROGRAM COMMAND" as argv[0], and argp is set
// up so that --version works and a wrong call exits 2.
#ifndef PROFILES_SUPPORT_DISPATCH_H
#define PROFILES_SUPPORT_DISPATCH_H

#include <argp.h>
#include <glib.h>

// The second is for a gate that cannot tell.
enum { EXIT_USAGE = 2, EXIT_UNDECIDED = 3 };

typedef struct {
  const char *name;
  int (*run)(int argc, char **argv); // returns the exit status
  const char *summary;
} Command;

typedef struct {
  const char *name;
  const char *summary;
  const char *example; // lines for the end of --help, each indented and ending in a newline
  const Command *commands;
  size_t command_count;
} Program;

// Handles --help, --version and a missing or mistyped command, or else runs the command.
int RunProgram(const Program *program, int argc, char **argv);

// Prints the message and where to find help, and exits 2.
G_NORETURN void UsageError(const char *format, ...) G_GNUC_PRINTF(1, 2);

// The row called `name` in an array of structures that each start with their name. For any other
// name, lists the valid choices and exits 2. `what` is, for example, "sort key".
const void *ChooseRow(const char *what, const char *name, const void *rows, size_t row_count,
                      size_t row_size);
#define CHOOSE_ROW(what, name, table)                                                              \
  ChooseRow(what, name, table, G_N_ELEMENTS(table), sizeof(table)[0])

// The value of an option that takes a number, or a whole one; or else a usage error.
double ParseNumberOption(const char *option, const char *text, double least, double most);
guint64 ParseCountOption(const char *option, const char *text, guint64 least, guint64 most);

#endif
