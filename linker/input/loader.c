#include "linker/input/loader.h"

#include "linker/input/compatibility.h"
#include "linker/input/read_object.h"

UNTRACED Loader NewLoader(Link *link) {
  Loader loader = {.link = link};
  const char *outputs[] = {link->options.output, link->options.map, link->options.dependency_file};
  for (size_t at = 0; at < LENGTH(outputs); at++)
    if (outputs[at])
      stat(outputs[at], &loader.outputs[at]);
  return loader;
}

UNTRACED void NoteInput(const Loader *loader, MappedFile file) {
  for (size_t at = 0; at < LENGTH(loader->outputs); at++)
    if (file.device == loader->outputs[at].st_dev && file.inode == loader->outputs[at].st_ino)
      Fail("%s: is both an input and an output", file.path);
  PUSH(loader->link->input_paths, file.path);
}

UNTRACED Member TakeMember(const Loader *loader, MappedFile archive, uint64_t offset) {
  Member member = OpenMember(archive, offset);
  if (member.own_file.path)
    NoteInput(loader, member.own_file);
  return member;
}

UNTRACED Object *ReadInputObject(const Loader *loader, MappedFile file) {
  const Options *options = &loader->link->options;
  return ReadObject(elf_memory((char *)file.bytes, file.size), file.path,
                    !options->strip_debug && !options->strip_symbols && !options->binary);
}

UNTRACED void AddObject(const Loader *loader, Object *object) {
  CheckCompatibility(loader->link, object);
  PUSH(loader->link->objects, object);
  AddSymbolsOfObject(&loader->link->symbols, object);
}
