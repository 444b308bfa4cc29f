#!/usr/bin/env bats
# atpos-prof diff.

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
  grep -E '^=Wait .* vanished' out.txt
  grep -E '^Parse +\+1.50 s +1.00 s +2.25 s +2 +2.50 s +3.75 s +2$' out.txt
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

@test "diff's --encoding leaves the kit's own file alone" {
  iconv -t UTF-16 "$PROFILE_2008" >wide.txt
  atpos-prof diff --encoding UTF-16 wide.txt "$FIXTURE" | grep '454.07 s to 10.00 s'
}

# recorded FILE SECONDS... saves the fixture as samples of runs of these lengths.
recorded() {
  jq --argjson runs "[$(IFS=,; echo "${*:2}")]" '.mode = "sample" | .paths[][4] = null
    | ($runs | add / length) as $mean | .paths[][3] *= $mean / 10
    | (.total_seconds, .wall_seconds, .cpu_seconds) = $mean | .runs = [$runs[] | [., ., .]]' "$FIXTURE" >"$1"
}

@test "one run of each side is no evidence of a change, unless that is huge" {
  recorded a.json 1
  recorded b.json 1.08
  same "$(changes '[.difference_detected, .speed_up_low]' a.json b.json)" '[null,null]'
  atpos-prof diff a.json b.json >out.txt
  grep 'from 1.00 s to 1.08 s. One run cannot tell' out.txt
  grep "compare'" out.txt
  recorded b.json 10
  same "$(changes '[.difference_detected, .speed_up]' a.json b.json)" '[true,0.1]'
  recorded a.json 0.001
  recorded b.json 0.01
  same "$(changes .difference_detected a.json b.json)" null
}

@test "several runs tell a change from noise, or say that the noise is too large" {
  recorded a.json 1 1.02 0.98
  recorded b.json 1.03 1.06 1.02
  same "$(changes .difference_detected a.json b.json)" false
  atpos-prof diff a.json b.json | grep 'No difference detected'
  recorded b.json 0.5 0.51 0.49
  same "$(changes '[.difference_detected, .speed_up, (.speed_up_low, .speed_up_high | . * 100 | round)]' a.json b.json)" '[true,2,175,229]'
  atpos-prof diff a.json b.json | grep '2.00× faster. That is more than noise'
  recorded b.json 0.7 0.8 0.9
  same "$(changes .difference_detected a.json b.json)" null
  recorded b.json 0.6 2.5 1
  same "$(changes .difference_detected a.json b.json)" null
}

@test "time spent waiting for a core is no slow-down, but time asleep is" {
  jq '.runs = [[10], [10.1], [9.9]]' "$FIXTURE" >a.json
  edited '.total_seconds = 13 | .runs = [[13], [13.1], [12.9]]'
  same "$(changes .difference_detected a.json edited.json)" false
  edited '.total_seconds = 13 | .runs = [[13], [13.1], [12.9]] | .paths[6][3, 4] = 5'
  same "$(changes .difference_detected a.json edited.json)" true
}

@test "recordings in other modes, on other machines or of a failed run cannot be compared" {
  recorded whole.json 10 10 10
  jq '.facts.machine = "here"' whole.json >a.json
  for edit in '.mode = "trace"' '.facts.machine = "there"' '.facts.exit_status = "139"'; do
    jq "$edit | .total_seconds = 1 | .runs[][0] = 1" a.json >b.json
    same "$(changes '[.difference_detected, .speed_up]' a.json b.json)" '[null,null]'
    run atpos-prof diff b.json a.json --fail-over 1 -o out.txt
    [[ $edit == *exit_status* && $status$output == 1*'failed, with status 139' || $status$output == 3*'cannot tell'* ]]
    grep 'cannot be compared' out.txt
    run -1 grep -e faster -e slower out.txt
  done
}

@test "--fail-over passes or fails only on the whole interval" {
  recorded a.json 1 1.02 0.98
  recorded b.json 1.3 1.32 1.28
  run -1 atpos-prof diff a.json b.json --fail-over 10% -o out.txt
  [[ $output == *'by 30.0%, which is over the limit of 10%' ]]
  grep '1.30× slower' out.txt
  run -3 atpos-prof diff a.json b.json --fail-over 25
  [[ $output == *'the limit of 25% lies between; use '*'atpos-prof compare'* ]]
  atpos-prof diff a.json b.json --fail-over 50
  atpos-prof diff b.json a.json --fail-over 0
  for percent in -1 ten '' 2,5 inf; do
    refuses 2 'a percentage' atpos-prof diff a.json b.json --fail-over "$percent"
  done
}

@test "the gate passes no single runs, no failed run, and no new wait" {
  recorded a.json 1
  recorded b.json 2
  run -3 atpos-prof diff a.json b.json --fail-over 10
  recorded b.json 10
  run -1 atpos-prof diff a.json b.json --fail-over 10
  atpos-prof diff b.json a.json --fail-over 10
  recorded a.json 1 1.02 0.98
  jq '.facts.exit_status = "1"' a.json >b.json
  run -1 atpos-prof diff b.json b.json --fail-over 20
  atpos-prof diff b.json b.json --fail-over 20 --ignore-failure=1
  jq '.wall_seconds *= 1.3' a.json >b.json
  run -3 atpos-prof diff a.json b.json --fail-over 20
}

@test "a run that got far slower by the clock leads the verdict and fails the gate" {
  recorded a.json 0.2 0.21 0.19
  for cpu in 1 0.5 0; do
    jq --argjson cpu "$cpu" '.total_seconds *= $cpu | .paths[][3] *= $cpu | .wall_seconds *= 9
      | .runs[][0] *= $cpu | .runs[][2] *= 9' a.json >b.json
    run -1 atpos-prof diff a.json b.json --fail-over 10
    [[ $output == *'The time by the clock went from 200 ms to 1.80 s: 9.00× slower'* ]]
  done
}

@test "each function's share is tested, even where the whole run is not" {
  printf 'main;%s\n' 'small 157' 'large 1440' 'rare 3' >a.txt
  printf 'main;%s\n' 'small 83' 'large 1440' >b.txt
  same "$(changes '[.difference_detected, (.functions[:3][] | .name, .change_detected)]' a.txt b.txt)" \
    '[null,"small",true,"rare",null,"large",false]'
  atpos-prof diff a.txt b.txt >out.txt
  grep -E '^small +-74 samples \* ' out.txt
  grep -E '^rare .* not seen' out.txt
  atpos-prof diff a.txt b.txt --format html >out.html
  grep -q 'not seen' out.html
  run -1 grep -q '>vanished<' out.html
}

@test "a faster machine changes no function, and one that kept its time is not blamed for its share" {
  printf 'main;%s\n' 'one 6000' 'two 4000' >a.txt
  printf 'main;%s\n' 'one 4800' 'two 3200' >b.txt
  same "$(changes '[.functions[:2][].change_detected]' a.txt b.txt)" '[false,false]'
  printf 'main;%s\n' 'one 60' 'two 4000' >b.txt
  same "$(changes '[.functions[:2][] | .name, .change_detected]' a.txt b.txt | cut -c 1-11)" '["one",true'
  same "$(changes '.functions[] | select(.name == "two").change_detected' a.txt b.txt)" false
}

@test "a few samples of cycles are no verdict" {
  sample='demo 100 10.001000: 750000 cycles: 401130 work+0x10 (/opt/demo)'
  echo "$sample" >a.txt
  printf '%s\n' "$sample" "$sample" "$sample" "$sample" >b.txt
  same "$(changes .difference_detected a.txt b.txt)" null
}

@test "diff shows both commands, rough times, and what --top leaves out" {
  edited '.facts.command = "./new <big>" | .paths[7][3] = 0.4 | .paths[1][3] = 1.1 | .paths[0][3] = 0.55'
  atpos-prof diff "$FIXTURE" edited.json --top 1 >out.txt
  grep -F './fixture' out.txt
  grep -F 'After: edited.json: ./new <big>' out.txt
  grep -E '^Grow +~\+150 ms +~250 ms .* ~400 ms' out.txt
  tr -s '\n ' ' ' <out.txt | grep 'builds with hooks.*~ mostly hook cost'
  grep -E '^5 other functions +-150 ms +9.75 s +9.60 s$' out.txt
  grep -E '^all functions +0 s +10.00 s +10.00 s$' out.txt
  atpos-prof diff "$FIXTURE" edited.json --top 1 --format html >out.html
  grep -F './new &lt;big&gt;' out.html
  grep -F '>~400 ms<' out.html
  grep -q '5 other functions' out.html
  same "$(changes '[.functions[0].after.mostly_hook_cost, .omitted_functions]' "$FIXTURE" edited.json --top 1)" '[true,5]'
  atpos-prof diff "$FIXTURE" edited.json --format csv 2>&1 >/dev/null | grep 'rough: Grow'
}

@test "diff follows a C++ function whose parameters changed" {
  jq '.functions[1][0] = "_Z5Parse4Text"' "$FIXTURE" >before.json
  edited '.functions[1][0] = "_Z5ParseRK4Text" | .paths[1][3] = 0'
  same "$(changes '.functions[0] | [.status, .name, .demangled_name]' before.json edited.json)" \
    '["kept","_Z5ParseRK4Text","Parse(Text const&)"]'
}

@test "diff's focus may be missing from one side" {
  edited '.functions[3][0] = "Stroll"'
  same "$(changes '[.before.total_seconds, .after.total_seconds, .speed_up]' "$FIXTURE" edited.json --focus Walk)" '[5.25,0,1]'
  refuses 1 "no function 'Run'" atpos-prof diff "$FIXTURE" edited.json --focus Run
  refuses 1 'call stacks' atpos-prof diff "$FIXTURE" "$PROFILE_2008" --focus Walk
}

@test "without times in one unit, and without calls, changes are ranked by share" {
  edited '.paths[][2] = null'
  printf '%s\n' 'main 5' 'main;Zeal 95' >stacks.txt
  same "$(changes '.functions[0].name' edited.json stacks.txt)" '"Zeal"'
}
