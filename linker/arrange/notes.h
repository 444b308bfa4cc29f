// The sections in which a program describes itself to tools.
#ifndef LINKER_ARRANGE_NOTES_H
#define LINKER_ARRANGE_NOTES_H

#include "linker/link.h"

// A build id names a program by a hash of its bytes, so that a debugger can find its symbols. The
// note ends in this many zeros until the program has been written.
enum { BUILD_ID_BYTES = 16 };

// Adds the attributes, and the notes that the options ask for.
void AddNotes(Link *link);

#endif
