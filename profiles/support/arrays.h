// Typed loops over GLib's arrays.
#ifndef PROFILES_SUPPORT_ARRAYS_H
#define PROFILES_SUPPORT_ARRAYS_H

#include <glib.h>

// Points `item` at each element of a GArray of `Type`. The array must not grow meanwhile.
#define FOR_EACH(Type, item, array)                                                                \
  for (Type *item = (Type *)(void *)(array)->data;                                                 \
       item != NULL && item < (Type *)(void *)(array)->data + (array)->len; item++)

#define NEW_ARRAY(Type) g_array_new(FALSE, TRUE, sizeof(Type))

#endif
