// Whole-file input and output.
#include "profiles/support/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profiles/support/error.h"

enum { CHUNK_SIZE = 64 * 1024, NEW_FILE_MODE = 0666 };

static bool SetSystemError(GError **error, const char *path) {
  return SetError(error, "%s: %s", path, g_strerror(errno));
}

static bool ReadStream(FILE *stream, const char *path, size_t limit, GString *bytes,
                       GError **error) {
  struct stat status;
  bool too_large = fstat(fileno(stream), &status) == 0 && (size_t)status.st_size > limit;
  char chunk[CHUNK_SIZE];
  size_t size;
  while (!too_large && (size = fread(chunk, 1, sizeof chunk, stream)) > 0) {
    too_large = bytes->len + size > limit;
    if (!too_large)
      g_string_append_len(bytes, chunk, (gssize)size);
  }
  if (too_large) {
    g_autofree char *most = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return SetError(error, "%s: larger than the limit of %s", path, most);
  }
  return !ferror(stream) || SetSystemError(error, path);
}

GString *ReadInput(const char *path, size_t limit, GError **error) {
  FILE *stream = g_str_equal(path, "-") ? stdin : fopen(path, "rbe");
  if (stream == NULL) {
    SetSystemError(error, path);
    return NULL;
  }
  g_autoptr(GString) bytes = g_string_new(NULL);
  bool read = ReadStream(stream, path, limit, bytes, error);
  if (stream != stdin)
    fclose(stream);
  return read ? g_steal_pointer(&bytes) : NULL;
}

static bool WriteStream(FILE *stream, const char *path, const void *bytes, size_t size,
                        GError **error) {
  return (fwrite(bytes, 1, size, stream) == size && fflush(stream) == 0) ||
         SetSystemError(error, path);
}

static bool WriteInPlace(const char *path, const void *bytes, size_t size, GError **error) {
  FILE *stream = fopen(path, "abe");
  if (stream == NULL)
    return SetSystemError(error, path);
  bool written = WriteStream(stream, path, bytes, size, error);
  fclose(stream);
  return written;
}

HeldSignals HoldSignals(void) {
  HeldSignals held = {.size_handler = signal(SIGXFSZ, SIG_IGN)};
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &all, &held.mask);
  return held;
}

void ReleaseSignals(const HeldSignals *held) {
  pthread_sigmask(SIG_SETMASK, &held->mask, NULL);
  signal(SIGXFSZ, held->size_handler);
}

static bool ReplaceFile(const char *path, int mode, const void *bytes, size_t size,
                        GError **error) {
  // Replace what a symbolic link points to, not the link.
  g_autofree char *target = realpath(path, NULL);
  HeldSignals held = HoldSignals();
  bool written = g_file_set_contents_full(target != NULL ? target : path, bytes, (gssize)size,
                                          G_FILE_SET_CONTENTS_CONSISTENT, mode, error);
  ReleaseSignals(&held);
  if (!written)
    g_prefix_error(error, "%s: ", path);
  return written;
}

bool WriteOutput(const char *path, const void *bytes, size_t size, GError **error) {
  if (path == NULL || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout"))
    return WriteStream(stdout, "standard output", bytes, size, error);
  struct stat status;
  if (stat(path, &status) != 0)
    return ReplaceFile(path, NEW_FILE_MODE, bytes, size, error);
  bool is_descriptor = g_str_equal(path, "/dev/stderr") || g_str_has_prefix(path, "/dev/fd/");
  if (!S_ISREG(status.st_mode) || is_descriptor)
    return WriteInPlace(path, bytes, size, error);
  return ReplaceFile(path, (int)(status.st_mode & ACCESSPERMS), bytes, size, error);
}

void RemoveFolder(const char *path) {
  if (rmdir(path) != 0)
    g_spawn_sync(NULL, (char *[]){"/bin/rm", "-rf", "--", (char *)path, NULL}, NULL,
                 G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, NULL, NULL, NULL, NULL);
}

char *InstalledPath(const char *relative) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *bin = g_path_get_dirname(program != NULL ? program : ".");
  g_autofree char *prefix = g_path_get_dirname(bin);
  return g_build_filename(prefix, relative, NULL);
}
