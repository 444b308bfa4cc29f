#!/usr/bin/env bats
# The relaxation rule has one result, whoever applies it and in whatever order.

load linking

# check_random_program SEED
check_random_program() {
  local checksum part name
  checksum=$(awk -v seed="$1" -v target="$TARGET" -f "$PROGRAMS/random.awk")
  for part in 0 1 2 3; do
    # One object has no compressed instructions.
    if [[ $TARGET == riscv64 ]]; then
      assemble "part$part" "-march=rv64g$( ((part == 2)) || echo c)" <"part$part.in"
    else
      assemble "part$part" <"part$part.in"
    fi
  done
  link_with_all part?.o
  exits_with "$checksum" program
  atpos-ld --no-relax -o unrelaxed part?.o
  exits_with "$checksum" unrelaxed
  (($(code_size program) < $(code_size unrelaxed)))
  for name in "${BACK_ENDS[@]}"; do
    "atpos-ld-$name" --shuffle-visits="$1" -o shuffled part?.o
    cmp program shuffled
  done
}

@test "random riscv64 programs run, and are the same bytes in any order of visits" {
  for seed in {1..12}; do
    check_random_program "$seed"
  done
}

@test "random m68k programs run, and are the same bytes in any order of visits" {
  TARGET=m68k
  for seed in {1..12}; do
    check_random_program "$seed"
  done
}

@test "the generated workload is the same bytes in any order of visits" {
  atpos gen --scale 0.1 work
  link_with_all work/*.o work/lib.a
  for seed in 1 2 3; do
    for name in tree flat; do
      "atpos-ld-$name" --shuffle-visits="$seed" -o shuffled work/*.o work/lib.a
      cmp program shuffled
    done
  done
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
  link_with_all chain.o
  exits_with 9 program
  equal "$(distance jump1 after1)" 2
  (($(atpos-ld-flat --stats -o program chain.o | awk '/^rounds/ { print $2 }') >= 10))
}
