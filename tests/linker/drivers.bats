#!/usr/bin/env bats
# What compilers, build systems and distributions ask of a linker.

export TARGET=riscv64
load linking

DRIVER_FOLDER=$ATPOS_BUILD/libexec/atpos/

write_main() {
  assemble main <<<'start; call f; exit'
  assemble f <<<'function f, 5'
}

# Only this linker leaves out .comment.
is_our_hello() {
  equal "$(execute "$1")" "hello 1.5"
  cross readelf -SW "$1" >sections
  run -1 grep -F .comment sections
}

@test "a program links with the default flags of Debian, Ubuntu, Fedora and Arch" {
  cross gcc -O2 -g -flto=auto -ffat-lto-objects -c "$PROGRAMS/hello.c"
  while read -r -a flags; do
    drive gcc "${flags[@]}" -o program hello.o
    is_our_hello program
  done <<'END'
-Wl,-z,relro -Wl,-z,now
-Wl,-Bsymbolic-functions -flto=auto -ffat-lto-objects -Wl,-z,relro -Wl,--package-metadata=%7B%7D
-Wl,-z,relro,--as-needed,-z,pack-relative-relocs,-z,now,--error-rwx-segments,--error-execstack,--build-id=sha1
-Wl,-O1 -Wl,--sort-common -Wl,--as-needed -Wl,-z,relro -Wl,-z,now -Wl,-z,pack-relative-relocs
END
}

@test "clang drives the linker" {
  clang --target=riscv64-linux-gnu -static "--ld-path=${DRIVER_FOLDER}ld" -o program \
    "$PROGRAMS/hello.c"
  is_our_hello program
}

@test "CMake drives the linker" {
  cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.13)
project(hello C)
add_executable(hello "$PROGRAMS/hello.c")
set_target_properties(hello PROPERTIES ENABLE_EXPORTS ON BUILD_RPATH /opt/lib)
END
  CC=riscv64-linux-gnu-gcc CFLAGS='' LDFLAGS="-static -B'$DRIVER_FOLDER'" \
    cmake -G Ninja -DCMAKE_SYSTEM_NAME=Linux -B out .
  cmake --build out
  is_our_hello out/hello
}

@test "Meson recognises the linker and drives it" {
  cp "$PROGRAMS/hello.c" .
  cat >meson.build <<'END'
project('hello', 'c')
executable('hello', 'hello.c', link_args: '-static', export_dynamic: true)
END
  cat >cross.ini <<END
[binaries]
c = ['riscv64-linux-gnu-gcc', '-B$DRIVER_FOLDER']
[built-in options]
c_link_args = ['-static']
[host_machine]
system = 'linux'
cpu_family = 'riscv64'
cpu = 'rv64gc'
endian = 'little'
END
  meson setup --cross-file cross.ini --buildtype release out
  ninja -C out
  is_our_hello out/hello
}

@test "the version line says GNU, even behind the options of a dynamic link, and -v links too" {
  cross gcc -B "$DRIVER_FOLDER" -Wl,--version 2>/dev/null | grep GNU
  run -0 atpos-ld -v
  [[ ${#lines[@]} == 1 && $output == *GNU* ]]
  write_main
  atpos-ld -v -o program main.o f.o | grep GNU
  exits_with 5 program
}

@test "each option that the manual lists as having no effect leaves every byte as it is" {
  write_main
  atpos-ld -o expected main.o f.o
  # shellcheck disable=SC2016
  sed -n '/^## Options without effect/,/^## [^O]/p' "$ATPOS_SOURCE/docs/linker.md" | grep '^|' |
    grep -o '`-[^`]*`' | tr -d '`' >options
  (($(wc -l <options) > 50))
  while read -r -a option; do
    atpos-ld -static "${option[@]}" -o program main.o f.o
    cmp program expected
  done <options
}

@test "an option that would change the program is refused by name" {
  write_main
  refused 2 "-z separate-code is not supported" -z separate-code main.o f.o
  refused 2 "unknown option '--icf=all'" --icf=all main.o f.o
  refused 1 "--emit-relocs: this option is not supported" --emit-relocs main.o f.o
  refused 1 "-pie: dynamic linking" -static -pie main.o f.o
  refused 1 "-Bdynamic: dynamic linking" -Bdynamic main.o f.o
  refused 1 "-dynamic-linker: dynamic linking" -dynamic-linker /lib/ld.so main.o f.o
  atpos-ld -o plain main.o f.o
  atpos-ld -dynamic-linker /lib/ld.so -static -I/lib/ld.so -o named main.o f.o
  cmp plain named
}

@test "= and \$SYSROOT at the start of a path stand for --sysroot, wherever that is given" {
  write_main
  mkdir -p root/lib
  cross ar rcs root/lib/libf.a f.o
  # shellcheck disable=SC2016
  for words in '-L=/lib -lf' '-L =/lib -lf' '-L$SYSROOT/lib -lf' '--library-path==/lib -lf' \
    '=/lib/libf.a'; do
    # shellcheck disable=SC2086
    atpos-ld -o program main.o $words --sysroot=root
    exits_with 5 program
    rm program
  done
}

@test "--dependency-file makes make link again when an input changes" {
  write_main
  mv main.o "my \$main #1.o"
  cross ar rcsT libthin.a f.o
  atpos-ld --dependency-file=rule.d -o program my*.o -L. -lthin
  printf 'include rule.d\nprogram:\n\tfalse\n' >Makefile
  unset MAKEFLAGS
  make -q program
  for input in my*.o libthin.a f.o; do
    touch -d tomorrow "$input"
    run -1 make -q program
    touch -d yesterday "$input"
  done
  refused 1 "f.o: is both an input and an output" --dependency-file=f.o my*.o libthin.a
}

@test "--package-metadata becomes a note, with its escapes undone" {
  write_main
  link_with_all '--package-metadata=%7B"a":"100%"%[comma]"b":2%[rbrace]' main.o f.o
  cross readelf -n program | grep -F 'Packaging Metadata: {"a":"100%","b":2}'
}

@test "-z relro makes tables of addresses read-only before main, and nothing else" {
  cat >fixed.c <<'END'
int variable = 1, *const table[] = {&variable};
int main(int argc, char **argv) {
  int *const *volatile address = table;
  variable = 3;
  if (argc > 1) *(int **)address = 0;
  return variable;
}
END
  ulimit -c 0
  for TARGET in riscv64 m68k; do
    cross gcc -fPIC -c fixed.c
    drive gcc -Wl,-z,relro -o program fixed.o
    run -3 execute program
    run -139 execute program write
    drive gcc -Wl,-z,relro,-z,norelro -o program fixed.o
    run -3 execute program write
  done
}

@test "the protected range ends on a page, even with no data behind it" {
  assemble main <<<'.option pic; start; la a0, _start; li a0, 2; exit'
  cross objcopy -R .data -R .bss main.o
  for page in 4096 0x200000; do
    link_with_all -z relro -z "max-page-size=$page" main.o
    exits_with 2 program
    read -r address size _ < <(program_header GNU_RELRO)
    equal $(((address + size) % page)) 0
    equal "$(program_header LOAD | tail -n 1)" "$address $size RW"
  done
  refused 2 "-z max-page-size=3000: the size must be a power of two" -z max-page-size=3000 main.o
}

@test "--eh-frame-hdr lists each function that remains by address, with its record" {
  assemble main <<'END'
      .section behind, "ax"; .cfi_startproc; function late, 1; .cfi_endproc
      start; .cfi_startproc; call late; call middle; exit; .cfi_endproc
      .section .text.unused, "ax"; .cfi_startproc; function unused, 1; .cfi_endproc
      .section .text.middle, "ax"; .cfi_startproc; function middle, 1; .cfi_endproc
END
  link_with_all --eh-frame-hdr --gc-sections main.o
  read -r index _ < <(program_header GNU_EH_FRAME)
  table=0x$(cross objdump -h program | awk '$2 == ".eh_frame" { print $4 }')
  expected="$((0x3b031b01)) $((table - index - 4)) 3"
  for name in _start middle late; do
    record=0x$(cross readelf --debug-dump=frames program |
      awk -v pc="$(printf pc=%016x "$(address_of $name)")" 'index($0, pc) { print $1 }')
    expected+=" $(($(address_of $name) - index)) $((table + record - index))"
  done
  cross objcopy -O binary -j .eh_frame_hdr program index
  equal "$(od -An -v -t d4 index | xargs)" "$expected"
}

@test "the unwinder finds its way by the index alone" {
  cat >throw.cc <<'END'
// These take the place of libgcc's, through which the start-up code would announce .eh_frame.
extern "C" void __wrap___register_frame_info() {}
extern "C" void __wrap___deregister_frame_info() {}
int main() { try { throw 6; } catch (int number) { return number; } }
END
  for TARGET in riscv64 m68k; do
    drive g++ -Wl,--eh-frame-hdr,--wrap=__{,de}register_frame_info -o program throw.cc
    exits_with 6 program
  done
}
