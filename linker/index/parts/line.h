// All sections laid end to end on one line, gaps included, as they were before any cut.
//
// A place on this line is an *origin*. It never changes, so it can be a key. Only neighbours are
// ever joined, and they already lie as the join would put them. So a merged section is a *run* of
// neighbours on the line, and a join moves nothing. It only notes that two runs are now one:
//
//   origin     0           6     8           16          20
//              | section 0 | gap | section 1 | section 2 |
//   before     [  run 0    ]     [  run 1    ][  run 2   ]
//   after      [  run 1: 0 is joined to 1    ][  run 2   ]
//
// The notes are a union-find forest. The root of a run is its last section, whose id it has.
//
//   find the run of a section   O(log n) amortised
//   join                        O(1)
#ifndef LINKER_INDEX_PARTS_LINE_H
#define LINKER_INDEX_PARTS_LINE_H

#include <atpos/index.h>

typedef uint32_t Origin;

// The part of the line that one inserted section covers.
typedef struct {
  Origin start;
  Origin end;
  SectionId joined_to; // itself, for a root
  SectionId first;     // of the run; kept for roots only
} Stretch;

typedef struct {
  Stretch *sections;
} Line;

// Where an item was inserted. The section matters: the end of one and the start of the next may be
// the same origin.
typedef struct {
  Origin origin;
  SectionId section;
} Point;

// The positions [from, to), measured from the start of the line as it is now.
typedef struct {
  Position from;
  Position to;
} Window;

ATPOS_HELPER void ExtendLine(Line *line, SectionId id, Position size, Position gap) {
  Origin start = (id ? line->sections[id - 1].end : 0) + gap;
  line->sections[id] = (Stretch){start, start + size, id, id};
}

ATPOS_HELPER Point PointOf(const Line *line, Location location) {
  if (location.section == NO_ID)
    return (Point){0, NO_ID};
  return (Point){line->sections[location.section].start + location.position, location.section};
}

ATPOS_HELPER bool ComesBefore(Point left, Point right) {
  return left.origin != right.origin ? left.origin < right.origin : left.section < right.section;
}

ATPOS_HELPER void JoinRuns(Line *line, SectionId front, SectionId back) {
  line->sections[front].joined_to = back;
  line->sections[back].first = line->sections[front].first;
}

// The merged section that holds `section`. Each step on the way to the root shortens that way.
ATPOS_HELPER SectionId RunOf(Line *line, SectionId section) {
  Stretch *sections = line->sections;
  while (sections[section].joined_to != section) {
    sections[section].joined_to = sections[sections[section].joined_to].joined_to;
    section = sections[section].joined_to;
  }
  return section;
}

ATPOS_HELPER Origin StartOfRun(Line *line, SectionId section) {
  return line->sections[line->sections[RunOf(line, section)].first].start;
}

ATPOS_HELPER bool IsInRun(const Line *line, SectionId run, SectionId section) {
  return line->sections[run].first <= section && section <= run;
}

// The first section of a run that has a byte at or after `origin`, or NO_ID.
ATPOS_HELPER SectionId SectionFrom(const Line *line, SectionId run, Origin origin) {
  SectionId low = line->sections[run].first;
  for (SectionId high = run + 1; low < high;) {
    SectionId middle = low + (high - low) / 2;
    if (line->sections[middle].end > origin)
      high = middle;
    else
      low = middle + 1;
  }
  while (low <= run && line->sections[low].start == line->sections[low].end)
    low++;
  return low <= run ? low : NO_ID;
}

#endif
