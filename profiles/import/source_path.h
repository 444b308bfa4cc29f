// One way to write a source file's path, so that all modes give a module the same name.
#ifndef PROFILES_IMPORT_SOURCE_PATH_H
#define PROFILES_IMPORT_SOURCE_PATH_H

// The path of `name` in the folder that it was compiled in, which may be NULL. It is relative to
// the current folder if it lies below that. Free it with g_free.
char *ShortSourcePath(const char *directory, const char *name);

#endif
