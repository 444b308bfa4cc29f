#!/usr/bin/env bats
# The relaxation rule has one result, whoever applies it and in whatever order.

load linking

# link_every_way SEED ARGUMENT...: each back end must write ./program under each schedule, both in
# its usual order of visits and in a shuffled one.
link_every_way() {
  local name schedule seed
  atpos-ld -o program "${@:2}"
  for name in "${BACK_ENDS[@]}"; do
    for schedule in sweep pending; do
      for seed in "" "$1"; do
        "atpos-ld-$name" --schedule $schedule ${seed:+"--shuffle-visits=$seed"} -o other "${@:2}"
        cmp program other
      done
    done
  done
}

# statistic NAME ARGUMENT...: a row of --stats.
statistic() {
  atpos-ld --stats -o counted "${@:2}" | sed -n "s/^$1  *//p"
}

# check_random_program SEED
check_random_program() {
  local checksum part
  checksum=$(awk -v seed="$1" -v target="$TARGET" -f "$PROGRAMS/random.awk")
  for part in 0 1 2 3; do
    # One object has no compressed instructions.
    if [[ $TARGET == riscv64 ]]; then
      assemble "part$part" "-march=rv64g$( ((part == 2)) || echo c)" <"part$part.in"
    else
      assemble "part$part" <"part$part.in"
    fi
  done
  link_every_way "$1" part?.o
  exits_with "$checksum" program
  atpos-ld --no-relax -o unrelaxed part?.o
  exits_with "$checksum" unrelaxed
  (($(code_size program) < $(code_size unrelaxed)))
}

@test "random riscv64 programs run, and are the same bytes under any schedule and order" {
  for seed in {1..8}; do
    check_random_program "$seed"
  done
}

@test "random m68k programs run, and are the same bytes under any schedule and order" {
  TARGET=m68k
  for seed in {1..8}; do
    check_random_program "$seed"
  done
}

@test "the generated workload is the same bytes under any schedule and order" {
  atpos gen --scale 0.05 work
  link_every_way 1 work/*.o work/lib.a
}

@test "a site that shrinks at once can shrink again, and its cut counts for those that wait" {
  # The first tail call fits 4 bytes at once, and 2 only after the calls in its span have shrunk.
  # Of the two calls to far, only the second is then within a megabyte.
  assemble twice -march=rv64gc <<'EOF'
    start
first: tail near
second: .rept 300
    call near
    .endr
near: call far
last: call far
past: exit
    .space 1048574 - 4 - (. - past)
far: li a0, 5; ret
EOF
  link_every_way 1 twice.o
  exits_with 5 program
  equal "$(distance first second) $(distance second near)" '2 1200'
  equal "$(distance near last) $(distance last past)" '8 4'
}

@test "each cut of a chain brings the next site within reach" {
  # Jump i passes jump i + 1, and fits into two bytes only once that one has.
  {
    echo start
    for i in {1..20}; do
      echo "jump$i: tail land$i; after$i: .space 20; land$((i - 1)): c.j jump$i"
      echo ".space $((i < 20 ? 2000 : 2))"
    done
    echo "land20: li a0, 9; exit"
  } | assemble chain -march=rv64gc
  link_every_way 1 chain.o
  exits_with 9 program
  equal "$(distance jump1 after1)" 2
  (($(statistic rounds chain.o) >= 10))
}

@test "every jump of the benchmark's chain ends in two bytes, in either direction" {
  TARGET=m68k
  for backwards in 0 1; do
    cross as --defsym JUMPS=300 --defsym BACKWARDS=$backwards -o chain.o \
      "$ATPOS_SOURCE/benchmarks/linkers/programs/chain.s"
    link_every_way 1 chain.o
    equal "$(execute program)" ok
    equal "$(statistic "bytes cut" chain.o)" $((300 * 4))
  done
}

@test "a site wakes with the last byte of its shortfall, and not for cuts beside its span" {
  # The chain of jumps in the span loses 4 bytes a link, from its far end, and so does the one
  # behind the target. bra.w reaches 32,766 bytes.
  TARGET=m68k
  for extra in 0 2; do
    assemble waiting <<EOF
      cuttable
      .macro chain
      .rept 50
      jmp (.+136):l
      .skip 104
      .endr
      jmp (.+28):l
      .skip 24
      .endm
      start
      jmp far:l
after: chain
      .skip 32764 - 50 * 106 - 26 + $extra
far:  chain
EOF
    link_every_way 1 waiting.o
    equal "$(distance _start after)" $((4 + extra))
  done
}

# The relocation on the middle of a call is number 16,384, the first of its range.
@test "a section or an object that is shared out in ranges is the same bytes on any number of threads" {
  {
    echo '.globl _start; _start:'
    seq 0 8191 | awk '{ print "l" $1 ": call t0, l" $1 + 1 }'
    echo '.reloc . - 4, R_RISCV_ADD8, zero; .equ zero, 0'
    seq 8192 20000 | awk '$1 > 17000 && $1 % 4 == 0 { print ".section .text." $1 ", \"ax\"" }
      $1 % 1000 == 0 { print ".balign 16" } { print "l" $1 ": call t0, l" $1 + 1 }'
    echo 'l20001: li a0, 7; exit'
  } | assemble large -march=rv64gc
  atpos-ld-hash --schedule sweep -o program large.o
  exits_with 7 program
  for threads in 1 2 5; do
    atpos-ld --threads=$threads -o threaded large.o
    cmp program threaded
  done
  equal "$(distance l8190 l8191) $(distance l8191 l8192)" '4 8'
}
