// Finds the command that the user named.
#include "profiles/support/dispatch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

void UsageError(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s: %s\nTry '%s --help'.\n", program_invocation_name, message,
          program_invocation_name);
  exit(EXIT_USAGE);
}

const void *ChooseRow(const char *what, const char *name, const void *rows, size_t row_count,
                      size_t row_size) {
  g_autoptr(GString) choices = g_string_new(NULL);
  for (size_t i = 0; i < row_count; i++) {
    const void *row = (const char *)rows + i * row_size;
    const char *row_name = *(const char *const *)row;
    if (g_str_equal(name, row_name))
      return row;
    g_string_append_printf(choices, "%s%s", i > 0 ? ", " : "", row_name);
  }
  UsageError("unknown %s '%s'; choose from: %s", what, name, choices->str);
}

guint64 ParseCountOption(const char *option, const char *text, guint64 least, guint64 most) {
  guint64 count = 0;
  if (!g_ascii_string_to_unsigned(text, 10, least, most, &count, NULL))
    UsageError("%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
               ", not '%s'",
               option, least, most, text);
  return count;
}

static void PrintHelp(const Program *program, FILE *stream) {
  fprintf(stream, "Usage: %s COMMAND [ARGUMENT...]\n%s\n\nCommands:\n", program->name,
          program->summary);
  for (size_t i = 0; i < program->command_count; i++)
    fprintf(stream, "  %-10s %s\n", program->commands[i].name, program->commands[i].summary);
  fprintf(stream,
          "\nOptions:\n"
          "  --help     give this help; after a command, give that command's\n"
          "  --version  print the version\n"
          "\nExample:\n%s",
          program->example);
}

int RunProgram(const Program *program, int argc, char **argv) {
  static char version[64];
  static char invocation[64];
  snprintf(version, sizeof version, "%s %s", program->name, ATPOS_VERSION);
  snprintf(invocation, sizeof invocation, "%s", program->name);
  argp_program_version = version;
  argp_err_exit_status = EXIT_USAGE;
  program_invocation_name = invocation;

  if (argc < 2) {
    PrintHelp(program, stderr);
    return EXIT_USAGE;
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "-?", "help", NULL}, argv[1])) {
    PrintHelp(program, stdout);
    return EXIT_SUCCESS;
  }
  if (g_strv_contains((const char *[]){"--version", "-V", NULL}, argv[1])) {
    puts(version);
    return EXIT_SUCCESS;
  }
  const Command *command =
      ChooseRow("command", argv[1], program->commands, program->command_count, sizeof *command);
  snprintf(invocation, sizeof invocation, "%s %s", program->name, command->name);
  argv[1] = invocation;
  return command->run(argc - 1, argv + 1);
}

double ParseNumberOption(const char *option, const char *text, double least, double most) {
  char *end;
  double number = g_ascii_strtod(text, &end);
  if (*end != '\0' || !(number >= least && number <= most))
    UsageError("%s takes a number from %g to %g, not '%s'", option, least, most, text);
  return number;
}
