// What can be told about a command's program from its file, before it runs.
#ifndef PROFILES_RECORD_PROGRAM_H
#define PROFILES_RECORD_PROGRAM_H

#include "profiles/record/object_file.h"
#include "profiles/runtime/region.h"
#include "profiles/support/process.h"

// The executable that the kernel will load for a job: for a script, its interpreter. NULL if there
// is none, which starting the job will report. Free it with g_free.
char *FindProgram(const Job *job);

// What `atpos-prof cc` built it for, as far as its symbols tell. Otherwise BUILD_SAMPLE.
BuildKind BuildOfProgram(const ObjectFile *file);

// Whether libatpos seems to be linked in. This holds for a stripped program too.
bool MayHaveRuntime(const ObjectFile *file);

// Fails, and says what to do, if its libatpos is of another release and cannot use this region.
bool CheckKit(const ObjectFile *file, GError **error);

// Fails, and says what to do, if the sampler cannot be preloaded into the program.
bool CheckCanSample(const char *path, const ObjectFile *file, GError **error);

#endif
