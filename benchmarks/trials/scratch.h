// A temporary folder that goes away when the program ends, whether by exit or by Ctrl-C.
#ifndef BENCHMARKS_TRIALS_SCRATCH_H
#define BENCHMARKS_TRIALS_SCRATCH_H

#include <glib.h>
#include <stdbool.h>

// Makes the folder in $TMPDIR, and then points $TMPDIR at it, so that what a killed compiler or
// profiler leaves behind goes too. Call it once, and early: GLib reads $TMPDIR only once.
bool OpenScratch(GError **error);

// The absolute path of a name in that folder. The caller frees it.
char *ScratchPath(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
