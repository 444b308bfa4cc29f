// A map from a string to a queue of items, for pairing the like-named items of two lists in order.
#ifndef PROFILES_SUPPORT_QUEUES_H
#define PROFILES_SUPPORT_QUEUES_H

#include <glib.h>

GHashTable *NewQueues(void);
void Enqueue(GHashTable *queues, const char *key, void *item);
void *Dequeue(GHashTable *queues, const char *key); // NULL if none is left

#endif
