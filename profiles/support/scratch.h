// A temporary folder, and whatever else must be cleared up however this program ends.
//
// At exit and at Ctrl-C the program waits until that is done. After SIGKILL it is done just the
// same, by processes that outlive the program.
#ifndef PROFILES_SUPPORT_SCRATCH_H
#define PROFILES_SUPPORT_SCRATCH_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

// Makes the folder in $TMPDIR. GLib's temporary files go there from now on, so call it early: GLib
// reads $TMPDIR only once. A second call does nothing.
bool OpenOwnScratch(GError **error);

// The same, and points $TMPDIR at it, so that what a killed compiler leaves behind goes too.
bool OpenScratch(GError **error);

// The absolute path of a name in that folder. The caller frees it.
char *ScratchPath(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Runs a command at the end. The last to be named runs first.
bool RunAtEnd(const char *const *words, GError **error);

// Sends a child this signal at the end, and waits for it.
void ReleaseAtEnd(pid_t child, int signal);

#endif
