// Figures as people read them, the same in every locale. An unknown figure is "-". The caller frees
// each result.
#ifndef PROFILES_REPORT_UNITS_H
#define PROFILES_REPORT_UNITS_H

#include <stdint.h>

char *FormatSeconds(double seconds);             // "205.93 s", "12.3 ms", "870 ns"
char *FormatTime(double time, const char *unit); // the same, "15200.01 K cycles", "1,204 samples"
char *FormatCount(uint64_t count);               // "366,848"
char *FormatBytes(uint64_t bytes);               // "28.4 MiB"
char *FormatShare(double fraction);              // "45.4%"
char *FormatGain(double factor);                 // "1.82×", "10.3×", "1,250×", "unbounded"

#endif
