// Searching archives for the members that the program needs.
#ifndef LINKER_INPUT_LIBRARIES_H
#define LINKER_INPUT_LIBRARIES_H

#include "linker/input/loader.h"

// The archives that can still give members: those of a group, or else just one.
typedef struct Libraries Libraries;

Libraries *NewLibraries(const Loader *loader);

// Adds the archive to them, and takes from it until it has nothing more that is needed.
void SearchNewLibrary(Libraries *libraries, MappedFile archive);

// Takes from each in turn until none has anything more that is needed, and then forgets them all.
void CloseLibraries(Libraries *libraries);

#endif
