#!/usr/bin/env bats
# The kit goes from a tarball into git, and is cloned, built, installed and packaged; then the clone
# is deleted. An ordinary user does it all, in folders with awkward names.

load ../common

# as_user COMMAND...: with a new environment, and as nobody if the tests run as root.
as_user() {
  local -a drop=()
  ((EUID != 0)) || drop=(setpriv --reuid=65534 --regid=65534 --clear-groups)
  "${drop[@]}" env -i PATH="${KIT:+$KIT/bin:}/usr/bin:/bin" HOME="$TOP" TMPDIR="$TOP/à jeter" \
    LANG=C.UTF-8 ASAN_OPTIONS="${ASAN_OPTIONS:-}" SANITIZERS="${SANITIZERS:-}" "$@"
}

# Compiling everything again would take a minute, so the sources get the objects of the build under
# test, less one of each kind.
lend_objects() {
  as_user mkdir -p "$1/build/obj"
  (cd "$ATPOS_BUILD/obj" && find . -name '*.o' ! -name main.o ! -path './fuzz/*' ! -path './tests/*' |
    tar --create --files-from=-) | as_user tar --extract --touch --directory="$1/build/obj"
}

setup_file() {
  # The folders that bats makes are closed to other users.
  TOP=$(mktemp -d /tmp/atpos-install.XXXXXX)
  export TOP PREFIX="$TOP/préfixe d'été" TREE="$TOP/archive dépliée"
  ((EUID != 0)) || chown 65534 "$TOP"
  cd "$TOP" || return
  as_user mkdir "à jeter" "$TREE"

  MAKEFLAGS='' make -s -C "$ATPOS_SOURCE" dist BUILD="$TOP/dist"
  as_user tar --extract --gzip --strip-components=1 -C "$TREE" <"$TOP"/dist/atpos-*.tar.gz
  as_user cp -R "$TREE" origin
  as_user git -C origin init --quiet
  as_user git -C origin add .
  as_user git -C origin -c user.name=test -c user.email=test@localhost commit --quiet -m test

  local clone="$TOP/l'été en clone"
  as_user git clone --quiet "file://$TOP/origin" "$clone"
  lend_objects "$clone"
  as_user make --no-print-directory -C "$clone" >make.log 2>&1
  as_user make -C "$clone" install deb PREFIX="$PREFIX"
  as_user git -C "$clone" status --porcelain >changes
  as_user mv "$clone/build" "$TREE/"
  rm -rf "$clone" origin
  as_user dpkg-deb --extract "$TREE"/build/atpos_*.deb "paquet déballé"
}

teardown_file() {
  rm -rf "$TOP"
}

setup() {
  KIT=$PREFIX
  cd "$(as_user mktemp -d "$TOP/où l'on travaille.XXXXXX")" || return
  as_user tee "démo 1.c" >/dev/null <<'C'
#include <atpos/probe.h>
#include <stdio.h>
ATPOS_NAMED void Greet(void) { ATPOS_COUNT_COLLISIONS(2); puts("hello"); }
int main(void) { Greet(); Greet(); Greet(); }
C
}

# make_in_tree ARGUMENT...: where there is no git repository.
make_in_tree() {
  as_user make --no-print-directory -C "$TREE" "$@"
}

files_under() {
  find "$1" ! -type d -printf '%P\n' | sort
}

# expect_greetings FILTER: what jq must find true of Greet in démo.json.
expect_greetings() {
  as_user atpos-prof report --format json démo.json |
    jq -e '.functions[] | select(.name == "Greet") | .module == "démo 1.c" and '"$1"
}

expect_working_kit() {
  as_user atpos study --scale 0.01 --runs 1
  jq -e '["naive", "cursor", "hash", "tree", "flat"] - [.steps[] | select(.executed).name] == []' \
    atpos-study/summary.json
  grep -q FindRelocAtPos atpos-study/report.html
  as_user atpos-prof compare --budget 1 --format json 'echo a' 'echo a' | jq -en 'input.same_output'

  for mode in sample trace light gprof lines; do
    as_user atpos-prof cc --mode "$mode" -o démo "démo 1.c"
    as_user atpos-prof record --mode "$mode" -o démo.json -- ./démo
    [[ $mode == sample ]] || expect_greetings '.calls == 3'
  done
  prints_nothing ls -A "$TOP/à jeter"
}

@test "make prints one short line a step and no warning, and leaves the sources alone" {
  grep -x 'compile  build/obj/trace/linker/main.o' "$TOP/make.log"
  grep -x 'link     build/bin/atpos' "$TOP/make.log"
  run -1 grep -vxE '[a-z]+ +build/[^ ]+' "$TOP/make.log"
  [ ! -s "$TOP/changes" ]
}

@test "V=1 prints the commands, and -s nothing" {
  run -0 make_in_tree --what-if=include/atpos/probe.h build/include/atpos/probe.h V=1
  [ "$output" = "cp include/atpos/probe.h build/include/atpos/probe.h" ]
  run -0 make_in_tree --what-if=include/atpos/probe.h build/include/atpos/probe.h -s
  [ "$output" = "" ]
}

@test "installed from a clone that is gone, the study and every mode of the profiler work" {
  expect_working_kit
}

@test "unpacked from the Debian package, the study and every mode of the profiler work" {
  KIT="$TOP/paquet déballé/usr"
  expect_working_kit
}

@test "no installed file names the folder that it was compiled in" {
  run -1 grep -rlF -e "$ATPOS_SOURCE/linker" -e "$ATPOS_SOURCE/profiles" -e "en clone" "$PREFIX"
  readelf --debug-dump=info "$PREFIX/libexec/atpos/trace/atpos-ld-naive" | grep DW_AT_comp_dir >folders
  run -1 grep -v ' \.$' folders
}

@test "the programs find their parts when started through a symbolic link" {
  as_user ln -s "$PREFIX/bin/atpos-prof" profiler
  as_user ./profiler cc -o démo "démo 1.c"
  as_user ./profiler record -o démo.json -- ./démo
  expect_greetings '.calls == 3'
}

@test "gcc -B links with the installed linker, and the study takes the user's sources" {
  as_user riscv64-linux-gnu-gcc -static -B "$PREFIX/libexec/atpos/" -I "$PREFIX/include" \
    -Wl,--describe "démo 1.c" | diff - <(atpos-ld --describe)
  as_user riscv64-linux-gnu-gcc -static -B "$PREFIX/libexec/atpos/" -I "$PREFIX/include" \
    -o démo "démo 1.c"
  [ "$(qemu-riscv64 démo | xargs)" = "hello hello hello" ]
  as_user atpos study --runs 1 --back-ends tree,flat -I "$PREFIX/include" "démo 1.c"
  [ "$(qemu-riscv64 atpos-study/program | xargs)" = "hello hello hello" ]
}

@test "pkg-config's flags build a program for tracing, wherever the prefix has moved" {
  as_user cp -R "$PREFIX" "$TOP/déplacé ailleurs"
  cat >Makefile <<'MAKE'
all: ; $(CC) $(shell pkg-config --cflags atpos) -o démo 'démo 1.c' $(shell pkg-config --libs atpos)
MAKE
  for compiler in gcc clang; do
    as_user PKG_CONFIG_PATH="$TOP/déplacé ailleurs/lib/pkgconfig" make CC="$compiler"
    as_user atpos-prof record -o démo.json -- ./démo
    expect_greetings '.calls == 3 and .collisions == 6'
  done
}

@test "pkg-config's flags need no eval in a plain prefix, and export the probes to shared libraries" {
  as_user cp -R "$PREFIX" "$TOP/plain"
  read -r -a flags < <(PKG_CONFIG_PATH=$TOP/plain/lib/pkgconfig pkg-config --cflags --libs atpos)
  as_user cc -o démo "démo 1.c" "${flags[@]}"
  nm --dynamic --defined-only démo | grep -w AtposCountCollisions
}

@test "DESTDIR stages files that all can read, whatever the umask, and uninstall takes only those" {
  as_user mkdir -p "mise en scène/opt/à moi/bin"
  as_user touch "mise en scène/opt/à moi/bin/atpos-notes"
  (umask 077 && make_in_tree install DESTDIR="$PWD/mise en scène" PREFIX="/opt/à moi")
  diff <(files_under "$PREFIX") <(files_under "mise en scène/opt/à moi" | grep -vx bin/atpos-notes)
  prints_nothing find "mise en scène" ! -type l \( ! -perm -o+r -o -perm -u+x ! -perm -o+x \)

  make_in_tree uninstall DESTDIR="$PWD/mise en scène" PREFIX="/opt/à moi"
  [ "$(find "mise en scène" -name '*atpos*' -o ! -type d)" = "mise en scène/opt/à moi/bin/atpos-notes" ]
  run -0 make_in_tree uninstall DESTDIR="$PWD/mise en scène" PREFIX="/opt/à moi"
  [[ $output == *"atpos is not installed here"* ]]
}

@test "installing again drops a back end that is gone, and ~ means the home folder" {
  as_user cp -R "$PREFIX" "$TOP/old kit"
  as_user cp "$TOP/old kit"/bin/atpos-ld-{naive,gone}
  echo bin/atpos-ld-gone >>"$TOP/old kit/share/atpos/installed-files"
  make_in_tree install 'PREFIX=~/old kit'
  diff <(files_under "$PREFIX") <(files_under "$TOP/old kit")
}

@test "a prefix that cannot be written, or is the build folder, is refused" {
  as_user mkdir -m 555 closed
  run ! make_in_tree install PREFIX="$PWD/closed"
  [[ $output == *"/closed: cannot install here"* ]]
  run ! make_in_tree install PREFIX=build
  [[ $output == *"this is the build folder"* ]]
}

@test "a build folder with a space is refused before anything is removed" {
  run -2 make_in_tree --dry-run clean BUILD="my build"
  [[ $output == *"BUILD must be one path without spaces, not 'my build'"* ]]
}

@test "the package holds what install does, as root's, and depends on what the kit loads and runs" {
  package=$(echo "$TREE"/build/atpos_*.deb)
  diff <(files_under "$PREFIX" | grep -vx share/atpos/installed-files) \
    <(files_under "$TOP/paquet déballé/usr" | sed '/^share\/\(doc\|lintian\)/d; s/\.1\.gz$/.1/' | sort)
  prints_nothing find "$TOP/paquet déballé" -xtype l
  [ "$(dpkg-deb --contents "$package" | awk '{ print $2 }' | sort -u)" = root/root ]
  dpkg-deb --info "$package" md5sums | (cd "$TOP/paquet déballé" && md5sum --check --quiet)

  dpkg-deb --field "$package" Depends | tr , '\n' | awk '{ print $1 }' >depends
  for name in libc6 libelf1 libdw1 libjansson4 libgoogle-perftools-dev \
    gcc binutils gnuplot-nox qemu-user valgrind; do
    grep -xE "$name(t64)?" depends
  done
}

@test "without git, the tarball's sources make the same tarball, with no build in it" {
  make_in_tree dist
  cmp "$TREE"/build/atpos-*.tar.gz "$TOP"/dist/atpos-*.tar.gz
  tar --list --file "$TREE"/build/atpos-*.tar.gz >members
  grep -E '^atpos-[0-9.]+/Makefile$' members
  run -1 grep -E '^[^/]*/(build|\.git)/' members
}

@test "the tarball has every file that git tracks" {
  [ -e "$ATPOS_SOURCE/.git" ] || skip "these sources are not a clone"
  git -c safe.directory="$ATPOS_SOURCE" -C "$ATPOS_SOURCE" ls-files | sort >tracked
  grep -x Makefile tracked
  prints_nothing comm -23 tracked <(files_under "$TREE")
}
