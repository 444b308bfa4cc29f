// Files are taken from left to right, as GNU ld takes them. An object is always linked. An archive
// gives those members that define what is undefined at that moment, and is then left behind, unless
// it stands in a group. Which member or weak definition wins follows from that order.
#include "linker/input/load.h"

#include "linker/input/libraries.h"
#include "linker/support/parallel.h"
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  MappedFile contents;
  Object *object;
} WholeMember;

typedef struct {
  const Loader *loader;
  VECTOR(WholeMember) members;
} WholeArchive;

UNTRACED static void ReadWholeMember(void *context, uint32_t number) {
  const WholeArchive *whole = context;
  WholeMember *member = &whole->members.items[number];
  member->object = ReadInputObject(whole->loader, member->contents);
}

UNTRACED static void AddWholeMember(void *context, uint32_t number) {
  const WholeArchive *whole = context;
  AddObject(whole->loader, whole->members.items[number].object);
}

// Symbols must be entered in order, but other cores can read the members ahead of that.
static void LoadWholeArchive(const Loader *loader, MappedFile archive) {
  WholeArchive whole = {.loader = loader};
  for (uint64_t offset = FIRST_MEMBER; offset < archive.size;) {
    Member member = TakeMember(loader, archive, offset);
    if (member.contents.path)
      PUSH(whole.members, (WholeMember){.contents = member.contents});
    offset = member.next;
  }
  ParallelForThenInOrder(whole.members.count, ReadWholeMember, AddWholeMember, &whole);
  free(whole.members.items);
}

static void LoadFile(const Loader *loader, Libraries *libraries, const char *path,
                     bool whole_archive) {
  MappedFile file = MapFile(path);
  NoteInput(loader, file);
  if (!IsArchive(file))
    AddObject(loader, ReadInputObject(loader, file));
  else if (whole_archive)
    LoadWholeArchive(loader, file);
  else
    SearchNewLibrary(libraries, file);
}

// The sysroot is the folder that stands for / of the machine that the program is for.
ATPOS_HELPER const char *ExpandSysroot(const Options *options, const char *path) {
  static const char *const marks[] = {"=", "$SYSROOT"};
  for (size_t at = 0; at < LENGTH(marks); at++)
    if (StartsWith(path, marks[at]))
      return Format("%s%s", options->sysroot, path + strlen(marks[at]));
  return path;
}

ATPOS_HELPER const char *SearchPaths(const Options *options, const char *file) {
  FOR_EACH (folder, options->library_paths) {
    char *path = Format("%s/%s", ExpandSysroot(options, *folder), file);
    if (access(path, F_OK) == 0)
      return path;
    free(path);
  }
  return NULL;
}

static const char *FindLibrary(const Options *options, const char *name) {
  const char *file = name[0] == ':' ? name + 1 : Format("lib%s.a", name);
  const char *path = SearchPaths(options, file);
  if (path)
    return path;
  const char *shared = SearchPaths(options, Format("lib%s.so", name));
  if (shared)
    Fail("cannot find -l%s: there is only %s, and dynamic linking is not supported", name, shared);
  Fail("cannot find -l%s: no %s in the folders given with -L", name, file);
}

ATPOS_HELPER void WantSymbol(SymbolTable *symbols, NameId id) {
  Global *global = &symbols->globals.items[id];
  global->claim = global->claim == CLAIM_ASSIGNMENT ? CLAIM_ASSIGNMENT : CLAIM_REFERENCE;
  PUSH(symbols->wanted, id);
}

static void AddSymbolsOfOptions(SymbolTable *symbols, const Options *options) {
  FOR_EACH (name, options->wrapped_symbols)
    WrapSymbol(symbols, *name);
  WantSymbol(symbols, InternName(symbols, options->entry));
  FOR_EACH (name, options->wanted_symbols)
    WantSymbol(symbols, InternName(symbols, *name));
  FOR_EACH (assignment, options->assignments) {
    if (assignment->base)
      WantSymbol(symbols, InternReference(symbols, assignment->base));
    NameId id = InternName(symbols, assignment->name);
    symbols->globals.items[id].claim = CLAIM_ASSIGNMENT;
    symbols->globals.items[id].value = (uint64_t)(assignment - options->assignments.items);
  }
}

void LoadInputs(Link *link) {
  const Options *options = &link->options;
  if (options->emulation && !(link->arch = FindArchitectureByEmulation(options->emulation)))
    Fail("-m %s: the supported architectures are %s", options->emulation, supported_architectures);
  elf_version(EV_CURRENT);
  link->symbols.names = NewNameTable();
  link->symbols.warns_of_commons = options->warn_common;
  AddSymbolsOfOptions(&link->symbols, options);

  Loader loader = NewLoader(link);
  Libraries *libraries = NewLibraries(&loader);
  bool in_group = false;
  FOR_EACH (input, options->inputs) {
    if (input->kind == INPUT_GROUP_START || input->kind == INPUT_GROUP_END)
      in_group = input->kind == INPUT_GROUP_START;
    else if (input->kind == INPUT_LIBRARY)
      LoadFile(&loader, libraries, FindLibrary(options, input->name), input->whole_archive);
    else
      LoadFile(&loader, libraries, ExpandSysroot(options, input->name), input->whole_archive);
    if (!in_group)
      CloseLibraries(libraries);
  }
  StopIfErrors();
  if (link->objects.count == 0)
    Fail("nothing to link: no object was given, and no archive defines '%s'", options->entry);
}
