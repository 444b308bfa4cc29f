// atpos-ld-<index>: a static linker for m68k and riscv64. One back end is built into each binary.
#include "linker/passes.h"

int main(int argc, char **argv) {
  RunLink(ParseOptions(argc, argv));
  return 0;
}
