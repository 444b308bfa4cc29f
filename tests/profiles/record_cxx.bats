#!/usr/bin/env bats
# C++ programs, and the wrappers as the compilers of build systems.

load recording

# build_cxx MODE [FLAG...]
build_cxx() {
  atpos-prof c++ --mode "$1" -O2 -o program program.cc "${@:2}"
}

@test "calls during and after an exception go to the right caller, with gcc and clang" {
  cat >program.cc <<'C'
extern "C" {
void Release() {}
void Fail(int i) { if (i % 2) throw i; }
void Hold(int i) { __attribute__((cleanup(Clean))) int held = 0; Fail(i); }
void Note() {}
void Pass(int i) { try { Hold(i); } catch (int) { Note(); throw; } }
}
int main() { for (int i = 0; i < 10; i++) { try { Pass(i); } catch (int) {} Release(); } }
C
  sed -i 's/^void Release/void Clean(int *) {}\n&/' program.cc
  for variant in 'g++ -O2' 'clang++ -O0' 'clang++ -O2' 'clang++ -static-libstdc++'; do
    CXX=${variant% *} build_cxx trace "${variant#* }"
    record trace
    expect_paths <<'END'
main 1
main;Pass 10
main;Pass;Hold 10
main;Pass;Hold;Clean 10
main;Pass;Hold;Fail 10
main;Pass;Note 5
main;Release 10
END
    prints_nothing warnings
  done
}

@test "gcc gives system headers no hooks, and names are demangled for people only" {
  cat >program.cc <<'C'
#include <utility>
#include <byteswap.h>
namespace grid { int Step(int a, int b) { std::swap(a, b); return bswap_32(a); } }
int main() { return grid::Step(1, 0); }
C
  build_cxx trace
  record trace
  expect_paths <<<$'main 1\nmain;_ZN4grid4StepEii 1'
  atpos-prof report profile.json | grep -F 'grid::Step(int, int)'
}

@test "samples name an inlined method in full, and a lambda, while exceptions fly" {
  cat >program.cc <<C
#include <time.h>
$TICKED
struct Grid { void Step() { for (volatile int i = 0; i < 100000; i = i + 1); } };
int main() {
  auto step = [] { Grid().Step(); };
  while (TICKED < 100) {
    step();
    for (int i = 0; i < 50; i++) try { throw i; } catch (int) {}
  }
}
C
  for compiler in g++ clang++; do
    $compiler -O2 -g -o program program.cc
    record sample
    query '.paths[].stack' | grep -x 'main;[^;]*;_ZN4Grid4StepEv'
    jq -e 'any(.functions[]; .[1:3] == ["program.cc", 5])' profile.json
  done
}

@test "a line after a lambda belongs to the function around it" {
  printf '%s\n' 'int main() {' '  auto twice = [](int n) {' '    return 2 * n;' '  };' \
    '  return twice(0);' '}' >program.cc
  for compiler in clang++ g++; do
    CXX=$compiler build_cxx lines
    record lines
    [ "$(jq -r '.functions[.sources[0][2][] | select(.[0] == 5)[2]][0]' profile.json)" = main ]
    rm ./*.gcno
  done
  [[ $(jq -r '.functions[.sources[0][2][] | select(.[0] == 3)[2]][0]' profile.json) == *lambda* ]]
}

@test "CMake and Meson take both wrappers as their compilers" {
  echo 'int Half(void) { return 0; }' >half.c
  echo 'extern "C" int Half(); int main() { return Half(); }' >main.cc
  printf '%s\n' 'cmake_minimum_required(VERSION 3.13)' 'project(both C CXX)' \
    'add_executable(program main.cc half.c)' >CMakeLists.txt
  echo "project('both', 'c', 'cpp')"$'\n'"executable('program', 'main.cc', 'half.c')" >meson.build
  unset MAKEFLAGS CFLAGS CXXFLAGS LDFLAGS
  export CC='atpos-prof cc' CXX='atpos-prof c++'
  cmake -S . -B by-cmake
  cmake --build by-cmake
  meson setup by-meson
  ninja -C by-meson
  for folder in by-cmake by-meson; do
    atpos-prof record -o profile.json $folder/program
    expect_paths <<<$'main 1\nmain;Half 1'
  done
}

@test "--version lets a build system tell which compiler is behind the wrapper" {
  CC=gcc atpos-prof cc --version | grep 'Free Software Foundation'
  run -0 env CXX=clang++ atpos-prof c++ --version
  [ "${lines[0]}" = "$(clang++ --version | head -1)" ]
}
