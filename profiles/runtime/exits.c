// `atpos-prof cc` has the linker send the program's calls of _exit and _Exit here first (--wrap).
#include "profiles/runtime/attach.h"

_Noreturn void __real__exit(int status);

_Noreturn void __wrap__exit(int status) {
  if (atpos_before_exit)
    atpos_before_exit();
  __real__exit(status);
}

_Noreturn void __wrap__Exit(int status) {
  __wrap__exit(status);
}
