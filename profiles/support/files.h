// Reading and writing whole files, and finding the kit's own. Errors name the file.
#ifndef PROFILES_SUPPORT_FILES_H
#define PROFILES_SUPPORT_FILES_H

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

// The bytes of a file or pipe; "-" is standard input. More than `limit` bytes is an error.
GString *ReadInput(const char *path, size_t limit, GError **error);

// Replaces a file through a temporary one and a rename, so that an error, a full disk or Ctrl-C
// leaves the old one whole. Devices and pipes are written in place; NULL and "-" are standard
// output.
bool WriteOutput(const char *path, const void *bytes, size_t size, GError **error);

// Between these two, signals wait, so that no temporary file is left behind. A limit on file size
// is reported like a full disk.
typedef struct {
  sigset_t mask;
  sighandler_t size_handler;
} HeldSignals;

HeldSignals HoldSignals(void);
void ReleaseSignals(const HeldSignals *held);

// With all that it holds.
void RemoveFolder(const char *path);

// `relative` under the prefix that holds this program's bin/, such as "libexec/atpos". The caller
// frees it.
char *InstalledPath(const char *relative);

#endif
