// Addresses and file offsets.
#ifndef LINKER_OUTPUT_LAYOUT_H
#define LINKER_OUTPUT_LAYOUT_H

#include "linker/link.h"

// Places every section and global symbol, and adds the program headers.
void LayOut(Link *link);

// Places a section that is not loaded at the end of the file.
void AppendToFile(Link *link, OutputSection *output);

#endif
