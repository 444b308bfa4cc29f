// A clock for durations, which nobody can set.
#ifndef PROFILES_SUPPORT_CLOCK_H
#define PROFILES_SUPPORT_CLOCK_H

#include <glib.h>

static inline double ReadSeconds(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

#endif
