// Running the cross compilers.
#include "benchmarks/trials/toolchain.h"

#include <elf.h>
#include <string.h>

#include "profiles/support/error.h"
#include "profiles/support/process.h"

const Toolchain toolchains[TOOLCHAIN_COUNT] = {
    [TOOLCHAIN_RISCV64] = {"riscv64", EM_RISCV, "riscv64-linux-gnu-gcc", "riscv64-linux-gnu-g++",
                           "riscv64-linux-gnu-ld", "qemu-riscv64",
                           "gcc-riscv64-linux-gnu libc6-dev-riscv64-cross",
                           "g++-riscv64-linux-gnu"},
    [TOOLCHAIN_M68K] = {"m68k", EM_68K, "m68k-linux-gnu-gcc", "m68k-linux-gnu-g++",
                        "m68k-linux-gnu-ld", "qemu-m68k", "gcc-m68k-linux-gnu libc6-dev-m68k-cross",
                        "g++-m68k-linux-gnu"},
};

bool IsInstalled(const char *program) {
  g_autofree char *path = g_find_program_in_path(program);
  return path != NULL;
}

char *ReadFirstLine(const char *program, const char *option, GError **error) {
  char *output = ReadJobOutput(&(Job){.arguments = (const char *[]){program, option, NULL}}, error);
  if (output != NULL)
    *strchrnul(output, '\n') = '\0';
  return output;
}

bool Compile(const char *compiler, const char *const *flags, const char *source, const char *object,
             GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, compiler);
  g_strv_builder_addv(builder, (const char **)flags);
  g_strv_builder_add_many(builder, "-c", "-o", object, source, NULL);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  g_autofree char *output = ReadJobOutput(&(Job){.arguments = (const char **)arguments}, error);
  return output != NULL;
}

// With -### gcc prints each command on a line that starts with a space, quoted for the shell, and
// its environment on lines of their own. For objects and libraries there is one command.
static GStrv ParseLinkCommand(const char *compiler, const char *text, GError **error) {
  const char *start = strstr(text, "\n ");
  const char *end = g_strrstr(text, "\nCOLLECT_GCC_OPTIONS=");
  if (start == NULL || end == NULL || end < start) {
    SetError(error, "%s -### printed no link command", compiler);
    return NULL;
  }
  g_autofree char *line = g_strndup(start, (size_t)(end - start));
  g_auto(GStrv) words = NULL;
  return g_shell_parse_argv(line, NULL, &words, error) ? g_strdupv(words + 1) : NULL;
}

GStrv AskLinkLine(const char *compiler, const char *const *arguments, GError **error) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add_many(builder, compiler, "-###", "-static", "-fno-use-linker-plugin", NULL);
  g_strv_builder_addv(builder, (const char **)arguments);
  g_auto(GStrv) command = g_strv_builder_end(builder);

  Job job = {.arguments = (const char **)command, .captures = true};
  Outcome outcome;
  GStrv line = NULL;
  if (RunJob(&job, &outcome, error) && CheckOutcome(&job, &outcome, error))
    line = ParseLinkCommand(compiler, outcome.errors, error);
  ClearOutcome(&outcome);
  return line;
}
