// Response files: "@FILE" stands for the words in FILE.
#ifndef LINKER_COMMAND_RESPONSE_FILE_H
#define LINKER_COMMAND_RESPONSE_FILE_H

#include "linker/support/memory.h"

// The arguments behind argv[0], with each response file replaced by its words.
Strings ExpandResponseFiles(int argc, char **argv);

#endif
