// Thin archives, which libelf does not know. archive.h is the way in.
#ifndef LINKER_INPUT_THIN_ARCHIVE_H
#define LINKER_INPUT_THIN_ARCHIVE_H

#include "linker/input/archive.h"

bool IsThinArchive(MappedFile file);

// False if there is no index, or no valid one.
bool ReadThinIndex(MappedFile file, ArchiveIndex *index);

Member OpenThinMember(MappedFile file, uint64_t offset);

#endif
