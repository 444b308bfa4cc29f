#!/usr/bin/env bats
# atpos gen, and the program that it writes.

load ../common

@test "the program prints the predicted checksum by GNU ld, unrelaxed and by each back end" {
  for seed in 1 77; do
    run -0 atpos gen --scale 0.1 --seed "$seed" work
    checksum=${output##* }
    for linker in m68k-linux-gnu-ld 'atpos-ld --no-relax' atpos-ld-{naive,cursor,hash,tree,flat}; do
      $linker -o program work/*.o work/lib.a
      [[ $(qemu-m68k program) == "$checksum" ]]
    done
  done
}

@test "the checksum notices a call that is missing" {
  run -0 atpos gen --scale 0.01 work
  checksum=${output##* }
  atpos-ld -o program work/*.o work/lib.a
  # One call of four bytes becomes two nops.
  m68k-linux-gnu-objdump -d program | awk '$4 == "bsrw" && ++seen > 3 { print $1; exit }' >place
  printf '\x4e\x71\x4e\x71' |
    dd of=program bs=1 seek=$((16#$(tr -d : <place) - 0x80000000)) conv=notrunc status=none
  run timeout 20 qemu-m68k program
  [[ $output != "$checksum" ]]
}

@test "one seed gives the same bytes everywhere, and another seed gives others" {
  atpos gen --scale 0.05 --seed 3 one
  (umask 077 && TZ=Asia/Tokyo LC_ALL=C.UTF-8 atpos gen --scale 0.05 --seed 3 "another é")
  diff -r one "another é"
  [[ $(cat one/lib.a one/*.o | cksum) == "3621719857 156098" ]]
  atpos gen --scale 0.05 --seed 4 other
  run -1 cmp -s one/lib.a other/lib.a
}

@test "scale 1 has the shape of the 2008 link" {
  atpos gen work
  atpos-ld --stats -o program work/*.o work/lib.a >stats
  near() {
    awk -v wanted="$2" "/^$1  / { found = \$NF } END { exit (found / wanted - 1) ^ 2 > 0.01 }" stats
  }
  near objects 385
  near 'input sections' 1430
  near relocations 57837
  near 'sites relaxed' 3979
}

@test "a smaller workload leaves no stale objects, and other files stay" {
  atpos gen --scale 0.2 work
  echo mine >work/notes.txt
  atpos gen --scale 0.01 work
  atpos gen --scale 0.01 fresh
  cp work/notes.txt fresh/
  diff -r work fresh
}

@test "a folder with someone else's object or archive is refused and left as it is" {
  for name in main.o unit0.o lib.a; do
    rm -rf work && mkdir work
    echo mine >"work/$name"
    run -1 atpos gen --scale 0.01 work
    [[ $output == *"work/$name was not written by atpos gen"* ]]
    [[ $(ls -A work) == "$name" && $(<"work/$name") == mine ]]
  done
}

@test "a scale outside the limits is a wrong call" {
  for scale in 0 101 -1 nan 1e99 big; do
    run -2 atpos gen --scale "$scale" work
    [[ $output == *--scale* && ! -e work ]]
  done
}
