// Times the back end that it is linked with, through <atpos/index.h> and with no linker around it.
//
//   PROGRAM [MOST_ITEMS]
//
// Each line of its output is "EXPERIMENT X NANOSECONDS": the mean cost of one operation, where X is
// what the experiment varies. `run`, beside this file, repeats and compares these.
#include <atpos/index.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
  FEWEST_ITEMS = 1000, // also of the experiments that vary something else
  MOST_ITEMS = 1000000,
  SECTIONS = 100,          // before the joins; every number of items is a multiple of it
  DENSE_SPACING = 12,      // bytes an item, as in the generated program
  NARROW_WINDOW = 6,       // an m68k jump
  CUT_BYTES = 2,           // what such a jump loses first
  SPARSE_SPACING = 16384,  // bytes an item
  MOST_OPERATIONS = 100000 // in one measurement
};

// A measurement ends after this long, so that a slow back end makes fewer operations.
#define BUDGET_NS 20e6

// One merged section that holds relocations, one in every `spacing` bytes.
typedef struct {
  Index *index;
  uint32_t items;
  Position spacing;
} Subject;

enum { MERGED = SECTIONS - 1 }; // its id

// Where the operations of a measurement happen, drawn before the clock starts.
static Position places[MOST_OPERATIONS];

static double Now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void Report(const char *experiment, uint32_t x, double nanoseconds) {
  printf("%s %u %.1f\n", experiment, x, nanoseconds);
}

// ---- The subject -----------------------------------------------------------------------------

static Position SizeOf(Subject subject) {
  return subject.items * subject.spacing;
}

// Somewhere in its own `spacing` bytes. On an even grid, the processor would guess every branch.
static Position PositionOfItem(Subject subject, RelocId id) {
  uint32_t scrambled = id * 0x9e3779b1U;
  return id * subject.spacing + (scrambled >> 16) % subject.spacing;
}

static Location BeforeJoins(Subject subject, Position position) {
  Position section_size = SizeOf(subject) / SECTIONS;
  return (Location){position / section_size, position % section_size};
}

static Position RandomBelow(Position limit) {
  return (Position)random() % limit;
}

// Ends with a question, because a back end may put off its work until the first one.
static Subject Fill(uint32_t items, Position spacing) {
  Subject subject = {.items = items, .spacing = spacing};
  subject.index = NewIndex((IndexSize){SECTIONS, 0, items, SizeOf(subject)});
  for (SectionId id = 0; id < SECTIONS; id++)
    InsertSection(subject.index, id, SizeOf(subject) / SECTIONS, 0);
  for (RelocId id = 0; id < items; id++)
    InsertReloc(subject.index, id, BeforeJoins(subject, PositionOfItem(subject, id)),
                BeforeJoins(subject, RandomBelow(SizeOf(subject))));
  FindRelocAtPos(subject.index, 0, 0, 1, NO_ID);
  return subject;
}

// Last to first, as the linker does.
static void JoinAll(Subject subject) {
  for (SectionId front = MERGED; front-- > 0;)
    JoinSections(subject.index, front, MERGED);
}

// The time of a back end that finds nothing would mean nothing.
static void CheckAnswers(Subject subject) {
  for (RelocId id = 0; id < subject.items; id += subject.items / 7) {
    Position position = PositionOfItem(subject, id);
    if (FindRelocAtPos(subject.index, MERGED, position, position + 1, NO_ID) != id) {
      fprintf(stderr, "the back end does not find relocation %u of %u\n", id, subject.items);
      exit(EXIT_FAILURE);
    }
  }
}

static Subject NewSubject(uint32_t items, Position spacing) {
  Subject subject = Fill(items, spacing);
  JoinAll(subject);
  CheckAnswers(subject);
  return subject;
}

// ---- Measurements ----------------------------------------------------------------------------

typedef void Operation(Index *index, SectionId section, Position from, Position to);

static void Find(Index *index, SectionId section, Position from, Position to) {
  FindRelocAtPos(index, section, from, to, NO_ID);
}

// The clock is read after 1, 2, 4, ... operations, as it costs more than a fast one does.
static double TimeAtPlaces(Subject subject, Operation *operation, uint32_t count, Position width) {
  double start = Now();
  double elapsed = 0;
  uint32_t done = 0;
  for (uint32_t goal = 1; done < count && elapsed < BUDGET_NS; goal *= 2) {
    for (; done < goal && done < count; done++)
      operation(subject.index, MERGED, places[done], places[done] + width);
    elapsed = Now() - start;
  }
  return elapsed / done;
}

static double TimeRandomFinds(Subject subject, Position width) {
  for (uint32_t at = 0; at < MOST_OPERATIONS; at++)
    places[at] = RandomBelow(SizeOf(subject));
  return TimeAtPlaces(subject, Find, MOST_OPERATIONS, width);
}

// As in a sweep. It starts a quarter of the way in, which is the mean distance from an end, and an
// untimed find has been there first.
static double TimeFindsInOrder(Subject subject) {
  for (uint32_t at = 0; at < MOST_OPERATIONS; at++)
    places[at] = PositionOfItem(subject, (subject.items / 4 + at) % subject.items);
  Find(subject.index, MERGED, places[0], places[0] + 1);
  return TimeAtPlaces(subject, Find, MOST_OPERATIONS, NARROW_WINDOW);
}

// A cut must lie in one segment, and not be all of it. Segments have even sizes, so a cut at an
// even position never lies across two, and the cuts remove only a twelfth of the bytes.
static double TimeRandomCuts(Subject subject) {
  uint32_t count = subject.items / 2 < MOST_OPERATIONS ? subject.items / 2 : MOST_OPERATIONS;
  for (uint32_t at = 0; at < count; at++)
    places[at] = RandomBelow(SizeOf(subject) / CUT_BYTES - at) * CUT_BYTES;
  return TimeAtPlaces(subject, CutRange, count, CUT_BYTES);
}

// ---- Experiments -----------------------------------------------------------------------------

static void VaryItems(uint32_t most_items) {
  for (uint32_t items = FEWEST_ITEMS; items <= most_items; items *= 10) {
    double start = Now();
    Subject subject = Fill(items, DENSE_SPACING);
    double filled = Now();
    JoinAll(subject);
    double joined = Now();
    CheckAnswers(subject);
    Report("insert", items, (filled - start) / items);
    Report("join", items, (joined - filled) / (SECTIONS - 1));
    Report("find-in-order", items, TimeFindsInOrder(subject));
    Report("find-at-random", items, TimeRandomFinds(subject, NARROW_WINDOW));
    Report("cut", items, TimeRandomCuts(subject));
  }
}

static void VaryWindow(void) {
  Subject subject = NewSubject(FEWEST_ITEMS, SPARSE_SPACING);
  for (Position width = 4; width <= 4 * SPARSE_SPACING; width *= 4)
    Report("find-by-window", width, TimeRandomFinds(subject, width));
}

// The window is wide enough to hold the next item.
static void VarySpacing(void) {
  for (Position spacing = 4; spacing <= SPARSE_SPACING; spacing *= 4)
    Report("find-by-spacing", spacing,
           TimeRandomFinds(NewSubject(FEWEST_ITEMS, spacing), 2 * spacing));
}

int main(int argc, char **argv) {
  char *end = "";
  unsigned long most_items = argc > 1 ? strtoul(argv[1], &end, 10) : MOST_ITEMS;
  if (argc > 2 || *end || most_items < FEWEST_ITEMS || most_items > MOST_ITEMS) {
    fprintf(stderr, "%s: the most items must be a whole number from %d to %d\n", argv[0],
            FEWEST_ITEMS, MOST_ITEMS);
    return 2;
  }
  VaryItems((uint32_t)most_items);
  VaryWindow();
  VarySpacing();
  return EXIT_SUCCESS;
}
