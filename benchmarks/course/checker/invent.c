// Faults live at the edges, which uniform numbers seldom hit. So sections are often tiny or empty,
// and most positions are within a byte or two of an item, of a segment's end or of the last call.
#include "benchmarks/course/checker/invent.h"

#include "benchmarks/course/checker/model.h"
#include "benchmarks/course/seed.h"

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

// The most of each thing that a script has, up to a round of the cycle.
typedef struct {
  uint32_t last_round;
  uint32_t sections;
  Position section_size;
  uint32_t items;
  uint32_t names;
  uint32_t steps;
} Shape;

static const Shape shapes[] = {
    {99, 3, 8, 6, 6, 30},         {219, 6, 24, 24, 20, 120},
    {339, 8, 200, 80, 20, 300},   {379, 60, 150, 400, 100, 800},
    {397, 5, 70000, 300, 0, 600}, {ROUNDS_IN_CYCLE - 1, 200, 600, 2000, 4000, 1000},
};

typedef struct {
  Dice dice;
  const Shape *shape;
  Model *model;
  Script *script;
  Location last_place;
} Inventor;

// From 0 to count - 1.
static uint32_t Pick(Inventor *inventor, uint32_t count) {
  return count > 0 ? Roll(&inventor->dice, 0, count - 1) : 0;
}

static bool OneIn(Inventor *inventor, uint32_t count) {
  return Pick(inventor, count) == 0;
}

static uint32_t PickUpTo(Inventor *inventor, uint32_t most) {
  return most - Pick(inventor, most / 4 + 1);
}

static void Add(Inventor *inventor, Call call) {
  if (CallModel(inventor->model, &call))
    inventor->script->calls[inventor->script->count++] = call;
}

static Location PickLandmark(Inventor *inventor) {
  const Model *model = inventor->model;
  const ModelItems *items = OneIn(inventor, 2) ? &model->symbols : &model->relocs;
  if (OneIn(inventor, 5))
    return inventor->last_place;
  if (items->count > 0 && OneIn(inventor, 2))
    return items->items[Pick(inventor, items->count)].now;
  const ModelSegment *segment = &model->segments[Pick(inventor, model->segment_count)];
  Location place = segment->start;
  if (OneIn(inventor, 3))
    place.position += Pick(inventor, 2) * segment->size;
  else
    place.position += Pick(inventor, segment->size);
  return place;
}

static Location PickPlace(Inventor *inventor) {
  Location place = PickLandmark(inventor);
  if (OneIn(inventor, 2)) {
    place.position += Pick(inventor, 3);
    place.position -= Pick(inventor, place.position < 3 ? place.position + 1 : 4);
  }
  return inventor->last_place = place;
}

static Position PickLength(Inventor *inventor) {
  return 1 + Pick(inventor, OneIn(inventor, 5) ? 150 : 6);
}

static void AddSection(Inventor *inventor) {
  Call call = {.kind = INSERT_SECTION};
  call.length = OneIn(inventor, 8) ? 0 : 1 + Pick(inventor, inventor->shape->section_size);
  call.gap = OneIn(inventor, 2) ? 0 : PickLength(inventor);
  Add(inventor, call);
}

static void AddItem(Inventor *inventor) {
  Call call = {.kind = OneIn(inventor, 2) ? INSERT_SYMBOL : INSERT_RELOC};
  call.place = PickPlace(inventor);
  if (call.kind == INSERT_RELOC)
    call.target = OneIn(inventor, 6) ? (Location){NO_ID, 0} : PickPlace(inventor);
  Add(inventor, call);
}

// The relocation that is passed over is often the very one that would have been found.
static void AddSearch(Inventor *inventor, CallKind kind) {
  Call call = {.kind = kind, .place = PickPlace(inventor)};
  call.length = OneIn(inventor, 8) ? END_POSITION : PickLength(inventor);
  if (OneIn(inventor, 40))
    call.place.position = END_POSITION - PickLength(inventor);
  if (kind == FIND_RELOC) {
    call.reloc = NO_ID;
    if (!OneIn(inventor, 3) && CallModel(inventor->model, &call))
      call.reloc = OneIn(inventor, 4) ? Pick(inventor, inventor->model->relocs.count) : call.answer;
  }
  Add(inventor, call);
}

static void AddStep(Inventor *inventor) {
  static const CallKind kinds[] = {
      FIND_SYMBOL,        FIND_SYMBOL,         FIND_RELOC, FIND_RELOC, FIND_SEGMENT, FIND_SEGMENT,
      GET_RELOC_POSITION, GET_TARGET_POSITION, CUT_RANGE,  CUT_RANGE,  JOIN_SECTIONS};
  Call call = {.kind = kinds[Pick(inventor, COUNT_OF(kinds))]};
  if (call.kind == GET_RELOC_POSITION || call.kind == GET_TARGET_POSITION) {
    call.reloc = Pick(inventor, inventor->model->relocs.count);
  } else if (call.kind == JOIN_SECTIONS) {
    call.id = Pick(inventor, inventor->model->segment_count);
  } else if (call.kind == CUT_RANGE) {
    call.place = PickPlace(inventor);
    call.length = PickLength(inventor);
  } else {
    AddSearch(inventor, call.kind);
    return;
  }
  Add(inventor, call);
}

// Some names are longer than the 256 bytes that the linker of 2008 had room for. Most go into the
// first table, so that it has to grow.
static void AddNames(Inventor *inventor) {
  static const uint32_t paddings[] = {1, 7, 15, 31, 63, 254, 255, 256, 1000};
  uint32_t count = PickUpTo(inventor, inventor->shape->names);
  for (uint32_t done = 0; done < 2 * count; done++) {
    Call call = {.kind = OneIn(inventor, 2) ? DEFINE_NAME : RESOLVE_NAME};
    call.table = OneIn(inventor, 8);
    call.name.number = Pick(inventor, 2 * count);
    if (OneIn(inventor, 4))
      call.name.padding = paddings[Pick(inventor, COUNT_OF(paddings))];
    const ModelNames *known = &inventor->model->tables[0];
    if (call.kind == RESOLVE_NAME && known->count > 0 && !OneIn(inventor, 3)) {
      call.name = known->names[Pick(inventor, known->count)];
      call.name.number += OneIn(inventor, 4);
    }
    Add(inventor, call);
  }
}

void InventScript(uint64_t seed, uint32_t round, Script *script) {
  const Shape *shape = shapes;
  while (shape->last_round < round % ROUNDS_IN_CYCLE)
    shape++;
  Inventor inventor = {
      .dice = {seed << 32 ^ round}, .shape = shape, .model = ResetModel(), .script = script};
  script->count = 0;

  AddNames(&inventor);
  Add(&inventor, (Call){.kind = NEW_INDEX, .spare = Pick(&inventor, 2)});
  for (uint32_t left = 1 + Pick(&inventor, shape->sections); left > 0; left--)
    AddSection(&inventor);
  for (uint32_t left = Pick(&inventor, shape->items + 1); left > 0; left--)
    AddItem(&inventor);
  for (uint32_t left = PickUpTo(&inventor, shape->steps); left > 0; left--)
    AddStep(&inventor);
}
