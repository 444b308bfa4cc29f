# shellcheck shell=bash
# Small objects for both targets that link on their own, and an archive.

cat >seed.cc <<'END'
#define WEAK __attribute__((weak))
extern "C" WEAK void missing();
WEAK __thread int own = 3, zero;
WEAK int table[9];
inline int Twice(int x) { return table[x] + own + zero; }
static __attribute__((constructor(200), noinline, aligned(16))) void Early() { missing(); }
extern "C" WEAK int f(int x) { Early(); return Twice(x); }
extern "C" WEAK void *__tls_get_addr(void *) { return 0; }
extern "C" WEAK void *__m68k_read_tp(void *) { return 0; }
asm(".comm shared, 8, 8");
END
for target in riscv64 m68k; do
  "$target-linux-gnu-g++" -O1 -fno-inline -funwind-tables -c -o "$target.o" seed.cc
  "$target-linux-gnu-g++" -O2 -fPIC -g1 -gz -c -o "$target-debug.o" seed.cc
done
for form in zlib-gnu zstd; do
  riscv64-linux-gnu-g++ -O1 -g1 -ffunction-sections -fpatchable-function-entry=1 \
    "-Wa,--compress-debug-sections=$form" -c -o "$form.o" seed.cc
done
rm seed.cc

cat "$ATPOS_SOURCE/tests/linker/programs/m68k.s" - <<'END' | m68k-linux-gnu-as -o cuttable.o
cuttable; a: jsr (c).l; lea (a).l, %a0; word_branch 0x6000, a; byte_branch 0x60, c; nop
.section .text.startup, "ax"; c: jmp (a).l; .section .ctors, "aw"; .long a, c
END
riscv64-linux-gnu-as -march=rv64gc -o padded.o <<<'a: call b; tail a; .balign 8; b: lla a0, a; .byte b - a'
riscv64-linux-gnu-as -o indirect.o <<<'.weak f; .type f, @gnu_indirect_function; f: call f; .8byte f'
riscv64-linux-gnu-ar rcs lib.a riscv64.o padded.o
