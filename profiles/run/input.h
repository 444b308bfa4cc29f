// Gives every run the whole of this program's standard input.
//
// A file is simply opened again. A pipe must be kept in a file first. But a pipe may also never
// end, as in many a CI job, or be meant for a later command of a script. So it is left alone until
// a run has shown that it reads its input.
#ifndef PROFILES_RUN_INPUT_H
#define PROFILES_RUN_INPUT_H

#include <glib.h>
#include <stdbool.h>

// Needs the scratch folder. Without this call, every run gets an empty input.
bool OpenInput(GError **error);

// The file for a run's standard input, or NULL for none.
const char *InputPath(void);

// Whether a run that reads would now wait, since the pipe has neither sent anything nor ended.
bool IsInputSilent(void);

// Whether the last run wanted the pipe. It does not count: call KeepInput, and run it again.
bool WasInputWanted(void);

bool KeepInput(double timeout_seconds, GError **error);

#endif
