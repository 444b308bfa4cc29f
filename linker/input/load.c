// Files are taken from left to right, as GNU ld takes them. An object is always linked. An archive
// gives those members that define what is undefined at that moment, and is then left behind, unless
// it stands in a group. Which member or weak definition wins follows from that order.
#include "linker/input/load.h"

#include "linker/input/archive_tables.h"
#include "linker/input/compatibility.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// An archive that is being searched.
typedef struct {
  Archive archive;
  ArchiveIndex index;
  NameId *ids; // of the index's names; NO_ID where there is nothing more to get
} Library;

typedef struct {
  Link *link;
  VECTOR(Library) group;
  bool in_group;
  struct stat outputs[3]; // the program, the map and the dependency file; zeroed if not there yet
} Loader;

ATPOS_HELPER void NoteInput(const Loader *loader, MappedFile file) {
  for (size_t at = 0; at < LENGTH(loader->outputs); at++)
    if (file.device == loader->outputs[at].st_dev && file.inode == loader->outputs[at].st_ino)
      Fail("%s: is both an input and an output", file.path);
  PUSH(loader->link->input_paths, file.path);
}

ATPOS_HELPER Object *Read(const Loader *loader, Elf *elf, const char *name) {
  const Options *options = &loader->link->options;
  return ReadObject(elf, name,
                    !options->strip_debug && !options->strip_symbols && !options->binary);
}

ATPOS_HELPER Object *ReadMember(const Loader *loader, Member member) {
  if (member.file.path)
    NoteInput(loader, member.file);
  return Read(loader, member.elf, member.name);
}

ATPOS_HELPER void AddObject(Loader *loader, Object *object) {
  CheckCompatibility(loader->link, object);
  PUSH(loader->link->objects, object);
  AddSymbolsOfObject(&loader->link->symbols, object);
}

static void LoadWholeArchive(Loader *loader, const Archive *archive) {
  for (uint64_t offset = FIRST_MEMBER; offset < archive->file.size;) {
    Member member = OpenMember(archive, offset);
    if (member.name)
      AddObject(loader, ReadMember(loader, member));
    offset = member.next;
  }
}

static Library OpenLibrary(Loader *loader, Archive archive) {
  Library library = {archive, ReadArchiveIndex(archive.file), NULL};
  library.ids = ARENA_ARRAY(NameId, library.index.count);
  for (uint32_t at = 0; at < library.index.count; at++)
    library.ids[at] = InternName(&loader->link->symbols, library.index.items[at].name);
  return library;
}

ATPOS_HELPER void ForgetMember(Library *library, uint32_t entry) {
  const ArchiveSymbol *symbols = library->index.items;
  uint64_t member = symbols[entry].member;
  while (entry > 0 && symbols[entry - 1].member == member)
    entry--;
  for (; entry < library->index.count && symbols[entry].member == member; entry++)
    library->ids[entry] = NO_ID;
}

// A weak reference takes nothing from an archive.
ATPOS_HELPER void LoadMemberIfNeeded(Loader *loader, Library *library, uint32_t entry) {
  if (library->ids[entry] == NO_ID)
    return;
  Claim claim = loader->link->symbols.globals.items[library->ids[entry]].claim;
  if (claim != CLAIM_REFERENCE && claim != CLAIM_COMMON)
    return;
  const ArchiveSymbol *symbol = &library->index.items[entry];
  Member member = OpenMember(&library->archive, symbol->member);
  if (!member.name)
    FailDamagedArchive(library->archive.file, "its index points at no member");
  Object *object = ReadMember(loader, member);
  library->ids[entry] = NO_ID;
  if (claim == CLAIM_REFERENCE || DefinesVariable(object, symbol->name)) {
    ForgetMember(library, entry);
    AddObject(loader, object);
  }
}

// A member may need one that the search has passed, so it goes on until it finds nothing.
static void SearchLibrary(Loader *loader, Library *library) {
  for (uint32_t before = UINT32_MAX; before != loader->link->objects.count;) {
    before = loader->link->objects.count;
    for (uint32_t entry = 0; entry < library->index.count; entry++)
      LoadMemberIfNeeded(loader, library, entry);
  }
}

static void FinishGroup(Loader *loader) {
  for (uint32_t before = UINT32_MAX; before != loader->link->objects.count;) {
    before = loader->link->objects.count;
    FOR_EACH (library, loader->group)
      SearchLibrary(loader, library);
  }
  loader->group.count = 0;
  loader->in_group = false;
}

static void LoadFile(Loader *loader, const char *path, bool whole_archive) {
  MappedFile file = MapFile(path);
  NoteInput(loader, file);
  if (!IsArchive(file)) {
    AddObject(loader, Read(loader, elf_memory((char *)file.bytes, file.size), path));
    return;
  }
  Archive archive = OpenArchive(file);
  if (whole_archive) {
    LoadWholeArchive(loader, &archive);
    return;
  }
  Library library = OpenLibrary(loader, archive);
  SearchLibrary(loader, &library);
  if (loader->in_group)
    PUSH(loader->group, library);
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
  if (options->emulation && !(link->target = FindTargetByEmulation(options->emulation)))
    Fail("-m %s: the supported architectures are %s", options->emulation, supported_targets);
  elf_version(EV_CURRENT);
  link->symbols.names = NewNameTable();
  AddSymbolsOfOptions(&link->symbols, options);

  Loader loader = {.link = link};
  const char *outputs[] = {options->output, options->map, options->dependency_file};
  for (size_t at = 0; at < LENGTH(outputs); at++)
    if (outputs[at])
      stat(outputs[at], &loader.outputs[at]);
  FOR_EACH (input, options->inputs) {
    if (input->kind == INPUT_GROUP_START)
      loader.in_group = true;
    else if (input->kind == INPUT_GROUP_END)
      FinishGroup(&loader);
    else if (input->kind == INPUT_LIBRARY)
      LoadFile(&loader, FindLibrary(options, input->name), input->whole_archive);
    else
      LoadFile(&loader, ExpandSysroot(options, input->name), input->whole_archive);
  }
  free(loader.group.items);
  StopIfErrors();
  if (link->objects.count == 0)
    Fail("nothing to link: no object was given, and no archive defines '%s'", options->entry);
}
