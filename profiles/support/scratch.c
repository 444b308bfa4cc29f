// A signal handler may not walk a folder, and SIGKILL runs no handler. So each last command waits
// in a shell of its own, reading a pipe that only this program holds open.
#include "profiles/support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/process.h"

// A child that ends once it is sent a signal or, if that is 0, a line through a pipe.
typedef struct Helper {
  pid_t owner, process;
  int signal, pipe;
  struct Helper *next;
} Helper;

static Helper *volatile helpers;
static char *scratch;

// A forked copy of this program leaves its parent's helpers alone.
static void ReleaseHelpers(void) {
  for (; helpers != NULL && helpers->owner == getpid(); helpers = helpers->next)
    if (helpers->signal ? kill(helpers->process, helpers->signal) == 0
                        : write(helpers->pipe, "\n", 1) > 0)
      while (waitpid(helpers->process, NULL, 0) < 0 && errno == EINTR)
        continue;
}

// The signal is blocked until this returns, and then has its usual effect.
static void ReleaseHelpersAndEnd(int number) {
  ReleaseHelpers();
  signal(number, SIG_DFL);
  raise(number);
}

static void HandleIfFatal(int number) {
  struct sigaction action;
  sigaction(number, NULL, &action);
  if (action.sa_handler != SIG_DFL)
    return;
  action = (struct sigaction){.sa_handler = ReleaseHelpersAndEnd};
  sigfillset(&action.sa_mask);
  sigaction(number, &action, NULL);
}

static void AddHelper(pid_t process, int signal, int pipe) {
  if (helpers == NULL)
    atexit(ReleaseHelpers);
  helpers = g_memdup2(&(Helper){getpid(), process, signal, pipe, helpers}, sizeof(Helper));
  HandleIfFatal(SIGPIPE);
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    HandleIfFatal(ending_signals[i]);
}

void ReleaseAtEnd(pid_t child, int signal) {
  AddHelper(child, signal, -1);
}

// In a session of its own, the shell is spared what is sent to this program's group.
bool RunAtEnd(const char *const *words, GError **error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return SetError(error, "cannot make a pipe: %s", g_strerror(errno));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  g_auto(GStrv) arguments = CONCAT_WORDS(WORDS("sh", "-c", "read _; exec \"$@\"", "sh"), words);
  pid_t shell;
  int failure = posix_spawn(&shell, "/bin/sh", &actions, &attributes, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[0]);
  if (failure)
    return SetError(error, "cannot run /bin/sh: %s", g_strerror(failure));
  AddHelper(shell, 0, ends[1]);
  return true;
}

static bool MakeScratch(GError **error) {
  const char *parent = g_getenv("TMPDIR");
  if (parent == NULL || *parent == '\0')
    parent = "/tmp";
  g_autofree char *pattern = g_build_filename(parent, "atpos-XXXXXX", NULL);
  if (mkdtemp(pattern) == NULL || (scratch = realpath(pattern, NULL)) == NULL)
    return SetError(error, "%s: cannot make a temporary folder: %s", parent, g_strerror(errno));
  return RunAtEnd(WORDS("/bin/rm", "-rf", "--", scratch), error);
}

bool OpenOwnScratch(GError **error) {
  if (scratch != NULL)
    return true;
  HeldSignals held = HoldSignals();
  bool is_made = MakeScratch(error);
  ReleaseSignals(&held);
  if (!is_made)
    return false;
  g_autofree char *given = g_strdup(g_getenv("TMPDIR"));
  g_setenv("TMPDIR", scratch, true);
  g_get_tmp_dir();
  if (given != NULL)
    g_setenv("TMPDIR", given, true);
  else
    g_unsetenv("TMPDIR");
  return true;
}

bool OpenScratch(GError **error) {
  return OpenOwnScratch(error) && g_setenv("TMPDIR", scratch, true);
}

char *ScratchPath(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *name = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_build_filename(scratch, name, NULL);
}
