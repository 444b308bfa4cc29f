# What the linker's tests share. TARGET is riscv64 unless a file sets it.

# shellcheck source=tests/common.bash
source "$BATS_TEST_DIRNAME/../common.bash"

PROGRAMS=$BATS_TEST_DIRNAME/programs
TARGET=${TARGET:-riscv64}
mapfile -t BACK_ENDS < <(basename -s .c "$ATPOS_SOURCE"/linker/index/*.c)

# cross TOOL ARGUMENT...
cross() {
  "$TARGET-linux-gnu-$1" "${@:2}"
}

# assemble NAME [FLAG...]: standard input becomes NAME.o, with the target's macros defined.
assemble() {
  cat "$PROGRAMS/$TARGET.s" - >"$1.s"
  cross as "${@:2}" -o "$1.o" "$1.s"
}

# Links through the compiler's driver, as users do.
drive() {
  cross "$1" -static -B "$ATPOS_BUILD/libexec/atpos/" "${@:2}"
}

execute() {
  timeout 60 "qemu-$TARGET" "$@"
}

# exits_with STATUS PROGRAM
exits_with() {
  local status=0
  execute "$2" || status=$?
  ((status == $1)) || ! echo "$2 exited with $status, not $1"
}

# link_with_all ARGUMENT...: every back end must write the same ./program.
link_with_all() {
  atpos-ld -o program "$@"
  local name
  for name in "${BACK_ENDS[@]}"; do
    "atpos-ld-$name" -o "program-$name" "$@"
    cmp program "program-$name"
  done
}

# refused STATUS MESSAGE ARGUMENT...: the message is a glob, and the link leaves no file.
refused() {
  local status=0 message
  message=$(timeout 60 atpos-ld -o refused-program "${@:3}" 2>&1) || status=$?
  # shellcheck disable=SC2053
  [[ $status == "$1" && $message == *$2* && ! -e refused-program ]] ||
    ! echo "status $status: $message"
}

# address_of SYMBOL [PROGRAM]
address_of() {
  echo $((16#$(cross nm "${2:-program}" | awk -v name="$1" '$3 == name { print $1 }')))
}

# distance FROM TO [PROGRAM]
distance() {
  echo $(($(address_of "$2" "${3:-program}") - $(address_of "$1" "${3:-program}")))
}

# The sum of a program's executable sections.
code_size() {
  local size total=0
  for size in $(cross objdump -hw "$1" | awk '/CODE/ { print $3 }'); do
    total=$((total + 16#$size))
  done
  echo "$total"
}

# equal ACTUAL EXPECTED
equal() {
  [[ $1 == "$2" ]] || ! echo "got '$1', expected '$2'"
}

# poke FILE OFFSET BYTE...
poke() {
  printf %b "$(printf '\\x%02x' "${@:3}")" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# section_field FILE SECTION OFFSET: where in the file that field of the section's header is.
section_field() {
  local table number
  table=$(od -An -j 40 -N 8 -t u8 "$1")
  number=$(cross readelf -SW "$1" | sed -n "s/^ *\[ *\([0-9]*\)\] $2 .*/\1/p")
  echo $((table + 64 * number + $3))
}

# contents FILE SECTION: where in the file its bytes are.
contents() {
  echo $(($(od -An -j "$(section_field "$1" "$2" 24)" -N 8 -t u8 "$1")))
}

# program_header TYPE [PROGRAM]: its address, size in memory and permissions, if it has one.
program_header() {
  cross readelf -lW "${2:-program}" |
    awk -v type="$1" '$1 == type { print $3, $6, $7 ($8 == "E" ? "E" : "") }'
}

# words SECTION [PROGRAM]: the contents of a riscv64 section, as 64-bit numbers.
words() {
  cross objcopy --dump-section "$1=dumped" "${2:-program}" /dev/null
  od -An -v -t u8 dumped | xargs
}

# What readelf finds wrong with a program's headers and debug sections.
complaints_about() {
  { cross readelf -W --all --debug-dump=info,line,frames,aranges,macro "$1" >/dev/null; } 2>&1
}
