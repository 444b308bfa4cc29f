// Queues by key, in constant time an operation.
#include "profiles/support/queues.h"

static void FreeQueue(void *queue) {
  g_queue_free(queue);
}

GHashTable *NewQueues(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, FreeQueue);
}

void Enqueue(GHashTable *queues, const char *key, void *item) {
  if (!g_hash_table_contains(queues, key))
    g_hash_table_insert(queues, g_strdup(key), g_queue_new());
  g_queue_push_tail(g_hash_table_lookup(queues, key), item);
}

void *Dequeue(GHashTable *queues, const char *key) {
  GQueue *queue = g_hash_table_lookup(queues, key);
  return queue != NULL ? g_queue_pop_head(queue) : NULL;
}
