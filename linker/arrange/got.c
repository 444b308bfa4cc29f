#include "linker/arrange/got.h"

#include "linker/arrange/sections.h"
#include "linker/input/referent.h"

// The head of the symbol's list of entries; NULL for a local one of an object that has none.
ATPOS_HELPER uint32_t *SlotsOfSymbol(const Link *link, const Object *object, uint32_t symbol) {
  Global *global = GlobalOfSymbol(&link->symbols, object, symbol);
  if (global)
    return &global->slots;
  return object->local_slots ? &object->local_slots[symbol] : NULL;
}

UNTRACED uint32_t FindGotSlot(const Link *link, const Object *object, SlotRequest request) {
  const uint32_t *head = SlotsOfSymbol(link, object, request.symbol);
  for (uint32_t entry = head ? *head : 0; entry; entry = link->got_entries.items[entry - 1].next)
    if (link->got_entries.items[entry - 1].request.kind == request.kind)
      return link->got_entries.items[entry - 1].offset;
  return NO_SLOT;
}

ATPOS_HELPER void AddEntry(Link *link, Object *object, SlotRequest request) {
  if (!SlotsOfSymbol(link, object, request.symbol))
    object->local_slots = ARENA_ARRAY(uint32_t, object->first_global);
  uint32_t *head = SlotsOfSymbol(link, object, request.symbol);
  bool is_pair = request.kind == SLOT_MODULE_AND_OFFSET || request.kind == SLOT_MODULE;
  uint64_t offset = Extend(link->got, (is_pair ? 2 : 1) * WordSize(link));
  PUSH(link->got_entries, (GotEntry){object, request, (uint32_t)offset, *head});
  *head = link->got_entries.count;
}

// An offset of one or two bytes reaches only the start of the table, so those slots come first.
void AssignGotSlots(Link *link) {
  static const uint32_t turns[] = {1, 2, 0};
  for (size_t turn = 0; turn < LENGTH(turns); turn++)
    FOR_EACH (object, link->objects)
      FOR_EACH (request, (*object)->slot_requests)
        if (request->offset_bytes == turns[turn] && FindGotSlot(link, *object, *request) == NO_SLOT)
          AddEntry(link, *object, *request);
}
