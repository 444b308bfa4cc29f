// The patterns accept only what is sure to mean the same without a shell. All else gets one.
#include "profiles/run/launch.h"

#include "profiles/support/process.h"

#define PLAIN "[\\w@%+:,./=\\x80-\\xff-]|'[^']*'|\"[^\"$`\\\\]*\""
#define EXPANDED PLAIN "|[<>]&|\\\\.|[][<>*?~${}]|\"[^\"`\\\\(]*\""

// As in "LC_ALL=C sort".
static size_t SkipAssignments(const char *text) {
  g_autoptr(GRegex) pattern =
      g_regex_new("^[ \t]*(?:[A-Za-z_]\\w*=(?:" PLAIN ")*+[ \t]+)*", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int end = 0;
  if (g_regex_match(pattern, text, 0, &match))
    g_match_info_fetch_pos(match, 0, NULL, &end);
  return (size_t)end;
}

// These three are programs too, but not quite the same as the shell's own.
static bool StartsWithProgram(const char *text) {
  g_auto(GStrv) words = NULL;
  if (!g_shell_parse_argv(text, NULL, &words, NULL) ||
      g_strv_contains(WORDS("echo", "printf", "pwd"), words[0]))
    return false;
  g_autofree char *program = g_find_program_in_path(words[0]);
  return program != NULL;
}

Launch LeastLaunch(const char *text) {
  const char *rest = text + SkipAssignments(text);
  if (!StartsWithProgram(rest) ||
      !g_regex_match_simple("^(?:[ \t]|" EXPANDED ")*+\\z", rest, G_REGEX_RAW, 0))
    return LAUNCH_IN_SHELL;
  bool is_plain = rest == text + strspn(text, " \t") &&
                  g_regex_match_simple("^(?:[ \t]|" PLAIN ")*+\\z", rest, G_REGEX_RAW, 0);
  return is_plain ? LAUNCH_DIRECTLY : LAUNCH_BY_EXEC;
}

GStrv LaunchWords(const char *text, Launch launch, bool stops_when_ready) {
  GStrv words = NULL;
  if (launch == LAUNCH_DIRECTLY && g_shell_parse_argv(text, NULL, &words, NULL))
    return words;
  g_autoptr(GString) script = g_string_new(text);
  if (launch == LAUNCH_BY_EXEC)
    g_string_insert(script, (gssize)SkipAssignments(text), "exec ");
  if (stops_when_ready)
    g_string_prepend(script, "kill -s STOP $$; ");
  return CONCAT_WORDS(WORDS("/bin/sh", "-c", script->str));
}
