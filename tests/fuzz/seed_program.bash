# build_seed_program MODE builds $program, which has a cycle, recursion, a static and each probe.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
program=$work/seed

build_seed_program() {
  cat >"$program.c" <<'EOF'
#include <atpos/probe.h>
volatile long sink;
static void spin(void) { for (int i = 0; i < 1000000; i++) sink += i; }
int odd(int n);
int even(int n) { spin(); return n == 0 || odd(n - 1); }
int odd(int n) { ATPOS_COUNT_ALLOCATION("Node", 1, 16); return n != 0 && even(n - 1); }
int fact(int n) { ATPOS_COUNT_ERROR(); spin(); return n == 0 ? 1 : n * fact(n - 1); }
int main(void) { for (int i = 0; i < 9; i++) sink += even(4) + fact(2); }
EOF
  atpos-prof cc --mode "$1" -O0 -o "$program" "$program.c"
}
