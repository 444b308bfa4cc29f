// A site that does not fit yet waits until enough bytes are cut from its span. To measure all
// waiting sites again after every cut would be quadratic. So neighbours are watched as a group:
//
//     site A    |-----------------|               must lose 40 bytes
//     site B        |-----------------|           must lose 12
//     site C           |------------------|       must lose 30
//     group     |-------------------------|       must lose 12 before anyone can fit
//
// A group's span covers those of its members, so whatever a member loses, the group loses too.
// Until it has lost 12 bytes, one measurement says that no member fits. Groups are members of
// larger groups, up to a single root, and a search enters only those that have lost enough.
//
// Invariant: while a group's span is longer than its limit, so is each member's.
//
// A group is entered in vain if the bytes were cut from its span but not from that of its most
// hopeful member. That is rare when the members' spans are much alike, so sites are sorted by kind
// before they are grouped. A cut then lies at the edge of a few groups on each level.
//
//   build the groups     O(n)
//   a cut                O(log n) measurements, if spans are alike. At worst, one for each waiting
//                        site within four times the longest reach.
#include "linker/relax/watch.h"

#include <stdlib.h>

enum { GROUP_SIZE = 8, MAGNITUDES = 8, KIND_COUNT = 2 * MAGNITUDES * MAGNITUDES };

// Limits that every length is within, and that none is.
enum { ALWAYS = INT32_MAX, NEVER = -1 };

// One end of a span. It names a place, and the index knows where that is now.
typedef struct {
  RelocId id : 31;
  bool is_target : 1; // or else the site itself
} End;

// Of a site, which has no members, or of a group.
typedef struct {
  End left;
  End right;
  int32_t limit; // it is due once its span is no longer than this
  uint32_t first_member;
  uint32_t member_count;
} Watch;

// Where a watch's two ends are now.
typedef struct {
  int32_t left;
  int32_t right;
} Span;

typedef struct {
  WaitingSites sites;
  Watch *watches; // the sites, then their groups, then the groups of those; the root is last
  uint32_t cuts;
  uint32_t rounds;
} Watcher;

ATPOS_HELPER Watch WatchOfSite(RelocId id, Wait wait) {
  End site = {id & INT32_MAX, false};
  End target = {id & INT32_MAX, true};
  int32_t limit = wait.shortfall ? abs(wait.distance) - (int32_t)wait.shortfall : NEVER;
  return wait.distance > 0 ? (Watch){.left = site, .right = target, .limit = limit}
                           : (Watch){.left = target, .right = site, .limit = limit};
}

ATPOS_HELPER int32_t PositionOfEnd(Index *index, End end) {
  return (int32_t)(end.is_target ? GetTargetPosition(index, end.id)
                                 : GetRelocPosition(index, end.id));
}

ATPOS_HELPER Span MeasureSpan(Index *index, const Watch *watch) {
  return (Span){PositionOfEnd(index, watch->left), PositionOfEnd(index, watch->right)};
}

// How many more bytes the span must lose.
ATPOS_HELPER int32_t BytesToGo(const Watch *watch, Span span) {
  return span.right - span.left - watch->limit;
}

static Span Settle(Watcher *watcher, Watch *watch);

// Settles each member in turn, and fits the group's span and limit to what they wait for then.
// That is right only if no member made a cut, which would have moved those before it.
ATPOS_HELPER Span RunRound(Watcher *watcher, Watch *group) {
  Span cover = {INT32_MAX, 0};
  int32_t fewest = INT32_MAX;
  for (uint32_t at = 0; at < group->member_count; at++) {
    Watch *member = &watcher->watches[group->first_member + at];
    Span span = Settle(watcher, member);
    if (member->limit == NEVER)
      continue;
    if (span.left < cover.left) {
      cover.left = span.left;
      group->left = member->left;
    }
    if (span.right > cover.right) {
      cover.right = span.right;
      group->right = member->right;
    }
    if (BytesToGo(member, span) < fewest)
      fewest = BytesToGo(member, span);
  }
  group->limit = fewest == INT32_MAX ? NEVER : cover.right - cover.left - fewest;
  return cover;
}

// Wakes the sites under `watch` until none is due. Returns its span, unless its limit is NEVER.
UNTRACED static Span Settle(Watcher *watcher, Watch *watch) {
  if (watch->limit == NEVER)
    return (Span){0, 0};
  Span span = MeasureSpan(watcher->sites.index, watch);
  if (BytesToGo(watch, span) > 0)
    return span;

  if (watch->member_count == 0) {
    RelocId id = watch->left.id;
    *watch = WatchOfSite(id, watcher->sites.wake(watcher->sites.context, id));
    watcher->cuts++;
    return Settle(watcher, watch);
  }
  for (;; watcher->rounds++) {
    uint32_t cuts_before = watcher->cuts;
    span = RunRound(watcher, watch);
    if (watcher->cuts == cuts_before)
      return span;
  }
}

// The number of hexadecimal digits, less one.
ATPOS_HELPER uint32_t Magnitude(uint32_t number) {
  return (uint32_t)(31 - __builtin_clz(number | 1)) / 4;
}

// Sites of one kind jump in one direction, and have a similar reach and a similar shortfall.
ATPOS_HELPER uint32_t KindOf(Wait wait) {
  uint32_t reach = (uint32_t)abs(wait.distance) - wait.shortfall;
  return (Magnitude(reach) * MAGNITUDES + Magnitude(wait.shortfall)) * 2 + (wait.distance > 0);
}

ATPOS_HELPER size_t CountWithGroups(uint32_t count) {
  return count > 1 ? count + CountWithGroups((count + GROUP_SIZE - 1) / GROUP_SIZE) : count;
}

// A counting sort, which keeps each kind in order from left to right. Returns how many sites wait.
ATPOS_HELPER uint32_t WatchByKind(Watcher *watcher) {
  const WaitingSites *sites = &watcher->sites;
  uint32_t next[KIND_COUNT + 1] = {0};
  for (uint32_t at = 0; at < sites->count; at++)
    if (sites->waits[at].shortfall > 0)
      next[KindOf(sites->waits[at]) + 1]++;
  for (uint32_t kind = 0; kind < KIND_COUNT; kind++)
    next[kind + 1] += next[kind];

  watcher->watches = ARENA_ARRAY(Watch, CountWithGroups(next[KIND_COUNT]));
  for (uint32_t at = 0; at < sites->count; at++) {
    Wait wait = sites->waits[at];
    if (wait.shortfall > 0)
      watcher->watches[next[KindOf(wait)]++] = WatchOfSite(sites->first + at, wait);
  }
  return next[KIND_COUNT];
}

// Groups the first `count` watches level by level, and returns the root. A new group is due
// whatever its span, and gets its true span and limit in its first round.
ATPOS_HELPER Watch *BuildGroups(Watch *watches, uint32_t count) {
  for (uint32_t first = 0; count - first > 1;) {
    for (uint32_t level_end = count; first < level_end;) {
      uint32_t members = level_end - first < GROUP_SIZE ? level_end - first : GROUP_SIZE;
      watches[count++] = (Watch){watches[first].left, watches[first].right, ALWAYS, first, members};
      first += members;
    }
  }
  return &watches[count - 1];
}

uint32_t WatchSites(WaitingSites sites) {
  Watcher watcher = {.sites = sites};
  uint32_t count = WatchByKind(&watcher);
  if (count > 0)
    Settle(&watcher, BuildGroups(watcher.watches, count));
  return watcher.rounds;
}
