// Keeps a result from being saved over a file that its command needs.
#include "profiles/record/record.h"

#include "profiles/support/error.h"

#include <errno.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

// A shell's word, with its quotes. "=" and "," end one too, as in "--input=FILE" or "if=FILE".
#define SHELL_WORD "(?:[^\\s<>|;&()`'\"\\\\=,]|\\\\.|'[^']*+'|\"[^\"]*+\")++"

static bool IsSameFile(const struct stat *left, const struct stat *right) {
  return left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

static bool IsPathOf(const struct stat *file, const char *path) {
  struct stat status;
  return path && stat(path, &status) == 0 && IsSameFile(file, &status);
}

static bool IsPatternOf(const struct stat *file, const char *pattern) {
  glob_t found = {0};
  bool matches = false;
  if (glob(pattern, GLOB_TILDE | GLOB_NOSORT, NULL, &found) == 0)
    for (size_t i = 0; i < found.gl_pathc; i++)
      matches |= IsPathOf(file, found.gl_pathv[i]);
  globfree(&found);
  return matches;
}

// Any argument may be a script for a shell, and so may any quoted word in that.
static bool NamesFile(const char *argument, const struct stat *file) {
  const char *value = argument[0] == '@'                  ? argument + 1
                      : argument[0] == '-' && argument[1] ? argument + 2
                                                          : NULL;
  bool names = IsPathOf(file, argument) || IsPathOf(file, value);
  g_autoptr(GRegex) shell_word = g_regex_new(SHELL_WORD, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(shell_word, argument, 0, &match); !names && g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *word = g_match_info_fetch(match, 0);
    g_autofree char *unquoted = g_shell_unquote(word, NULL);
    names = (!g_str_equal(word, argument) && IsPatternOf(file, word)) ||
            (unquoted && !g_str_equal(unquoted, argument) && NamesFile(unquoted, file));
  }
  return names;
}

static bool IsInput(const struct stat *file, const Job *job) {
  struct stat input;
  bool is_input =
      IsPathOf(file, job->input) || (fstat(STDIN_FILENO, &input) == 0 && IsSameFile(file, &input));
  for (const char *const *argument = job->arguments; *argument && !is_input; argument++)
    is_input = NamesFile(*argument, file);
  return is_input;
}

bool CheckOutputPath(const char *path, const Job *job, GError **error) {
  if (g_str_equal(path, "-"))
    return true;
  struct stat file;
  if (stat(path, &file) != 0) {
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK) == 0 || SetError(error, "%s: %s", path, g_strerror(errno));
  }
  if (S_ISDIR(file.st_mode))
    return SetError(error, "%s: %s", path, g_strerror(EISDIR));
  g_autofree char *program = g_find_program_in_path(job->arguments[0]);
  if (IsPathOf(&file, program))
    return SetError(error, "%s: the output would replace the program", path);
  return !S_ISREG(file.st_mode) || !IsInput(&file, job) ||
         SetError(error,
                  "%s: the output would replace a file that the command uses; give -o another name",
                  path);
}
