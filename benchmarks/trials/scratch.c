// The temporary folder and its removal.
#include "benchmarks/trials/scratch.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "profiles/support/error.h"

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static char *scratch;

// A signal handler may not walk a folder, which allocates memory, but it may start rm.
static void RemoveScratch(void) {
  pid_t remover = _Fork();
  if (remover == 0) {
    execl("/bin/rm", "rm", "-rf", "--", scratch, NULL);
    _exit(EXIT_FAILURE);
  }
  if (remover > 0)
    waitpid(remover, NULL, 0);
}

// The signal is blocked until this returns, and then has its usual effect.
static void RemoveScratchAndEnd(int number) {
  RemoveScratch();
  signal(number, SIG_DFL);
  raise(number);
}

bool OpenScratch(GError **error) {
  const char *parent = g_getenv("TMPDIR");
  if (parent == NULL || *parent == '\0')
    parent = "/tmp";
  g_autofree char *pattern = g_build_filename(parent, "atpos-XXXXXX", NULL);
  if (mkdtemp(pattern) == NULL || (scratch = realpath(pattern, NULL)) == NULL)
    return SetError(error, "%s: cannot make a temporary folder: %s", parent, g_strerror(errno));
  g_setenv("TMPDIR", scratch, true);

  atexit(RemoveScratch);
  struct sigaction action = {.sa_handler = RemoveScratchAndEnd};
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
    struct sigaction previous;
    sigaction(ending_signals[i], NULL, &previous);
    if (previous.sa_handler != SIG_IGN)
      sigaction(ending_signals[i], &action, NULL);
  }
  return true;
}

char *ScratchPath(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *name = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_build_filename(scratch, name, NULL);
}
