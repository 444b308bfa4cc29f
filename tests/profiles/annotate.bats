#!/usr/bin/env bats
# atpos-prof annotate.

load reading

annotated() {
  atpos-prof annotate --format json "${@:2}" | jq -c "$1"
}

@test "annotate puts each count beside its line, and ranks the hottest" {
  atpos-prof annotate "$FIXTURE" table.c --top 2 >out.txt
  grep -E '^91,000 ████ +3 +while \(Next\(key\)\)$' out.txt
  grep -E '^ +0 +7  void Grow' out.txt
  grep -E '^ +6  }$' out.txt
  same "$(tail -2 out.txt | awk '{ print $1, $2 }')" $'91,000 table.c:3\n90,000 table.c:4'
}

@test "annotate shows a recorded program after its source is gone" {
  printf 'volatile int sum;\nint main(void) {\n  for (int i = 0; i < 70; i++)\n    sum += i;\n}\n' >'my é.c'
  atpos-prof cc --mode lines -o program 'my é.c'
  atpos-prof record --mode lines -o lines.json -- ./program
  rm 'my é.c'
  same "$(atpos-prof annotate lines.json "$PWD/my é.c" --format json | jq -c '.hottest[1] | [.line, .count, .text]')" \
    '[4,70,"    sum += i;"]'
  echo kept >'my é.c'
  refuses 2 'would overwrite' atpos-prof annotate lines.json -o 'my é.c'
}

@test "annotate copes with a source whose text was not recorded" {
  edited '.sources[0][1] = null'
  atpos-prof annotate edited.json | grep -E '^91,000 ████ +3$'
}

@test "annotate says how to get line counts, and which sources there are" {
  refuses 1 '--mode lines' atpos-prof annotate "$PROFILE_2008"
  refuses 1 'lib/table.c' atpos-prof annotate "$FIXTURE" able.c
}

@test "annotate gives the counts of one function" {
  same "$(annotated '[.hottest[].line]' "$FIXTURE" find)" '[3,4,2,5]'
}

# Walk spends 1.25 s on line 100 of a long file, and calls find, of a library's header, on line 200.
write_samples() {
  edited '.mode = "sample" | .sources = [
      ["app/parse.c", ([range(1; 301) | "text \(.)\n"] | add), []],
      ["/usr/include/table.h", "find\n", []]]
    | .line_times = [[3, 0, 100, 0.5, 0.5, 0.5], [4, 0, 100, 0.75, 0.75, 0.75], [4, 0, 200, 0, 4, 4],
      [5, 1, 1, 4, 0, 4], [1, 0, 10, 1, 1, 2.25], [0, 0, 290, 0, 0, 5.25]]'
}

@test "a line's share holds the library code that it calls, and its rows add up" {
  write_samples
  same "$(annotated '.hottest[] | [.line, .share, .self_seconds, .function]' edited.json)" '[200,0.4,0,"Walk"]
[100,0.125,1.25,"Walk"]
[10,0.1,1,"Parse"]'
  same "$(annotated '.hottest[] | [.line, .share]' edited.json table.h)" '[1,0.4]'
}

@test "annotate lists only the hot parts, and says what it leaves out" {
  write_samples
  atpos-prof annotate edited.json --top 2 >out.txt
  same "$(sed '/^Hottest/,$d' out.txt | grep -oE 'text [0-9]+|\.\.\.' | sed 's/text//' | xargs)" \
    '98 99 100 101 102 ... 198 199 200 201 202'
  grep -E '^ 40.0% +40.0% ████ +200  text 200$' out.txt
  grep '2 of 3 lines are ranked; the others take 10.0%' out.txt
  grep '37.5% of the time has no line' out.txt
}

@test "annotate takes a function, and shows a named source's costly calls too" {
  write_samples
  same "$(annotated '[.lines[].line]' edited.json Walk)" '[100,200]'
  same "$(annotated '[.hottest[] | .line, .share * 2.25 | round]' edited.json --focus Parse)" '[10,1]'
  atpos-prof annotate edited.json parse.c | grep -E '^ 52.5% +290  text 290$'
  refuses 1 "no function 'Wlak'" atpos-prof annotate edited.json Wlak
  refuses 1 'with -g' atpos-prof annotate edited.json Grow
}

@test "annotate says so if only a library has lines" {
  edited '.mode = "sample" | .sources = [["string/memcmp.S", null, []]] | .line_times = [[5, 0, 7, 10, 10, 10]]'
  atpos-prof annotate edited.json | tr -s '\n ' ' ' | grep 'memcmp.S:7.*No source was found.*RelWithDebInfo'
  refuses 1 'RelWithDebInfo' atpos-prof annotate edited.json parse.c
}

@test "annotate finds a sampled program's hot line, in an inlined function of a header" {
  printf 'static volatile long sum;\nstatic inline void Spin(void) {\n  for (long i = 0; i < 1e8; i++) sum += i;\n}\n' >spin.h
  printf '#include "spin.h"\nint main(void) {\n  Spin();\n}\n' >main.c
  cc -O2 -g -o program main.c
  atpos-prof record -o p.json -- ./program
  same "$(annotated '.hottest[0] | [.file, .line, .function]' p.json main)" '["spin.h",3,"Spin"]'
}

@test "annotate ranks the project's lines, however their times round" {
  edited '.mode = "sample" | .sources = [["a.c", "call\n", []], ["/usr/include/b.h", "x\ny\n", []]]
    | .line_times = [[1, 0, 1, 0, 0.3, 0.3], [5, 1, 1, 0.1, 0, 0.1], [5, 1, 2, 0.2, 0, 0.2]]'
  same "$(annotated '[.hottest[].file]' edited.json)" '["a.c"]'
}

@test "annotate spends its width on code, not on leading tabs" {
  edited '.sources[0][1] = ("\t" * 6 + "a\n") * 2 + "\t" * 10 + "x" * 70 + "\n" + ("\t" * 6 + "a\n") * 4'
  atpos-prof annotate edited.json table.c | grep -E ' 3 {10}x{70}$'
}

@test "report and annotate show much system time" {
  write_samples
  jq '.page_faults = 12345 | .paths[5] += [0, 3] | .line_times[2,3] += [3]' edited.json >kernel.json
  atpos-prof annotate kernel.json | tr -s '\n ' ' ' |
    grep '40.0% 0.0% 30.0% parse.c:200'
  atpos-prof report kernel.json | grep -E 'find +5.00 s .* 3.00 s +5.25 s'
  atpos-prof report kernel.json --format csv | grep -E 'find.*,3$'
  run -1 grep system < <(atpos-prof report edited.json)
}
