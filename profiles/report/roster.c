// Numbers and labels the functions, as diff pairs and ranks them.
#include "profiles/report/roster.h"

#include "profiles/analysis/diff.h"
#include "profiles/analysis/view.h"
#include "profiles/support/arrays.h"
#include "profiles/support/names.h"
#include "profiles/support/text.h"

static void AddEntry(Roster *roster, const Row *before, const Row *after) {
  g_autofree char *name = FunctionLabel(after != NULL ? after : before);
  Entry *entry = &roster->entries[roster->count];
  *entry = (Entry){(uint32_t)roster->count++, PrintableText(name), NULL, {before, after}};
  g_hash_table_insert(roster->by_name, entry->name, entry);
  for (Side side = BEFORE; side < MOST_SIDES; side++)
    if (entry->rows[side] != NULL)
      roster->numbers[side][entry->rows[side]->id] = entry->number;
}

Roster *NewRoster(const Totals *before, const Totals *after) {
  size_t counts[] = {before->functions->len, after != NULL ? after->functions->len : 0};
  Roster *roster = g_new(Roster, 1);
  *roster = (Roster){
      .sides = after != NULL ? 2 : 1,
      .totals = {before, after},
      .entries = NEW_ZEROED(Entry, counts[BEFORE] + counts[AFTER]),
      .numbers = {NEW_ZEROED(uint32_t, counts[BEFORE]), NEW_ZEROED(uint32_t, counts[AFTER])},
      .by_name = g_hash_table_new(g_str_hash, g_str_equal),
  };
  if (after == NULL) {
    g_autoptr(View) view = SelectRows(before, (Selection){0});
    FOR_EACH (Row, row, view->functions)
      AddEntry(roster, &g_array_index(before->functions, Row, row->id), NULL);
  } else {
    g_autoptr(GArray) changes = DiffProfiles(before, after);
    FOR_EACH (Change, change, changes)
      AddEntry(roster, change->before, change->after);
  }

  g_autofree const char **names = NEW_ZEROED(const char *, roster->count);
  for (size_t i = 0; i < roster->count; i++)
    names[i] = roster->entries[i].name;
  g_autofree char **labels = LabelNames(names, roster->count, PAGE_LABEL_WIDTH);
  for (size_t i = 0; i < roster->count; i++)
    roster->entries[i].label = labels[i];
  return roster;
}

void FreeRoster(Roster *roster) {
  for (size_t i = 0; i < roster->count; i++) {
    g_free(roster->entries[i].name);
    g_free(roster->entries[i].label);
  }
  g_free(roster->entries);
  g_free(roster->numbers[BEFORE]);
  g_free(roster->numbers[AFTER]);
  g_hash_table_unref(roster->by_name);
  g_free(roster);
}
