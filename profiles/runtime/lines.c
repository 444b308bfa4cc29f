// The lines mode: the compiler's coverage library counts, and writes under $GCOV_PREFIX.
#include "profiles/runtime/tool.h"

void __gcov_dump(void);

EARLY_CONSTRUCTOR void AtposStartLines(void) {
  AtposStartTool(BUILD_LINES, __gcov_dump);
}
