// Stands in for a Go program, so that all of libgo can be linked without a Go compiler. It calls
// functions from several packages, choosing ones that work without Go's scheduler.
#include <stdint.h>
#include <stdio.h>

typedef struct {
  const char *bytes;
  intptr_t length;
} GoString;

#define GO_STRING(text) ((GoString){text, sizeof(text) - 1})

double GoGamma(double x) __asm__("math.Gamma");
intptr_t GoRuneCount(GoString text) __asm__("unicode_1utf8.RuneCountInString");
intptr_t GoLastIndex(GoString text, GoString part) __asm__("strings.LastIndex");

// What libgo expects a Go program to define.
void GoMain(void) __asm__("main.main");
void GoInitialize(void) __asm__("__go_init_main");

void GoMain(void) {
  printf("%g %td %td\n", GoGamma(6), GoRuneCount(GO_STRING("naïve")),
         GoLastIndex(GO_STRING("link, then link again"), GO_STRING("link")));
}

void GoInitialize(void) {
}

int main(void) {
  GoMain();
  return 0;
}
