// The folder that a command leaves its results in.
//
// A hidden file there lists what the command wrote, and only those files are ever replaced or
// removed. Results are collected in memory and published together, so the folder holds one run.
#ifndef BENCHMARKS_TRIALS_RESULTS_FOLDER_H
#define BENCHMARKS_TRIALS_RESULTS_FOLDER_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
  char *path;
  const char *command; // "study" or "bench"
  GStrv previous;      // the names that the last run wrote
  GArray *files;       // private: what this run will write
} ResultsFolder;

// Makes the folder if need be. Refuses one that holds files and was not made by `command`.
bool OpenResultsFolder(ResultsFolder *folder, const char *path, const char *command,
                       GError **error);

// These take over `contents`.
void AddResult(ResultsFolder *folder, const char *name, GString *contents);
void AddExecutableResult(ResultsFolder *folder, const char *name, GString *contents);

// Replaces the last run's files with this one's. A full disk or Ctrl-C leaves one set or the other.
bool PublishResults(const ResultsFolder *folder, GError **error);

#endif
