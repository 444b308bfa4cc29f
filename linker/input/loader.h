// The steps that bring one object into the link, whether it is a file or a member of an archive.
#ifndef LINKER_INPUT_LOADER_H
#define LINKER_INPUT_LOADER_H

#include "linker/input/archive.h"
#include "linker/link.h"
#include <sys/stat.h>

typedef struct {
  Link *link;
  struct stat outputs[3]; // the program, the map and the dependency file; zeroed if not there yet
} Loader;

Loader NewLoader(Link *link);

// Lists the file as an input, unless the link would overwrite it.
void NoteInput(const Loader *loader, MappedFile file);

// OpenMember, and NoteInput for a member that is a file of its own.
Member TakeMember(const Loader *loader, MappedFile archive, uint64_t offset);

// Changes nothing in the link, so any thread may call it.
Object *ReadInputObject(const Loader *loader, MappedFile file);

// Makes the object a part of the program, and enters its symbols.
void AddObject(const Loader *loader, Object *object);

#endif
