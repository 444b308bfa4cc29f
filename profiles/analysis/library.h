// Which code belongs to the C and C++ libraries. Nobody who profiles a program will change that
// code, only call it less. So its time counts for the function or the line that asked for it.
#ifndef PROFILES_ANALYSIS_LIBRARY_H
#define PROFILES_ANALYSIS_LIBRARY_H

#include "profiles/analysis/profile.h"

// The one function that stands for the stubs through which a program calls shared libraries.
#define STUBS_NAME "[PLT]"

// `object` is the name of an executable or library, without its folder. Either may be NULL.
bool IsLibraryCode(const char *object, const char *source);

bool IsLibraryFunction(const Function *function);

// For a library's function, the program's own that asked for most of its self time. Otherwise NULL.
const Function *FindOwnCaller(const Profile *profile, FunctionId function);

#endif
