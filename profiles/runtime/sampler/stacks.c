// The tree of sampled stacks, which all threads and processes share.
//
// A frame is kept as a place in an ELF file, so it means the same in every process, and after its
// library is unloaded. Memory follows the number of distinct stacks, not the length of the run.
//
// Nothing here locks. If two threads add a child to one frame at once, one child drops out of the
// list and is added again later. The recorder reads the table, not the lists, and merges such
// twins.
#include "profiles/runtime/sampler/sampler.h"

// Takes time linear in the parent's children. It is 0 if there is no room below `limit`.
static uint32_t FindOrAddFrame(uint32_t parent, const char *address, uint32_t limit) {
  SharedFrame *frames = atpos_region->frames;
  CodePlace place = AtposLocate(address);
  uint32_t first = OBSERVE(frames[parent].first_child);
  // Siblings stand newest first. Holding to that ends the search even in a damaged list.
  for (uint32_t child = first, newer = MAX_SAMPLED_FRAMES + 1; child && child < newer;
       newer = child, child = frames[child].next_sibling)
    if (frames[child].address == place.address && frames[child].object == place.object)
      return child;

  uint32_t child = AtposTakeIndex(&atpos_region->last_frame, limit);
  if (child) {
    frames[child] = (SharedFrame){
        .parent = parent, .next_sibling = first, .address = place.address, .object = place.object};
    PUBLISH(frames[parent].first_child, child);
  }
  return child;
}

// The innermost frame of the stack, or 0.
static uint32_t FindOrAddStack(void *const *addresses, int depth, uint32_t limit) {
  uint32_t frame = 0;
  for (int i = depth - 1; i >= 0; i--) {
    // A return address lies just past its call, which may be in another line or function.
    frame = FindOrAddFrame(frame, (const char *)addresses[i] - (i > 0), limit);
    if (!frame)
      break;
  }
  return frame;
}

void AtposCountStack(void *const *addresses, int depth, CpuTime weight) {
  if (depth == 0)
    return;
  uint32_t frame = FindOrAddStack(addresses, depth, MAX_FULL_FRAMES);
  if (!frame) {
    atpos_region->lost[LOSS_STACK_SHORTENED] = true;
    frame = FindOrAddStack(addresses, 1, MAX_SAMPLED_FRAMES);
  }
  if (frame) {
    __atomic_fetch_add(&atpos_region->frames[frame].samples, 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(&atpos_region->frames[frame].time.all, weight.all, __ATOMIC_RELAXED);
    __atomic_fetch_add(&atpos_region->frames[frame].time.system, weight.system, __ATOMIC_RELAXED);
  }
}
