// An archive's index lists names, each with the member that defines it. GNU ld walks that list, and
// takes a member whenever a name is needed: referred to, and not defined so far. The member may
// need a name that the walk has passed, so the walk starts again until it finds nothing. A group of
// archives is walked in the same way, one archive after the other. Programs depend on that order,
// because it decides among members that define the same name.
//
// Walking is quadratic if each member needs the one in front of it:
//
//     index    c  b  a          the program needs a, a needs b, and b needs c
//     walk 1   .  .  take
//     walk 2   .  take
//     walk 3   take
//
// So here the names do the work. When one comes to be needed, the entries that offer it go on a
// carousel, which hands them out in the order in which a walk would have met them. A name comes to
// be needed twice at most: by a reference, and by a common symbol.
//
//   a whole search   O(n log n) for n entries
#include "linker/input/libraries.h"

#include "linker/input/archive_tables.h"
#include "linker/support/carousel.h"
#include <stdlib.h>

typedef enum __attribute__((packed)) {
  ENTRY_UNREAD,      // nothing is known of its member
  ENTRY_VARIABLE,    // its member was read but not taken, and has a variable of this name
  ENTRY_NO_VARIABLE, // or has none
  ENTRY_SPENT,       // it has nothing more to give
} EntryState;

// Of an index. The entries of one member stand together.
typedef struct {
  uint64_t member; // its offset in the archive
  NameId name;
  uint32_t library;
  uint32_t next_offer; // another entry for the same name plus one, or 0
  EntryState state;
} Entry;

typedef struct {
  MappedFile archive;
  Carousel entries; // whose names came to be needed
} Library;

typedef struct {
  uint32_t first_offer;   // an entry plus one, or 0
  uint32_t variable_read; // the last of the `reads` that found a variable of this name
} NameRecord;

struct Libraries {
  const Loader *loader;
  SymbolTable *symbols;
  VECTOR(Library) open;
  Carousel waiting;         // the libraries that have entries on their own carousels
  VECTOR(Entry) entries;    // of all open libraries
  VECTOR(NameRecord) names; // by NameId, for the first few
  uint32_t reads;
};

UNTRACED Libraries *NewLibraries(const Loader *loader) {
  Libraries *libraries = ARENA_NEW(Libraries);
  libraries->loader = loader;
  libraries->symbols = &loader->link->symbols;
  return libraries;
}

ATPOS_HELPER void QueueEntry(Libraries *libraries, uint32_t entry) {
  uint32_t library = libraries->entries.items[entry].library;
  Carousel *entries = &libraries->open.items[library].entries;
  if (entries->heap.count == 0)
    AddToCarousel(&libraries->waiting, library);
  AddToCarousel(entries, entry);
}

ATPOS_HELPER void QueueOffersOfNeededNames(Libraries *libraries) {
  FOR_EACH (name, libraries->symbols->newly_needed) {
    uint32_t offer = *name < libraries->names.count ? libraries->names.items[*name].first_offer : 0;
    for (; offer; offer = libraries->entries.items[offer - 1].next_offer)
      QueueEntry(libraries, offer - 1);
  }
  libraries->symbols->newly_needed.count = 0;
}

// The entries of the member that `entry` belongs to.
typedef struct {
  Entry *items;
  uint32_t count;
} Siblings;

ATPOS_HELPER Siblings SiblingsOf(const Libraries *libraries, Entry *entry) {
  Entry *first = entry;
  Entry *end = entry + 1;
  while (first > libraries->entries.items && first[-1].member == entry->member &&
         first[-1].library == entry->library)
    first--;
  while (end < libraries->entries.items + libraries->entries.count &&
         end->member == entry->member && end->library == entry->library)
    end++;
  return (Siblings){first, (uint32_t)(end - first)};
}

// Answers the question for all of the member's entries at once, so that it is read only once more.
static void NoteVariables(Libraries *libraries, const Object *object, Siblings siblings) {
  libraries->reads++;
  for (uint32_t number = object->first_global; number < object->symbol_count; number++) {
    ElfSymbol symbol = SymbolAt(object, number);
    if (!IsVariable(symbol))
      continue;
    NameId name = InternName(libraries->symbols, NameOfSymbol(object, symbol));
    if (name < libraries->names.count)
      libraries->names.items[name].variable_read = libraries->reads;
  }
  FOR_EACH (entry, siblings) {
    bool is_variable = libraries->names.items[entry->name].variable_read == libraries->reads;
    entry->state = is_variable ? ENTRY_VARIABLE : ENTRY_NO_VARIABLE;
  }
}

// A reference takes any member that defines its name. A common symbol takes only one that has an
// initialised variable to put in its place.
ATPOS_HELPER void TakeMemberIfNeeded(Libraries *libraries, Entry *entry) {
  Claim claim = libraries->symbols->globals.items[entry->name].claim;
  if (!IsNeeded(claim) || entry->state == ENTRY_SPENT ||
      (claim == CLAIM_COMMON && entry->state == ENTRY_NO_VARIABLE))
    return;
  MappedFile archive = libraries->open.items[entry->library].archive;
  Member member = TakeMember(libraries->loader, archive, entry->member);
  if (!member.contents.path)
    FailDamagedArchive(archive, "its index points at no member");
  Object *object = ReadInputObject(libraries->loader, member.contents);
  Siblings siblings = SiblingsOf(libraries, entry);
  if (claim == CLAIM_COMMON && entry->state == ENTRY_UNREAD)
    NoteVariables(libraries, object, siblings);
  if (claim == CLAIM_COMMON && entry->state == ENTRY_NO_VARIABLE)
    return;
  FOR_EACH (sibling, siblings)
    sibling->state = ENTRY_SPENT;
  AddObject(libraries->loader, object);
  QueueOffersOfNeededNames(libraries);
}

static void SearchLibrary(Libraries *libraries, uint32_t library) {
  for (uint32_t entry;
       (entry = TakeFromCarousel(&libraries->open.items[library].entries)) != NO_ID;)
    TakeMemberIfNeeded(libraries, &libraries->entries.items[entry]);
}

static void OpenLibrary(Libraries *libraries, MappedFile archive) {
  uint32_t library = libraries->open.count;
  PUSH(libraries->open, (Library){.archive = archive});
  ArchiveIndex index = ReadArchiveIndex(archive);
  FOR_EACH (symbol, index) {
    NameId name = InternName(libraries->symbols, symbol->name);
    while (libraries->names.count <= name)
      PUSH(libraries->names, (NameRecord){0});
    uint32_t *first_offer = &libraries->names.items[name].first_offer;
    PUSH(libraries->entries, (Entry){symbol->member, name, library, *first_offer, ENTRY_UNREAD});
    *first_offer = libraries->entries.count;
    if (IsNeeded(libraries->symbols->globals.items[name].claim))
      QueueEntry(libraries, libraries->entries.count - 1);
  }
  free(index.items);
}

UNTRACED void SearchNewLibrary(Libraries *libraries, MappedFile archive) {
  QueueOffersOfNeededNames(libraries);
  OpenLibrary(libraries, archive);
  SearchLibrary(libraries, libraries->open.count - 1);
}

void CloseLibraries(Libraries *libraries) {
  QueueOffersOfNeededNames(libraries);
  for (uint32_t library; (library = TakeFromCarousel(&libraries->waiting)) != NO_ID;)
    SearchLibrary(libraries, library);

  FOR_EACH (entry, libraries->entries)
    libraries->names.items[entry->name].first_offer = 0;
  FOR_EACH (library, libraries->open)
    free(library->entries.heap.items);
  libraries->entries.count = libraries->open.count = 0;
}
