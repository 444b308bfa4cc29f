// Thin archives, which libelf does not know. archive.h is the way in.
#ifndef LINKER_INPUT_THIN_ARCHIVE_H
#define LINKER_INPUT_THIN_ARCHIVE_H

#include "linker/input/archive.h"

bool IsThinArchive(MappedFile file);

Member OpenThinMember(MappedFile file, uint64_t offset);

#endif
