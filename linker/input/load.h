// The pass that reads the files of the command line.
#ifndef LINKER_INPUT_LOAD_H
#define LINKER_INPUT_LOAD_H

#include "linker/link.h"

// Sets the link's architecture, ABI and objects, and resolves their global symbols.
void LoadInputs(Link *link);

#endif
