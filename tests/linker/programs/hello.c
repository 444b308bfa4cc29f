#include <stdio.h>

int main(void) {
  printf("hello %.1f\n", 1.5);
  return 0;
}
