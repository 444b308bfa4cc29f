#!/usr/bin/env bats
# The pages of report and diff.

load reading

@test "in a browser, pages select, zoom, search, sort, fit and print, and names stay text" {
  edited '.paths[5][3] = 0.1 | .paths[1][3] = 2 | .total_seconds = 7.1
    | .functions[5][0] = "</script><script>alert(1)</script>{{body}}\"" + "Long" * 100
    | .functions[5][1] = "lib" + "64" * 100 + ".c"
    | .sources[0][1] |= sub("while .*"; "</script><!--<script><img src=s>")
    | .facts["<b>"] = "<img src=y onerror=alert(2)>" | .warnings = ["<img src=z>"]'
  atpos-prof report "$FIXTURE" --format html -o report.html
  atpos-prof report edited.json --format html -o awkward.html
  atpos-prof diff "$FIXTURE" edited.json --format html -o diff.html
  edited '.allocations = [] | .total_seconds = 10.196
    | .functions = [range(100) | ["Step\(.)", "a/rather/long/path/to/the/file/that/holds/them/all.c", 1, null]]
    | .functions[50][0] = "Long" * 12
    | .paths = [range(100) | [(if . > 0 then 0 else null end), ., 1234567800 + .,
        (if . == 1 then 10 elif . == 0 then 0 else 0.002 end), 0.001, 0.001, 123456 + ., 7654321 + .]]'
  atpos-prof report edited.json --format html -o long.html
  node "$BATS_TEST_DIRNAME/pages.js" report
}

@test "in a browser, a reader goes from the top row to its line and callers, whatever recorded them" {
  cat >program.cc <<'C'
#include <ctime>
namespace geo {
template <typename> struct AKeyWithALongName {};
template <typename Key> struct Table {
  __attribute__((noinline)) static void Scan(long end) {
    do {
      for (volatile int i = 0; i < 3000000; i = i + 1); // the hot line
    } while (clock() < end);
  }
};
void Count(long end) {
  Table<AKeyWithALongName<AKeyWithALongName<int>>>::Scan(end);
}
}
int main() { geo::Count(CLOCKS_PER_SEC / 5); }
C
  g++ -g -o sampled program.cc
  atpos-prof c++ --mode trace -g -o traced program.cc
  atpos-prof record -o sample.json -- ./sampled
  atpos-prof record --mode trace -o trace.json -- ./traced
  atpos-prof report sample.json --format html -o report.html
  atpos-prof report trace.json --format html -o trace.html
  atpos-prof report "$PROFILE_2008" --format html -o 2008.html
  node "$BATS_TEST_DIRNAME/pages.js" recordings
}

@test "20,000 functions with long names and source make a page under 10 MB, which finds each" {
  edited '.allocations = [] | .mode = "sample"
    | .functions = [range(20000) | ["app::Table<\("std::pair<int, long>, " * 20)int>::Function\(.)(int)", "big.c", 3 * . + 1, null]]
    | .paths = [range(20000) | [(if . > 0 then (. - 1) / 4 | floor else null end), ., 1, (if . == 19999 then 0.1 else 1 / 2021 end)]]
    | .sources = [["big.c", "  sum += Weigh(table, key, value) * factor;\n" * 60000, []]]
    | .line_times = [range(20000) | [., 0, 3 * . + 2, 1 / 2021, 1 / 2021, 1 / 2021]]'
  atpos-prof report edited.json --format html -o report.html
  grep '1000 of 20000 functions are shown' report.html
  [ "$(wc -c <report.html)" -lt 10000000 ]
  node "$BATS_TEST_DIRNAME/pages.js" large
}

@test "a profile with no stacks says why it has no flame graph" {
  atpos-prof report "$PROFILE_2008" --format html -o report.html
  grep 'no flame graph: gprof keeps no call stacks' report.html
  atpos-prof diff "$FIXTURE" "$PROFILE_2008" --format html | grep 'no flame graph: gprof keeps'
}

@test "a flame graph counts the boxes that it leaves out" {
  edited '.paths[5][3] = 0.00001'
  atpos-prof report edited.json --format html | grep 'too deep to draw: 1\. '
}

@test "no two functions of a table have one label, on a terminal either" {
  edited '.functions[1:5] |= map(.[1] = "a.c") | .functions[1,2][0] = "Twin"
    | .functions[3][0] = "ns::Map<Apple, \("long, " * 30)int>::Find(int)"
    | .functions[4][0] = "ns::Map<Pear, \("long, " * 30)int>::Find(int)"'
  atpos-prof report edited.json --callers >callers.txt
  grep -E '^  calls +Twin \(a.c\) #2 ' callers.txt
  grep -E '^  called by .*Find\(int\) \[Apple\] ' callers.txt
  grep -E '^  calls .*Find\(int\) \[Pear\] ' callers.txt
  same "$(atpos-prof report edited.json --format html | sed -n 's/^<tr[^>]*><td class="name"[^>]*>\([^<]*\).*/\1/p' | sort -u | wc -l)" 6
}

# verdict BEFORE AFTER [FILTER] prints the verdict and the saving of a page, for lists of runs' seconds.
verdict() {
  # shellcheck disable=SC2016 # jq's variables
  local runs='(add / length) as $mean | . as $runs | $fixture[0] | .paths[][3] *= $mean / 10 | .paths[][4,5] = 0
    | .total_seconds = $mean | .cpu_seconds = $mean | .wall_seconds = $mean | .runs = [$runs[] | [., ., .]]'
  jq --slurpfile fixture "$FIXTURE" "$runs" <<<"$1" >before.json
  jq --slurpfile fixture "$FIXTURE" "$runs | ${3:-.}" <<<"$2" >after.json
  atpos-prof diff before.json after.json --format html |
    sed -n 's/^<p class="lead">\(.*\)<.p>/\1/p; s/.*class="saving">\([^<]*\).*/[\1]/p' | tr '\n' ' '
}

@test "a comparison's page gives each verdict, and a saving only where there may be one" {
  verdict '[10,10.1,9.9]' '[5,5.1,4.9]' | grep '2.00× faster.*more than noise.*\[Time saved: 5.00 s a run\.\]'
  verdict '[5,5.1,4.9]' '[10,10.1,9.9]' | grep '2.00× slower.*more than noise.*\[Time added: 5.00 s a run\.\]'
  verdict '[10]' '[1]' | grep '10.0× faster.*more than noise.*\[Time saved: 9.00 s a run\.\]'
  verdict '[10,10.1,9.9]' '[9.9,10,9.8]' | grep 'No difference detected.*\[\]'
  verdict '[10]' '[8]' | grep 'One run cannot tell.*\[Time saved: 2.00 s a run, which may be noise\.\]'
  verdict '[5,10,15]' '[4,8,12]' | grep 'noise of .*cannot tell.*\[Time saved: 2.00 s a run, which may be noise\.\]'
  verdict '[10]' '[10]' '.wall_seconds = 50 | .runs = []' | grep 'by the clock.*5.00× slower.*\[Time added: 40.00 s a run\.\]'
  verdict '[10]' '[5]' '.mode = "light"' | grep 'cannot be compared.*different modes.*\[\]'
  verdict '[10]' '[5]' '.unit = "K cycles"' | grep 'cannot be compared.*one unit.*\[\]'
}

@test "a page holds source only for the functions of its table, says so, and can do without" {
  atpos-prof report "$FIXTURE" --format html >all.html
  grep -q 'This page holds source code' all.html
  grep -qF 'while (Next(key))' all.html
  atpos-prof report "$FIXTURE" --format html --filter Walk >some.html
  atpos-prof report "$FIXTURE" --format html --no-source >none.html
  atpos-prof diff "$FIXTURE" "$FIXTURE" --format html --no-source >diff.html
  run -1 grep -F 'while (Next(key))' some.html none.html diff.html
  grep -q 'holds no source text. To get it' none.html
}
