#!/usr/bin/env bats
# Damaged and oversized input ends in a message and status 1.

load linking

setup() {
  cd "$BATS_TEST_TMPDIR" || return
  assemble main -g -march=rv64gc <<'END'
      start; .cfi_startproc; call f; .balign 16; lw a0, value; exit; .cfi_endproc
      .data; value: .4byte 3; .8byte f
      .comm shared, 8, 8
END
  assemble f <<<'.section .text.f, "axG", @progbits, f, comdat; function f, 1'
  cross ar rcs lib.a f.o
  cross ar rcsT thin.a f.o
}

# survives ARGUMENT...: it links, or says why not.
survives() {
  local status=0
  timeout 20 "atpos-ld-${LINKER:-flat}" -o /dev/null "$@" 2>message || status=$?
  ((status == 0)) || { ((status == 1)) && [[ -s message ]]; } || ! echo "status $status: $(<message)"
}

@test "an object that is cut short anywhere is refused by name" {
  for length in 0 3 20 63 64 $(seq 100 171 $(($(wc -c <main.o) - 1))); do
    head -c "$length" main.o >short.o
    refused 1 "short.o: " short.o f.o
  done
}

@test "an archive that is cut short anywhere is refused by name" {
  for archive in lib.a thin.a; do
    for length in $(seq 9 37 $(($(wc -c <"$archive") - 2))); do
      head -c "$length" "$archive" >short.a
      refused 1 "short.a" main.o short.a
    done
  done
}

@test "an archive without an index says what writes one" {
  cross ar rcS bare.a f.o
  refused 1 "bare.a: *ranlib" main.o bare.a
}

@test "an index whose names run past its end is refused" {
  printf '!<arch>\n%-48s%-10s`\n\0\0\0\1\0\0\0\10xx' / 10 >bad.a
  refused 1 "bad.a: the archive's symbol index is missing or damaged" main.o bad.a
}

@test "each field that points outside its table is named" {
  relocs=$(contents main.o .rela.text)
  while read -r offset message; do
    cp main.o bad.o
    poke bad.o "$offset" 0x7f
    refused 1 "bad.o*$message" bad.o f.o
  done <<END
$(section_field main.o .text 3) name lies outside the string table
$(section_field main.o .text 28) behind the end of the file
$(section_field main.o .text 48) not a power of two
$(section_field main.o .rela.text 44) section that does not exist
$(section_field main.o .symtab 44) more local symbols than symbols
$((relocs + 1)) lies outside the section
$((relocs + 8)) unknown relocation type 127
$((relocs + 12)) symbol 127, which does not exist
END
}

@test "seeded damage never crashes the linker" {
  TARGET=m68k assemble old <<<'cuttable; start; jsr (a).l; byte_branch 0x60, a; nop; a: exit'
  RANDOM=2008
  for inputs in 'main.o f.o' 'lib.a main.o lib.a' 'old.o'; do
    read -r victim rest <<<"$inputs"
    size=$(wc -c <"$victim")
    for round in {1..60}; do
      cp "$victim" bad
      poke bad $((RANDOM % size)) $((RANDOM % 256))
      poke bad $((RANDOM % size)) 0xff
      # shellcheck disable=SC2086
      LINKER=${BACK_ENDS[round % ${#BACK_ENDS[@]}]} survives bad ${rest/$victim/bad}
    done
  done
}

@test "past a limit the refusal names it, and takes neither memory nor disk" {
  # ASan reserves terabytes of address space.
  if ! grep -q __asan_init "$(command -v atpos-ld)"; then ulimit -v 500000; fi
  ulimit -f 1000
  cp main.o aligned.o
  poke aligned.o "$(section_field main.o .data 48)" 0 0 0 0 1
  refused 1 "aligned.o: .data is aligned to 4294967296 bytes, and the limit is" aligned.o f.o
  assemble zeros <<<'.bss; .space 1 << 41'
  refused 1 "zeros.o: .bss has 2199023255552 bytes, and the limit is" zeros.o
  assemble mixed <<<'.section big, "aw", @nobits; .space 1 << 36'
  assemble filled <<<'.section big, "aw"; .byte 1'
  refused 1 "mixed.o: with big, *limit of 2000 MiB" main.o f.o mixed.o filled.o
  assemble common <<<'.comm huge, 1 << 50, 8'
  refused 1 "common.o: *'huge'*past the limit" common.o
}

@test "a directory, a missing file and a linked program are each refused as that" {
  refused 1 ".: is a directory" .
  refused 1 "missing.o: No such file" missing.o
  atpos-ld -o program main.o f.o
  refused 1 "program: is not a relocatable object" program
}
