// The map of the bytes that are cut from a section.
#include "linker/input/object.h"

UNTRACED void StartCuts(InputSection *section) {
  section->cuts = ARENA_ARRAY(CutBlock, BlocksFor(section->size));
}

UNTRACED void FinishCuts(InputSection *section) {
  SumCuts(section->cuts, 0, BlocksFor(section->size) - 1);
  section->final_size = OffsetAfterCuts(section->cuts, (uint32_t)section->size);
}
