// The model answer to the lab 'map'. It changes three things in the starter.
//
// cJSON keeps an array, and an object too, as a linked list. So names are found in a hash table
// beside it, and loops follow the list instead of asking for its size and its i-th item. And since
// nothing is freed before the end, all of cJSON's nodes and strings come from an arena.
#include <cjson/cJSON.h>
#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

enum { ARENA_BYTES = 1 << 20, ALIGNMENT = 16 };

typedef struct {
  cJSON *symbol; // its name is the key
  UT_hash_handle hh;
} Entry;

typedef struct {
  cJSON *root;
  cJSON *sections;  // an array, in which each has an array of its symbols
  cJSON *symbols;   // the details of each, under its name
  cJSON *undefined; // an array of the uses that found no symbol
  Entry *by_name;
} Map;

static void *Allocate(size_t size) {
  static char *next;
  static size_t left;
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (size > left && (next = malloc(left = size + ARENA_BYTES)) == NULL)
    error(EXIT_FAILURE, 0, "out of memory");
  left -= size;
  next += size;
  return next - size;
}

static void Keep(void *memory) {
  (void)memory;
}

static double NumberOf(const cJSON *object, const char *key) {
  return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

static void AddTo(cJSON *object, const char *key, double amount) {
  cJSON *number = cJSON_GetObjectItemCaseSensitive(object, key);
  cJSON_SetNumberHelper(number, cJSON_GetNumberValue(number) + amount);
}

static cJSON *FindSymbol(const Map *map, const char *name) {
  Entry *entry;
  HASH_FIND_STR(map->by_name, name, entry);
  return entry != NULL ? entry->symbol : NULL;
}

// ---- Reading the listing -----------------------------------------------------------------------

static const char *NextWord(void) {
  const char *word = strtok(NULL, " \n");
  if (word == NULL)
    error(EXIT_FAILURE, 0, "a line of the listing is too short");
  return word;
}

static double NextNumber(void) {
  return (double)strtoul(NextWord(), NULL, 10);
}

static void ReadSection(Map *map) {
  cJSON *section = cJSON_CreateObject();
  cJSON_AddStringToObject(section, "name", NextWord());
  cJSON_AddNumberToObject(section, "address", NextNumber());
  cJSON_AddArrayToObject(section, "symbols");
  cJSON_AddItemToArray(map->sections, section);
}

static void ReadSymbol(Map *map) {
  const char *name = NextWord();
  cJSON *section = cJSON_GetArrayItem(map->sections, (int)NextNumber());
  if (section == NULL || FindSymbol(map, name) != NULL)
    error(EXIT_FAILURE, 0, "%s has no section, or is defined twice", name);

  cJSON *symbol = cJSON_AddObjectToObject(map->symbols, name);
  Entry *entry = Allocate(sizeof *entry);
  entry->symbol = symbol;
  HASH_ADD_KEYPTR(hh, map->by_name, symbol->string, (unsigned)strlen(name), entry);
  cJSON_AddNumberToObject(symbol, "address", NumberOf(section, "address") + NextNumber());
  cJSON_AddNumberToObject(symbol, "size", NextNumber());
  cJSON_AddStringToObject(symbol, "object", NextWord());
  cJSON_AddNumberToObject(symbol, "uses", 0);
  cJSON_AddItemToArray(cJSON_GetObjectItemCaseSensitive(section, "symbols"),
                       cJSON_CreateString(name));
}

static void ReadUse(Map *map) {
  const char *name = NextWord();
  cJSON *symbol = FindSymbol(map, name);
  if (symbol != NULL)
    AddTo(symbol, "uses", 1);
  else
    cJSON_AddItemToArray(map->undefined, cJSON_CreateString(name));
}

static void ReadListing(Map *map, const char *path) {
  FILE *file = fopen(path, "r");
  if (file == NULL)
    error(EXIT_FAILURE, errno, "%s", path);
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, file) > 0;) {
    const char *kind = strtok(line, " ");
    if (strcmp(kind, "section") == 0)
      ReadSection(map);
    else if (strcmp(kind, "symbol") == 0)
      ReadSymbol(map);
    else if (strcmp(kind, "use") == 0)
      ReadUse(map);
    else
      error(EXIT_FAILURE, 0, "%s: unknown line '%s'", path, kind);
  }
  free(line);
  fclose(file);
}

// ---- Summing up --------------------------------------------------------------------------------

// Adds what lies between the section's symbols, and what those take that nobody uses.
static void SumSection(const Map *map, cJSON *section) {
  const cJSON *names = cJSON_GetObjectItemCaseSensitive(section, "symbols");
  double end = NumberOf(section, "address");
  double padding = 0;
  double unused = 0;
  for (const cJSON *name = names->child; name != NULL; name = name->next) {
    const cJSON *symbol = FindSymbol(map, cJSON_GetStringValue(name));
    padding += NumberOf(symbol, "address") - end;
    end = NumberOf(symbol, "address") + NumberOf(symbol, "size");
    if (NumberOf(symbol, "uses") == 0)
      unused += NumberOf(symbol, "size");
  }
  cJSON_AddNumberToObject(section, "size", end - NumberOf(section, "address"));
  cJSON_AddNumberToObject(section, "padding", padding);
  cJSON_AddNumberToObject(section, "unused", unused);
}

// Adds the bytes that each object brings. An object's symbols are neighbours in the listing.
static void SumObjects(Map *map) {
  cJSON *objects = cJSON_AddArrayToObject(map->root, "objects");
  cJSON *object = NULL;
  const char *current = "";
  for (const cJSON *symbol = map->symbols->child; symbol != NULL; symbol = symbol->next) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(symbol, "object"));
    if (strcmp(name, current) != 0) {
      current = name;
      object = cJSON_CreateObject();
      cJSON_AddStringToObject(object, "name", name);
      cJSON_AddNumberToObject(object, "size", 0);
      cJSON_AddItemToArray(objects, object);
    }
    AddTo(object, "size", NumberOf(symbol, "size"));
  }
}

int main(int argc, char **argv) {
  if (argc != 2)
    error(2, 0, "name a listing");
  cJSON_InitHooks(&(cJSON_Hooks){Allocate, Keep});
  Map map = {.root = cJSON_CreateObject()};
  map.sections = cJSON_AddArrayToObject(map.root, "sections");
  map.symbols = cJSON_AddObjectToObject(map.root, "symbols");
  map.undefined = cJSON_AddArrayToObject(map.root, "undefined");
  ReadListing(&map, argv[1]);
  for (int at = 0; at < cJSON_GetArraySize(map.sections); at++)
    SumSection(&map, cJSON_GetArrayItem(map.sections, at));
  SumObjects(&map);

  puts(cJSON_PrintUnformatted(map.root));
}
