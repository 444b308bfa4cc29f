// Pieces are written out of order, which a pipe cannot take. So for a pipe or a device they are
// collected in a file in memory, and copied from there.
#include "linker/output/file.h"

#include "linker/support/memory.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Signal handlers and atexit take no argument.
static char *volatile unfinished_path;

static noreturn void FailToWrite(const OutputFile *file) {
  Fail("cannot write %s: %s", file->path, strerror(errno));
}

static void RemoveUnfinished(void) {
  if (unfinished_path)
    unlink(unfinished_path);
}

static void RemoveUnfinishedAndDie(int signal_number) {
  RemoveUnfinished();
  signal(signal_number, SIG_DFL);
  raise(signal_number);
}

static void CleanUpOnAnyEnd(void) {
  static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  for (size_t at = 0; at < LENGTH(fatal_signals); at++)
    if (signal(fatal_signals[at], RemoveUnfinishedAndDie) == SIG_IGN)
      signal(fatal_signals[at], SIG_IGN);
  signal(SIGXFSZ, SIG_IGN); // the write fails instead
  atexit(RemoveUnfinished);
}

static int CreateTemporary(OutputFile *file, mode_t mode) {
  // A symbolic link is followed, not replaced.
  const char *resolved = realpath(file->path, NULL);
  file->final_path = resolved ? resolved : file->path;
  const char *slash = strrchr(file->final_path, '/');
  int folder_length = slash ? (int)(slash + 1 - file->final_path) : 0;
  CleanUpOnAnyEnd();
  unfinished_path = Format("%.*s.atpos-ld-XXXXXX", folder_length, file->final_path);
  int descriptor = mkostemp(unfinished_path, O_CLOEXEC);
  mode_t mask = umask(0);
  umask(mask);
  if (descriptor >= 0)
    fchmod(descriptor, mode & ~mask);
  return descriptor;
}

OutputFile CreateOutputFile(const char *path, uint64_t size, mode_t mode) {
  OutputFile file = {.path = path, .size = size};
  struct stat status;
  bool is_special = stat(path, &status) == 0 && !S_ISREG(status.st_mode);
  file.descriptor = is_special ? memfd_create("output", MFD_CLOEXEC) : CreateTemporary(&file, mode);
  if (file.descriptor < 0)
    FailToWrite(&file);
  // Taking all blocks at once is faster than taking them write by write. Not every file system can.
  if (fallocate(file.descriptor, 0, 0, (off_t)size) != 0 &&
      ftruncate(file.descriptor, (off_t)size) != 0)
    FailToWrite(&file);
  return file;
}

UNTRACED void WriteAt(const OutputFile *file, uint64_t offset, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written =
        pwrite(file->descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
    if (written < 0)
      FailToWrite(file);
    done += (size_t)written;
  }
}

static void CopyToSpecialFile(const OutputFile *file) {
  FILE *stream = fopen(file->path, "we");
  const void *bytes =
      file->size ? mmap(NULL, file->size, PROT_READ, MAP_SHARED, file->descriptor, 0) : "";
  if (!stream || bytes == MAP_FAILED || fwrite(bytes, 1, file->size, stream) != file->size ||
      fclose(stream) != 0)
    FailToWrite(file);
}

void CommitOutputFile(const OutputFile *file) {
  if (!file->final_path)
    CopyToSpecialFile(file);
  if (close(file->descriptor) != 0 ||
      (file->final_path && rename(unfinished_path, file->final_path) != 0))
    FailToWrite(file);
  unfinished_path = NULL;
}
