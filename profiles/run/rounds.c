// The order of turns.
#include "profiles/run/rounds.h"

#include "profiles/support/arrays.h"

static void Shuffle(size_t *order, size_t count) {
  for (size_t next = 0; next < count; next++) {
    size_t place = (size_t)g_random_int_range(0, (gint32)next + 1);
    order[next] = order[place];
    order[place] = next;
  }
}

bool RunRounds(const Rounds *rounds, GError **error) {
  g_autofree size_t *order = NEW_ZEROED(size_t, rounds->count);
  for (size_t round = 0; rounds->wants_round(rounds->context, round); round++) {
    bool is_reversed = round % 2 == 1;
    if (!is_reversed)
      Shuffle(order, rounds->count);
    for (size_t turn = 0; turn < rounds->count; turn++) {
      size_t contestant = order[is_reversed ? rounds->count - 1 - turn : turn];
      if (!rounds->take_turn(rounds->context, contestant, round, error))
        return false;
    }
  }
  return true;
}
