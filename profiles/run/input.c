// Until a pipe is kept, runs read a stand-in. It is silent for as long as the real pipe is, and
// then ends, after one byte of bait if the real one has anything. A run that takes the bait reads.
#include "profiles/run/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/process.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

// So that an endless pipe does not fill the disk.
#define MOST_KEPT_BYTES (UINT64_C(4) << 30)

typedef enum { SETTLED, SILENT, BAITED } State;

static char *path;
static int stand_in[2];
static GMutex state_lock;
static State state;

static int CountUnread(int pipe) {
  int bytes = 0;
  ioctl(pipe, FIONREAD, &bytes);
  return bytes;
}

static void *WatchPipe(G_GNUC_UNUSED void *unused) {
  poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, -1);
  g_mutex_lock(&state_lock);
  state = CountUnread(STDIN_FILENO) > 0 && write(stand_in[1], "\n", 1) > 0 ? BAITED : SETTLED;
  close(stand_in[1]);
  g_mutex_unlock(&state_lock);
  return NULL;
}

static char *PathOfDescriptor(int file) {
  return g_strdup_printf("/proc/self/fd/%d", file);
}

bool OpenInput(GError **error) {
  struct stat status;
  if (fstat(STDIN_FILENO, &status) != 0 || isatty(STDIN_FILENO) ||
      (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_WRONLY)
    return true;
  if (!S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode)) {
    off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
    path = PathOfDescriptor(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    if (start <= 0 && access(path, R_OK) == 0)
      return true;
    bool is_kept = KeepInput(0, error); // of a file that was read in part, the rest
    lseek(STDIN_FILENO, start, SEEK_SET);
    return is_kept;
  }
  if (pipe2(stand_in, O_CLOEXEC) != 0)
    return SetError(error, "cannot make a pipe: %s", g_strerror(errno));
  path = PathOfDescriptor(stand_in[0]);
  state = SILENT;
  HeldSignals held = HoldSignals(); // they are for the thread that runs the commands
  g_thread_unref(g_thread_new("input", WatchPipe, NULL));
  ReleaseSignals(&held);
  return true;
}

const char *InputPath(void) {
  return path;
}

static State ReadState(void) {
  g_mutex_lock(&state_lock);
  State now = state;
  g_mutex_unlock(&state_lock);
  return now;
}

bool IsInputSilent(void) {
  return ReadState() == SILENT;
}

bool WasInputWanted(void) {
  return ReadState() == BAITED && CountUnread(stand_in[0]) == 0;
}

bool KeepInput(double timeout_seconds, GError **error) {
  ShowProgress("reading standard input to its end");
  state = SETTLED;
  g_free(path);
  path = ScratchPath("input");
  Job job = {.arguments = WORDS("/bin/sh", "-c", "exec cat >\"$0\"", path),
             .name = "reading it",
             .timeout_seconds = timeout_seconds,
             .file_limit_bytes = MOST_KEPT_BYTES};
  g_auto(Outcome) outcome = {0};
  if (RunJob(&job, &outcome, error) && CheckOutcome(&job, &outcome, error))
    return true;
  g_prefix_error(error, "every run needs the whole of standard input, so put it in a file: ");
  return false;
}
