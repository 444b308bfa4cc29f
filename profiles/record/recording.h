// One run of a program under the recorder: what the files of this folder share.
#ifndef PROFILES_RECORD_RECORDING_H
#define PROFILES_RECORD_RECORDING_H

#include "profiles/record/modes.h"
#include "profiles/record/resolver.h"
#include "profiles/record/watcher.h"
#include "profiles/support/process.h"

struct Recording {
  const Mode *mode;
  const Job *job;
  Region *region;
  AtposClock clock;
  AtposInstant start;
  const Outcome *outcome;   // once the job has ended
  char *directory;          // for other tools' files; NULL in the trace and light modes
  Watcher *watcher;         // only in those two
  GHashTable *object_files; // kept from one snapshot to the next
};

// The profile of what has been recorded until now.
Profile *CollectProfile(Recording *recording, GError **error);

// The modes' parts of that, each in its own file.
bool CollectPaths(Recording *recording, Profile *profile, GError **error);
bool CollectSamples(Recording *recording, Profile *profile, GError **error);
bool CollectGprof(Recording *recording, Profile *profile, GError **error);
bool CollectLines(Recording *recording, Profile *profile, GError **error);

// The error for a program that has the runtime, but whose sources lack the mode's flags.
bool FailAsNotCompiled(const Recording *recording, GError **error);

// The error for a tool that wrote no file.
bool FailAsNotFlushed(const Recording *recording, GError **error);

// The path of an entry in the region's table of objects, or NULL if there is no such entry.
const char *ObjectPath(const Region *region, uint32_t object);

#endif
