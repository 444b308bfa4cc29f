#include "linker/output/listings.h"

#include "linker/output/file.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEXT_MODE = 0666 };

typedef struct {
  const Global **items; // in the order in which the map names them
  uint32_t count;
} Listing;

ATPOS_HELPER int CompareGlobals(const void *left, const void *right) {
  const Global *first = *(const Global *const *)left;
  const Global *second = *(const Global *const *)right;
  if (first->section->id != second->section->id)
    return first->section->id < second->section->id ? -1 : 1;
  if (first->address != second->address)
    return first->address < second->address ? -1 : 1;
  return first < second ? -1 : 1;
}

static Listing ListGlobals(Link *link) {
  // The index is done with, so the ids are free to number all sections.
  SectionId id = 0;
  FOR_EACH (output, link->outputs)
    FOR_EACH (member, (*output)->members)
      (*member)->id = id++;
  Listing listing = {ARENA_ARRAY(const Global *, link->symbols.globals.count), 0};
  FOR_EACH (global, link->symbols.globals)
    if (global->section && global->section->output)
      listing.items[listing.count++] = global;
  qsort(listing.items, listing.count, sizeof(Global *), CompareGlobals);
  return listing;
}

// Each output section, then each of its input sections, then the global symbols in that.
static void PrintMap(FILE *stream, Link *link) {
  int width = 2 * (int)WordSize(link);
  Listing listing = ListGlobals(link);
  uint32_t next = 0;
  fprintf(stream, "%-*s %10s %8s  %s\n", width + 2, "Address", "Size", "Cut", "Section or symbol");
  FOR_EACH (output, link->outputs) {
    fprintf(stream, "0x%0*" PRIx64 " %10" PRIu64 " %8s  %s\n", width, (*output)->address,
            (*output)->size, "", (*output)->name);
    FOR_EACH (member, (*output)->members) {
      const InputSection *section = *member;
      if (section->object)
        fprintf(stream, "0x%0*" PRIx64 " %10" PRIu64 " %8" PRIu64 "    %s:(%s)\n", width,
                section->address, section->final_size, section->size - section->final_size,
                section->object->name, section->name);
      for (; next < listing.count && listing.items[next]->section == section; next++)
        fprintf(stream, "0x%0*" PRIx64 " %19s      %.*s\n", width, listing.items[next]->address, "",
                NAME_OF(listing.items[next]));
    }
  }
}

static void PrintPathForMake(FILE *stream, const char *path) {
  for (; *path; path++) {
    if (strchr(" \t#$", *path))
      fputc(*path == '$' ? '$' : '\\', stream);
    fputc(*path, stream);
  }
}

// Each input gets an empty rule too, so that make does not stop when one has been deleted.
static void PrintDependencies(FILE *stream, Link *link) {
  PrintPathForMake(stream, link->options.output);
  fputc(':', stream);
  FOR_EACH (path, link->input_paths) {
    fputs(" \\\n  ", stream);
    PrintPathForMake(stream, *path);
  }
  fputc('\n', stream);
  FOR_EACH (path, link->input_paths) {
    fputc('\n', stream);
    PrintPathForMake(stream, *path);
    fputs(":\n", stream);
  }
}

static void WriteListing(Link *link, const char *path, void (*print)(FILE *stream, Link *link)) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  if (stream)
    print(stream, link);
  if (!stream || fclose(stream) != 0)
    Fail("out of memory for %s", path);
  OutputFile file = CreateOutputFile(path, size, TEXT_MODE);
  WriteAt(&file, 0, text, size);
  CommitOutputFile(&file);
  free(text);
}

void WriteListings(Link *link) {
  if (link->options.map)
    WriteListing(link, link->options.map, PrintMap);
  if (link->options.dependency_file)
    WriteListing(link, link->options.dependency_file, PrintDependencies);
}
