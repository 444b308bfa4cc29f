#!/usr/bin/env bats
# The order in which archives give their members, which decides among rival definitions.

load linking

# make_libraries SEED: three archives of eight members. Each member defines a few names weakly, most
# of which others define too, and refers to a few. Its section holds its number.
make_libraries() {
  local member
  awk -v seed="$1" '
    function below(limit) { return (seed = seed * 16807 % 2147483647) % limit }
    BEGIN {
      for (member = 10; member < 34; member++) {
        file = "member" member ".in"
        first = (member - 10) * 7 % 24
        second = (first + 1 + below(23)) % 24
        print ".data; .weak n" first ", n" second "; n" first ": n" second ":" >file
        print ".dword n" below(24) ", n" below(24) >file
        print ".section .taken; .ascii \"" member " \"" >file
      }
    }'
  for member in {10..33}; do
    assemble "member$member" <"member$member.in"
  done
  rm -f lib?.a
  cross ar rcs lib1.a member1[0-7].o
  cross ar rcs lib2.a member1[89].o member2[0-5].o
  cross ar rcs lib3.a member2[6-9].o member3?.o
}

# members_taken LINKER: their numbers, in the order in which they joined the program.
members_taken() {
  "$1" -o program main.o --start-group lib1.a late.o lib2.a lib3.a --end-group &&
    cross objcopy --dump-section .taken=taken program && cat taken
}

@test "members are taken in GNU ld's order, through many walks of an archive and of a group" {
  assemble main <<<'start; exit; .data; .dword n5'
  assemble late <<<'.data; .dword n14'
  for seed in {1..6}; do
    make_libraries "$seed"
    expected=$(members_taken riscv64-linux-gnu-ld)
    equal "$(members_taken atpos-ld)" "$expected"
    echo "$expected" >>all
  done
  (($(wc -w <all) > 30))
}

@test "a member that was read for one common symbol is still taken for another" {
  assemble main <<<'.comm function, 8; .comm variable, 8; start; lla a0, variable; ld a0, (a0); exit'
  assemble member <<<'function function, 1; .data; .globl variable; variable: .dword 7'
  cross ar rcs lib.a member.o
  atpos-ld -o program main.o lib.a
  exits_with 7 program
}

@test "a whole archive keeps the order of its members, whatever the threads" {
  make_libraries 1
  assemble main <<<'start; exit'
  for threads in 1 4; do
    atpos-ld --threads=$threads -o program main.o --whole-archive lib?.a
    cross objcopy --dump-section .taken=taken program
    equal "$(<taken)" "$(echo {10..33}) "
  done
}
