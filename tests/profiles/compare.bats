#!/usr/bin/env bats
# atpos-prof diff, amdahl and annotate.

load reading

changes() {
  atpos-prof diff --format json "${@:2}" | jq -c "$1"
}

@test "diff ranks by the size of the change, and shows what appeared and vanished" {
  edited '.paths[5][3] = 1 | .paths[1][3] = 2.5 | .functions[4][0] = "Poll" | .paths[6][3] = 0.5 | .total_seconds = 7'
  same "$(changes '.functions[:4][] | [.name, .status, .change_seconds, .before.calls, .after.self_seconds]' "$FIXTURE" edited.json)" \
    '["Table<img src=x>::find","kept",-3,1000,2]
["=Wait","vanished",-2,3,null]
["Parse","kept",1.5,2,2.5]
["Poll","appeared",0.5,null,0.5]'
  atpos-prof diff "$FIXTURE" edited.json >out.txt
  grep '10.00 s to 7.00 s: 1.43× faster' out.txt
  grep -E '^Parse +\+1.50 s +1.00 s +10.0% .* 2 +2.50 s +35.7% .* 2$' out.txt
  atpos-prof diff "$FIXTURE" edited.json --format csv | grep -x "'=Wait,app/main.c,vanished,-2,2,0.2,3,,,"
}

@test "diff matches gprof's functions, which have no module, with recorded ones" {
  edited '.functions[1][0] = "FindRelocAtPos"'
  same "$(changes '.functions[0] | [.name, .module, .before.calls, .after.calls]' "$PROFILE_2008" edited.json)" \
    '["FindRelocAtPos","app/parse.c",366848,2]'
}

@test "diff tells namesakes apart by their files, even from another folder" {
  jq '.functions[1,4][0] = "Helper"' "$FIXTURE" >before.json
  edited '.functions[1,4][0] = "Helper" | .functions[][1] |= "../" + . | .paths[1][3] = 9'
  same "$(changes '[.functions[] | select(.name == "Helper") | [.before.calls, .after.calls]]' before.json edited.json)" \
    '[[2,2],[3,3]]'
}

@test "diff does not subtract cycles from seconds" {
  edited '.unit = "K cycles" | .paths[1][2] = 12'
  same "$(changes '[.speed_up, (.functions[0] | .name, .change_seconds)]' "$FIXTURE" edited.json)" '[null,"Parse",null]'
}

@test "the two lookups of 2008 have a ceiling of 10.3" {
  atpos-prof amdahl "$PROFILE_2008" --speed-up FindRelocAtPos --speed-up FindSymbolAtPos | grep 'Ceiling: 10.3×'
  atpos-prof amdahl "$PROFILE_2008" --speed-up FindRelocAtPos FindSymbolAtPos | grep 'Ceiling: 10.3×'
}

@test "amdahl applies each factor to its function" {
  same "$(atpos-prof amdahl "$FIXTURE" --format json --speed-up 'Table<img src=x>::find=5' --speed-up =Wait=2 |
    jq -c '[.share, .predicted_seconds, .gain, (.ceiling * 3 | round)]')" '[0.7,5,2,10]'
  atpos-prof amdahl "$FIXTURE" --speed-up Parse=0.5 | grep 'Predicted gain: 0.91×, to 11.00 s'
}

@test "amdahl takes a C++ operator's name whole" {
  edited '.functions[1][0] = "Key::operator==(Key const&)"'
  atpos-prof amdahl edited.json --speed-up 'Key::operator==(Key const&)' | grep 'Ceiling: 1.11×'
  atpos-prof amdahl edited.json --speed-up 'Key::operator==(Key const&)=2' | grep 'gain: 1.05×'
}

@test "amdahl takes all namesakes, or the one in a file" {
  edited '.functions[1,4][0] = "Helper"'
  atpos-prof amdahl edited.json --speed-up Helper | grep 'That is 30.0%'
  atpos-prof amdahl edited.json --speed-up parse.c:Helper | grep 'That is 10.0%'
}

@test "removing all of a run has no ceiling" {
  edited '.paths[1:][][3] = 0 | .total_seconds = 0.5'
  atpos-prof amdahl edited.json --speed-up main | grep 'Ceiling: unbounded'
}

@test "amdahl refuses what it cannot predict from, and suggests names" {
  refuses 1 "no function 'ResolveLocaton'" atpos-prof amdahl "$PROFILE_2008" --speed-up ResolveLocaton
  grep '^  ResolveLocation,' refusal.err
  refuses 1 'named twice' atpos-prof amdahl "$FIXTURE" --speed-up Parse --speed-up Parse=2
  for factor in 0 -2 fast '' 2,5 nan; do
    refuses 2 'above 0' atpos-prof amdahl "$FIXTURE" --speed-up "Parse=$factor"
  done
  refuses 2 '--speed-up' atpos-prof amdahl "$FIXTURE"
  edited '.total_seconds = 0'
  refuses 1 'no time' atpos-prof amdahl edited.json --speed-up Parse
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
}

@test "annotate copes with a source whose text was not recorded" {
  edited '.sources[0][1] = null'
  atpos-prof annotate edited.json | grep -E '^91,000 ████ +3$'
}

@test "annotate says how to get line counts, and which sources there are" {
  refuses 1 '--mode lines' atpos-prof annotate "$PROFILE_2008"
  refuses 1 'lib/table.c' atpos-prof annotate "$FIXTURE" able.c
}

@test "diff's --encoding leaves the kit's own file alone" {
  iconv -t UTF-16 "$PROFILE_2008" >wide.txt
  atpos-prof diff --encoding UTF-16 wide.txt "$FIXTURE" | grep '454.07 s to 10.00 s'
}
