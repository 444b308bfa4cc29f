// Typed arrays, and loops over them.
#ifndef PROFILES_SUPPORT_ARRAYS_H
#define PROFILES_SUPPORT_ARRAYS_H

#include <glib.h>

// Points `item` at each element of a GArray of `Type`. The array must not grow meanwhile.
#define FOR_EACH(Type, item, array)                                                                \
  for (Type *item = (Type *)(void *)(array)->data;                                                 \
       item != NULL && item < (Type *)(void *)(array)->data + (array)->len; item++)

#define NEW_GARRAY(Type) g_array_new(FALSE, TRUE, sizeof(Type))

// A plain zeroed array, for g_autofree. Unlike g_new0's it is never NULL, even if empty, and
// clang's analyzer, which does not know g_autofree, does not take it for a leak.
void *AllocateZeroed(size_t count, size_t size);
#define NEW_ZEROED(Type, count) ((Type *)AllocateZeroed(count, sizeof(Type)))

#endif
