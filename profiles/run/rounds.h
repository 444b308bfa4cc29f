// The kit's one loop that takes turns: compare, growth, the study and the benchmark all call it.
//
// A round gives each contestant one turn, so that a slow spell of the machine falls on all alike.
// Every other round has a random order, and the next has its reverse. So of any two contestants,
// each goes first equally often.
#ifndef PROFILES_RUN_ROUNDS_H
#define PROFILES_RUN_ROUNDS_H

#include <glib.h>
#include <stdbool.h>

#include "profiles/support/clock.h"

typedef struct {
  size_t count; // of contestants
  void *context;

  // Asked before each round, the first too. Rounds count from 0.
  bool (*wants_round)(void *context, size_t round);

  // May do nothing, for one who sits this round out. A failure ends all rounds.
  bool (*take_turn)(void *context, size_t contestant, size_t round, GError **error);
} Rounds;

bool RunRounds(const Rounds *rounds, GError **error);

#endif
