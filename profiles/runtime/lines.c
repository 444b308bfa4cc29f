// The lines mode: the compiler's coverage library counts, and writes under $GCOV_PREFIX.
#include "profiles/runtime/tool.h"

void __gcov_dump(void);

// Only clang's library has this. At a fork it clears the counts of no object but the forking one.
__attribute__((weak)) void llvm_gcov_init(void);

static void NoteFork(void) {
  atpos_region->lost[LOSS_FORK_RECOUNTED] = true;
}

EARLY_CONSTRUCTOR void AtposStartLines(void) {
  if (AtposStartTool(BUILD_LINES, __gcov_dump) && llvm_gcov_init)
    pthread_atfork(NULL, NULL, NoteFork);
}
