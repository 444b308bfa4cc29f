// One function with two callers. The first makes 99% of the calls, and the second takes 99% of the
// time. A third function only sleeps.
#include <atpos/probe.h>
#include <unistd.h>

static volatile long sum;

ATPOS_NAMED static void Lookup(int steps) {
  for (int step = 0; step < steps; step++)
    sum += step;
}

ATPOS_NAMED static void Cheap(void) {
  for (int call = 0; call < 990000; call++)
    Lookup(1);
}

ATPOS_NAMED static void Costly(void) {
  for (int call = 0; call < 10000; call++)
    Lookup(50000);
}

ATPOS_NAMED static void Sleep(void) {
  usleep(300000);
}

int main(void) {
  Cheap();
  Costly();
  Sleep();
  return 0;
}
