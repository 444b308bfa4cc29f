// The smallest real link: nearly all of its work is the C library's.
#include <stdio.h>

int main(void) {
  printf("hello, %s\n", "world");
  return 0;
}
