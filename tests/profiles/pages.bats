#!/usr/bin/env bats
# The pages of report and diff.

load reading

@test "in a browser, pages zoom, search, sort, fit and print, and names stay text" {
  edited '.paths[5][3] = 0.1 | .paths[1][3] = 2 | .total_seconds = 7.1
    | .functions[5][0] = "</script><script>alert(1)</script>{{body}}\"" + "Long" * 100
    | .functions[5][1] = "lib" + "64" * 100 + ".c"
    | .facts["<b>"] = "<img src=y onerror=alert(2)>" | .warnings = ["<img src=z>"]'
  atpos-prof report "$FIXTURE" --format html -o report.html
  atpos-prof report edited.json --format html -o awkward.html
  atpos-prof diff "$FIXTURE" edited.json --format html -o diff.html
  edited '.allocations = [] | .total_seconds = 10.196
    | .functions = [range(100) | ["Step\(.)", "a/rather/long/path/to/the/file.c", 1, null]]
    | .paths = [range(100) | [(if . > 0 then 0 else null end), ., 1234567800 + .,
        (if . == 1 then 10 elif . == 0 then 0 else 0.002 end), 0.001, 0.001, 123456 + ., 7654321 + .]]'
  atpos-prof report edited.json --format html -o long.html
  node "$BATS_TEST_DIRNAME/pages.js"
}

@test "a profile with no stacks says why it has no flame graph" {
  atpos-prof report "$PROFILE_2008" --format html -o report.html
  grep 'no flame graph: gprof keeps no call stacks' report.html
  grep '≈74.4%' report.html
  atpos-prof diff "$FIXTURE" "$PROFILE_2008" --format html | grep 'no flame graph: gprof keeps'
}

@test "without Graphviz the page says so, and keeps the rest" {
  PATH=/nowhere "$(command -v atpos-prof)" report "$FIXTURE" --format html -o report.html
  grep 'There is no call graph: .*graphviz' report.html
  grep -q 'class="frame"' report.html
}

@test "a large profile makes a page under 3 MB" {
  edited '.allocations = [] | .functions = [range(20000) | ["Function\(.)", "file\(. % 500).c", 1, null]]
    | .paths = [range(20000) | [(if . > 0 then (. - 1) / 4 | floor else null end), ., 1, 0.0005]]'
  atpos-prof report edited.json --format html -o report.html
  grep '1000 of 20000 functions are shown' report.html
  [ "$(wc -c <report.html)" -lt 3000000 ]
}

@test "a flame graph counts the boxes that it leaves out" {
  edited '.paths[5][3] = 0.00001'
  atpos-prof report edited.json --format html | grep 'too deep to draw or search: 1\. '
}

@test "the arrows into a function add up to its calls, though callers are left out" {
  edited '.allocations = [] | .total_seconds = 30
    | .functions = [range(31) | ["Function\(.)", "a.c", 1, null]]
    | .paths = [range(1; 31) | [null, ., 1, 0]] + [range(30) | [., 0, 100 + ., 1]]'
  atpos-prof report edited.json --format html -o report.html
  grep '16 of 31 functions are drawn' report.html
  grep '>15 other callers<' report.html
  [ "$(grep -oE '[0-9,]+×<' report.html | tr -d ',×<' | awk '{ sum += $1 } END { print sum }')" = 3435 ]
}
