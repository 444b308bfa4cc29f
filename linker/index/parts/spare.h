// The spare member of a list in lists.h. Back ends that exist already know it by a second name,
// which stands here because the reader of lists.h is meant to find a use for it unaided.
#ifndef LINKER_INDEX_PARTS_SPARE_H
#define LINKER_INDEX_PARTS_SPARE_H

#define SPARE_POINTER                                                                              \
  union {                                                                                          \
    void *spare;                                                                                   \
    struct Item *cursor;                                                                           \
  }

#endif
