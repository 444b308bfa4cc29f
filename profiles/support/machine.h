// Where a figure was measured.
#ifndef PROFILES_SUPPORT_MACHINE_H
#define PROFILES_SUPPORT_MACHINE_H

// The fact "machine" of every profile and summary: "AMD EPYC, 2 cores, Debian GNU/Linux 12". The
// caller frees it.
char *DescribeMachine(void);

#endif
