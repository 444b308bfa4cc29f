#include "benchmarks/course/checker/model.h"

static uint32_t Least(uint32_t left, uint32_t right) {
  return left < right ? left : right;
}

Model *ResetModel(void) {
  static Model model;
  model.has_index = false;
  model.segment_count = model.symbols.count = model.relocs.count = model.targets.count = 0;
  for (uint32_t table = 0; table < NAME_TABLES; table++)
    model.tables[table].count = 0;
  return &model;
}

// ---- What each call means ----------------------------------------------------------------------

static void AddItem(ModelItems *items, Location place) {
  items->items[items->count++] = (ModelItem){place, place};
}

static bool WasInsertedBefore(const ModelItem *left, const ModelItem *right) {
  if (left->inserted.section != right->inserted.section)
    return left->inserted.section < right->inserted.section;
  return left->inserted.position < right->inserted.position;
}

static uint32_t FindItem(const ModelItems *items, Location from, Position length, uint32_t except) {
  uint32_t first = NO_ID;
  for (uint32_t id = 0; id < items->count; id++) {
    const ModelItem *item = &items->items[id];
    bool is_inside = item->now.section == from.section && item->now.position >= from.position &&
                     item->now.position < from.position + length;
    if (is_inside && id != except &&
        (first == NO_ID || WasInsertedBefore(item, &items->items[first])))
      first = id;
  }
  return first;
}

static SectionId FindSegment(const Model *model, Location from, Position length) {
  for (SectionId id = 0; id < model->segment_count; id++) {
    const ModelSegment *segment = &model->segments[id];
    if (segment->start.section == from.section && segment->size > 0 &&
        segment->start.position < from.position + length &&
        segment->start.position + segment->size > from.position)
      return id;
  }
  return NO_ID;
}

static NameId FindName(const ModelNames *table, Spelling name) {
  for (NameId id = 0; id < table->count; id++)
    if (table->names[id].number == name.number && table->names[id].padding == name.padding)
      return id;
  return NO_ID;
}

// A cut or a join, which takes every location to a new one.
typedef struct {
  const Call *call;
  Position shift; // of the back section, in a join
} Change;

static void Move(Location *location, Change change) {
  const Call *call = change.call;
  if (call->kind == JOIN_SECTIONS && location->section == call->id)
    location->section = call->place.section;
  else if (call->kind == JOIN_SECTIONS && location->section == call->place.section)
    location->position += change.shift;
  else if (location->section == call->place.section && location->position > call->place.position)
    location->position -= Least(call->length, location->position - call->place.position);
}

static void MoveEverything(Model *model, Change change) {
  for (SectionId id = 0; id < model->segment_count; id++)
    Move(&model->segments[id].start, change);
  for (SymbolId id = 0; id < model->symbols.count; id++)
    Move(&model->symbols.items[id].now, change);
  for (RelocId id = 0; id < model->relocs.count; id++) {
    Move(&model->relocs.items[id].now, change);
    Move(&model->targets.items[id].now, change);
  }
}

// A section has the id of its last segment.
static Position SizeOfSection(const Model *model, SectionId section) {
  return model->segments[section].start.position + model->segments[section].size;
}

// Returns the answer, or 0 if the call has none.
static uint32_t Perform(Model *model, const Call *call) {
  ModelNames *table = &model->tables[call->table];
  switch (call->kind) {
  case NEW_INDEX:
    model->has_index = true;
    break;
  case INSERT_SECTION:
    model->segments[model->segment_count++] =
        (ModelSegment){{call->id, 0}, call->length, call->gap};
    break;
  case INSERT_SYMBOL:
    AddItem(&model->symbols, call->place);
    break;
  case INSERT_RELOC:
    AddItem(&model->relocs, call->place);
    AddItem(&model->targets, call->target);
    break;
  case FIND_SYMBOL:
    return FindItem(&model->symbols, call->place, call->length, NO_ID);
  case FIND_RELOC:
    return FindItem(&model->relocs, call->place, call->length, call->reloc);
  case FIND_SEGMENT:
    return FindSegment(model, call->place, call->length);
  case GET_RELOC_POSITION:
    return model->relocs.items[call->reloc].now.position;
  case GET_TARGET_POSITION:
    return model->targets.items[call->reloc].now.position;
  case CUT_RANGE:
    model->segments[FindSegment(model, call->place, 1)].size -= call->length;
    MoveEverything(model, (Change){call, 0});
    break;
  case JOIN_SECTIONS:
    MoveEverything(
        model, (Change){call, SizeOfSection(model, call->id) + model->segments[call->id + 1].gap});
    break;
  case DEFINE_NAME:
    table->names[table->count++] = call->name;
    break;
  case RESOLVE_NAME:
    return FindName(table, call->name);
  }
  return 0;
}

// ---- What the contract allows ------------------------------------------------------------------

// The section that now holds a segment.
static SectionId HolderOf(const Model *model, SectionId segment) {
  return model->segments[Least(segment, model->segment_count - 1)].start.section;
}

static void BendLocation(const Model *model, Location *location) {
  location->section = HolderOf(model, location->section);
  location->position = Least(location->position, SizeOfSection(model, location->section));
}

static bool BendWindow(const Model *model, Call *call) {
  call->place.section = HolderOf(model, call->place.section);
  call->length = Least(call->length, END_POSITION - call->place.position);
  return call->length > 0;
}

static bool BendCut(const Model *model, Call *call) {
  call->place.section = HolderOf(model, call->place.section);
  SectionId id = FindSegment(model, call->place, 1);
  if (id == NO_ID)
    return false;
  const ModelSegment *segment = &model->segments[id];
  Position rest = segment->start.position + segment->size - call->place.position;
  call->length = Least(call->length, Least(rest, segment->size - 1));
  return call->length > 0;
}

static bool BendJoin(const Model *model, Call *call) {
  call->id = HolderOf(model, call->id);
  call->place.section = HolderOf(model, call->id + 1);
  return call->id != call->place.section;
}

// For the calls that need a section.
static bool BendToSections(const Model *model, Call *call) {
  switch (call->kind) {
  case INSERT_SYMBOL:
  case INSERT_RELOC:
    call->id = call->kind == INSERT_SYMBOL ? model->symbols.count : model->relocs.count;
    BendLocation(model, &call->place);
    if (call->target.section != NO_ID)
      BendLocation(model, &call->target);
    return true;
  case FIND_RELOC:
    call->reloc = call->reloc < model->relocs.count ? call->reloc : NO_ID;
    return BendWindow(model, call);
  case GET_RELOC_POSITION:
    return call->reloc < model->relocs.count;
  case GET_TARGET_POSITION:
    return call->reloc < model->relocs.count &&
           model->targets.items[call->reloc].now.section != NO_ID;
  case CUT_RANGE:
    return BendCut(model, call);
  case JOIN_SECTIONS:
    return BendJoin(model, call);
  default:
    return BendWindow(model, call);
  }
}

static bool Bend(const Model *model, Call *call) {
  switch (call->kind) {
  case NEW_INDEX:
  case RESOLVE_NAME:
    return true;
  case DEFINE_NAME:
    call->id = model->tables[call->table].count;
    return FindName(&model->tables[call->table], call->name) == NO_ID;
  case INSERT_SECTION:
    call->id = model->segment_count;
    return model->has_index;
  default:
    return model->segment_count > 0 && BendToSections(model, call);
  }
}

bool CallModel(Model *model, Call *call) {
  if (!Bend(model, call))
    return false;
  call->answer = Perform(model, call);
  return true;
}

void SettleScript(Script *script) {
  Model *model = ResetModel();
  uint32_t kept = 0;
  for (uint32_t at = 0; at < script->count; at++)
    if (CallModel(model, &script->calls[at]))
      script->calls[kept++] = script->calls[at];
  script->count = kept;
}
